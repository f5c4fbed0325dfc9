import type { Document, DocumentKind } from "./document.js";
import type { FileTree } from "./file-tree.js";
import type { EtcdSummary } from "./report.js";
import type { Rule } from "./rule.js";

/** What has been read so far of the base or of the head, as one format sees it. */
export interface Side {
  /** This format's documents, from changed files and from those that `related` asked for. */
  readonly documents: readonly Document[];
  /** A file for which `isInput` holds, if this side has it and it changed or `related` asked for it. */
  text(path: string): string | undefined;
  /** The paths of both sides together. */
  readonly tree: FileTree;
}

export interface Scope {
  /** Files that differ, and specs whose values or stated facts do. */
  readonly changed: ReadonlySet<string>;
  readonly base: Side;
  readonly head: Side;
  readonly tree: FileTree;
  /** Whether a file was looked into already, so that a search can widen step by step. */
  hasRead(path: string): boolean;
}

/** A cluster, or another object that rules judge, on one side. */
export interface Subject<Reading> {
  /** Shown as the finding's `cluster`. */
  readonly name: string;
  /**
   * What pairs it with its other side, tried in order; an undefined one is skipped. Subjects of different
   * kinds never pair, and among equal identities the same path goes first.
   */
  readonly identities: readonly (string | undefined)[];
  readonly document: Document;
  /** Other documents, and facts as text, that it depends on. It is judged if these or its own document change. */
  readonly inputs?: readonly (Document | string)[];
  readonly reading: Reading;
}

export interface Sides<T> {
  readonly base?: T;
  readonly head?: T;
}

/**
 * One way to run etcd. A `Spec` is plain data that holds the fields its rules need and no others: the engine
 * searches it for unknown fields, and reports those that changed as not checked.
 */
export interface Format<Spec = unknown, Reading = Spec> {
  /** As in rule ids: `kops`. */
  readonly name: string;
  /** As people write it: `kOps`. */
  readonly title: string;
  readonly kinds: readonly DocumentKind[];
  readonly rules: readonly Rule<Spec>[];
  /** Whether a file other than a spec can bear on a verdict, as a version pin does. */
  isInput?(path: string): boolean;
  /** Further files to read on both sides. Asked again with what they held, until it names nothing new. */
  related?(scope: Scope): Iterable<string>;
  read(side: Side): readonly Subject<Reading>[];
  /** Finishes one side's reading with what only the pair can tell, such as a release assumed for both. */
  resolve(own: Reading, pair: Sides<Reading>): Spec;
  /** The etcds that a spec describes, for the plan. None for an object that is not a cluster. */
  summarise(spec: Spec): readonly EtcdSummary[];
  /** What the change sets in motion, in order, for the plan. */
  steps?(change: Sides<Spec>): readonly string[];
  /** What the report should say about how this was judged, such as an assumption. */
  notes?(change: Sides<Spec>): readonly string[];
}
