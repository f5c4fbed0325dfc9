import type { SideName } from "./field.js";
import type { FileTree } from "./file-tree.js";
import type { Files } from "./files.js";
import type { Node, Placeholder, Scalar, Span } from "./node.js";
import type { ReadError } from "./read-error.js";
import type { ConfiguredMapping, MappingVocabulary } from "./values-mapping.js";

/** Turns what people deploy into the documents that it stands for. It knows no format. */
export interface Renderer {
  /** The units that these files may be part of, on either side. Extra ones do no harm, but a missing one goes unchecked. */
  select(selection: Selection): Promise<readonly Unit[]>;
  /** For the renderer that applies the configuration's `mappings`: the names that they can use. */
  readonly mappings?: MappingVocabulary;
}

/** Something that people deploy: a file, a chart with its values, an overlay, or a folder of drop-ins. */
export interface Unit {
  /** Equal for the same unit, whichever file led to it. It starts with the renderer's name. */
  readonly id: string;
  /** The file or folder that stands for it. */
  readonly path: string;
  /** Its blind spots count only if no other unit that yields a spec reads its file. */
  readonly isFallback?: boolean;
  /** Evaluates one side. It gives nothing where that side lacks the unit, and rejects only if a read does. */
  render(context: RenderContext): Promise<Rendered>;
}

export interface Selection {
  /** The files that changed, or that a format looks up. Then the paths of the units selected for them so far. */
  readonly paths: readonly string[];
  /** Whether a file differs between the sides. In an audit, every file does. */
  isChanged(path: string): boolean;
  /** Whether a spec may have gone into a file, so that it is to be parsed although it does not look like one. */
  isSuspect?(path: string): boolean;
  /** The paths of both sides together. */
  readonly tree: FileTree;
  readonly base: SideIndex;
  readonly head: SideIndex;
  readonly specs: SpecTests;
}

/** What a renderer may ask about one side in order to select. None of it is recorded. */
export interface SideIndex {
  readonly files: Files;
  readonly settings: RenderSettings;
  /** For a renderer that must evaluate in order to find its units. They share its memos, so nothing is done twice. */
  readonly context: RenderContext;
  /**
   * Answers a question about each of some text files, in the order of `paths`. Answers are kept by blob id, so a
   * later run reads nothing.
   */
  survey<Answer>(question: Question<Answer>, paths: readonly string[]): Promise<Map<string, Answer>>;
}

export interface Question<Answer> {
  readonly name: string;
  /** Small plain data that follows from the text and the path alone. Undefined leaves the file out. */
  answer(text: string, path: string): Answer | undefined;
  /** Takes the place of `answer` for files that are no text, such as archives. */
  answerBytes?(bytes: Uint8Array): Answer | undefined;
  /** For a link, or a file over the limit. By default, it is left out. */
  ifUnreadable?(error: ReadError): Answer | undefined;
}

/** What the formats and the configuration say that a spec is. */
export interface SpecTests {
  /** Whether a spec may be at this path. */
  isWatched(path: string): boolean;
  /** The same, whatever its extension, as for a script. */
  isInScope(path: string): boolean;
  /** Whether the configuration lists it under `ignore`. */
  isIgnored(path: string): boolean;
  /** A quick test on the text. It is true for every spec, and false for most other files. */
  mayHoldSpec(text: string): boolean;
  /** Whether a kind, or a pattern for kinds, may be that of a spec in some API group. */
  mayBeSpecKind(kind: string): boolean;
  /** Whether a file is an installer's own output, which is no spec. */
  isGenerated(path: string, text: string): boolean;
  /** For a text that cannot be parsed: whether it says at its top level that it is a spec. */
  declaresSpec(text: string): boolean;
  /** The same, for a file that is too large to decode without cause. */
  bytesDeclareSpec(bytes: Uint8Array): boolean;
}

/** What one side's own configuration states. */
export interface RenderSettings {
  /** The lists of values files that fill a template. Each list makes a cluster of its own. */
  valueSetsFor(path: string): readonly (readonly string[])[];
  /** Every values file that it names. */
  readonly valuesFiles: ReadonlySet<string>;
  /** These are policy, so both sides have the base's. A later one wins. */
  readonly mappings: readonly ConfiguredMapping[];
}

export interface RenderContext {
  readonly files: Files;
  readonly settings: RenderSettings;
  readonly specs: SpecTests;
  /** Does pure work, such as parsing a file, once for each side. Read the file first, so that the read is recorded. */
  memo<T>(key: string, work: () => T): T;
  /** The same for both sides together. It may only save work: no result may depend on what the other side did. */
  memoAcrossSides<T>(key: string, work: () => T): T;
}

/** Whatever cannot be evaluated stays in the documents as a placeholder, so no rule needs to know a renderer. */
export interface Rendered {
  readonly documents?: readonly RenderedDocument[];
  readonly faults?: readonly Fault[];
  readonly blindSpots?: readonly BlindSpot[];
  /** Patches that the unit applies to something that it did not evaluate. */
  readonly patches?: readonly RenderedPatch[];
  /** Files that the unit takes in as patches. They are never judged alone. */
  readonly patchFiles?: readonly string[];
  /** The paths of other units that this one evaluates, such as a base. Those are then not judged alone. */
  readonly consumed?: readonly string[];
  /** The values files and helpers that fill it. With the file itself, they bind an override of `unchecked`. */
  readonly sources?: readonly string[];
  /** Remarks for the report. */
  readonly notes?: readonly string[];
}

export interface RenderedDocument {
  readonly root: Node;
  /** The file that holds the document itself. The configuration's `paths` are matched against it. */
  readonly path: string;
  /** Tells apart what one file yields for different values or overlays. Empty if there is only one. */
  readonly variant?: string;
  /** For a document that has no `kind` of its own, the kind that a format knows it by. */
  readonly kind?: string;
  /** The lines that bring the whole document in. */
  readonly via?: readonly Span[];
  /** What the unit itself says about the installer, by a format's key. The configuration's facts come first. */
  readonly facts?: Readonly<Record<string, Scalar>>;
  /** For a source that has its own names for the fields: translates a field's path into them, and leaves other text alone. */
  readonly spelling?: (field: string) => string;
  /** Set where the document's form is assumed, so that only an error on a plain value blocks. In whole sentences: why, and what would confirm it. */
  readonly assumedForm?: string;
  /** A condition or loop around the whole document, if its outcome is unknown. */
  readonly condition?: Placeholder;
  /** True if it is certain to hold no placeholder, which spares a search for them. */
  readonly isLiteral?: boolean;
  /** Equal on two sides only if the document is. By default, a digest of its tree. */
  source?(): string;
  /** The document as written, to tell whether a placeholder may hide a spec. */
  text?(): string;
  /** Parses a text that the document holds, such as a ConfigMap's. By default, that text is plain YAML. */
  parseEmbedded?(holder: Node): Pick<Rendered, "documents" | "faults">;
}

/** A file, or a part of one, that cannot be read. */
export interface Fault {
  readonly path: string;
  readonly error: ReadError;
  /** Equal on two sides only if that part and its values are. */
  readonly source: string;
  /** Whether the file is known to be a spec, or to fill one. The fault is ignored unless this holds on one side. */
  readonly isOfSpec: boolean;
}

/** Something that may affect a cluster and that the renderer cannot read, such as a remote base. It is reported when it changes. */
export interface BlindSpot {
  /** Pairs it with its other side. */
  readonly id: string;
  readonly at: Pick<Span, "path" | "line">;
  /** Equal on two sides only if nothing that can be seen of it changed. */
  readonly token: string;
  /** Set if nothing on this side says that it bears on a cluster. It then counts only if the other side says so. */
  readonly isDormant?: boolean;
  /** Its value, with users' text in a code span, so that the head can say what it was. */
  readonly shown?: string;
  /**
   * What changed, what could not be seen, and what would let us see it. `side` is `base` if the head lacks it, and
   * `before` is given if both have it. Undefined where such a change needs no report.
   */
  describe(side: SideName, before?: BlindSpot): string | undefined;
}

export interface RenderedPatch {
  /** The fields that it sets, laid out as in the object. A placeholder stands for a removal. */
  readonly root: Node;
  /** What it selects, if it has a selector. Without one, it applies to the object whose kind it states. */
  readonly target?: { readonly kind?: string; readonly group?: string };
  /** Tells one use of a patch from another: by what lists it, and by its target. */
  readonly user: string;
}
