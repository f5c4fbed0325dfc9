import type { Config } from "../config/config.js";
import { groupBy } from "../core/collections.js";
import type { FileTree } from "../core/file-tree.js";
import type { Format, Side } from "../core/format.js";
import type { Revision } from "./revision.js";
import { faultsOnlyIn, type SpecDocument } from "./spec-file.js";

export type SideName = "base" | "head";

/** All that a judgement reads. */
export interface Workspace {
  readonly base: Revision;
  readonly head: Revision;
  readonly policy: Config;
  readonly tree: FileTree;
  /** Whether a file at this path is read as a spec. */
  readonly isWatched: (path: string) => boolean;
  /** Files that differ, and specs whose values or stated facts may. */
  readonly changed: ReadonlySet<string>;
  /** The files that were read because they may be specs, on one side or both. */
  readonly specPaths: ReadonlySet<string>;
}

export interface Documents {
  readonly whole: readonly SpecDocument[];
  readonly fragments: readonly SpecDocument[];
}

export function objectKeyOf({ kind, root, variant }: SpecDocument): string {
  return [
    kind,
    variant,
    root.get("metadata", "namespace").label(),
    root.get("metadata", "name").label(),
  ].join("\0");
}

/**
 * One side's documents in one file. Where a part of it cannot be read, the other side's documents stand in,
 * so that the fault is reported once and not as a string of removals.
 */
export function documentsIn(workspace: Workspace, side: SideName, path: string): Documents {
  const [own, other] = side === "base" ? [workspace.base, workspace.head] : [workspace.head, workspace.base];
  const { documents, faults } = own.file(path);
  const others = other.file(path).documents;
  const hasNewFault = faultsOnlyIn(faults, other.file(path).faults).length > 0;
  const readable = hasNewFault ? new Set(documents.map(objectKeyOf)) : undefined;
  const all = readable
    ? [...documents, ...others.filter((document) => !readable.has(objectKeyOf(document)))]
    : documents;
  // What was a patch stays one. A spec that is edited as it becomes one keeps its past, so that the edit is seen.
  const becomesPatch = workspace.head.patches.has(path) && (side === "head" || !workspace.changed.has(path));
  if (workspace.base.patches.has(path) || becomesPatch) return { whole: [], fragments: all };

  const looksPartial = (document: SpecDocument): boolean =>
    document.definition.isFragment?.(document.root) === true;
  if (!all.some(looksPartial)) return { whole: all, fragments: [] };
  const wholeElsewhere = new Set(others.filter((document) => !looksPartial(document)).map(objectKeyOf));
  const split = groupBy(
    all,
    (document) => looksPartial(document) && !wholeElsewhere.has(objectKeyOf(document)),
  );
  return { whole: split.get(false) ?? [], fragments: split.get(true) ?? [] };
}

/** Each format's view of one side. */
export function sidesOf(workspace: Workspace, side: SideName): (format: Format) => Side {
  const documents = [...workspace.specPaths]
    .sort()
    .flatMap((path) => documentsIn(workspace, side, path).whole);
  const byFormat = groupBy(documents, (document) => document.format);
  return (format) => ({
    documents: byFormat.get(format) ?? [],
    text: (path) => workspace[side].text(path),
    tree: workspace.tree,
  });
}
