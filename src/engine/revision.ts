import { type Config, settingsFor, valueSetsFor, variantOf } from "../config/config.js";
import { cached } from "../core/collections.js";
import type { FileTree } from "../core/file-tree.js";
import { hash } from "../core/hash.js";
import type { Node } from "../core/node.js";
import type { FileEntry } from "../core/snapshot.js";
import { wholeFile } from "../yaml/parse-file.js";
import { attempt, ReadError } from "../yaml/read-error.js";
import { definitionsIn } from "../yaml/template/definitions.js";
import { mayHoldTags } from "../yaml/template/scan.js";
import type { Values } from "../yaml/template/values.js";
import { parseValuesFile } from "../yaml/values-file.js";
import { chartFilesFor } from "./charts.js";
import { isGenerated, plainlyIsSpec } from "./sniff.js";
import { readSpecFile, type SpecFile, type Variant } from "./spec-file.js";

export interface RevisionSetup {
  readonly entries: ReadonlyMap<string, FileEntry>;
  readonly tree: FileTree;
  /** This side's own configuration, for what states facts. */
  readonly facts: Config;
  /** The base's configuration, for everything else. */
  readonly policy: Config;
}

/** What has been read of the base or of the head, parsed on first use. It does no I/O. */
export class Revision {
  /** Spec files and what they draw on: the text, or why there is none. */
  readonly texts = new Map<string, string | ReadError>();
  /** Files over the size limit that say that they are specs. */
  readonly oversizedSpecs: Set<string>;
  /** Files that are listed as patches, each with the kustomizations that list it. */
  readonly patches: Map<string, Set<string>>;
  readonly valuesFiles = new Map<string, Node[] | ReadError>();
  private readonly files = new Map<string, SpecFile>();
  private readonly lines = new Map<string, readonly string[] | undefined>();
  private readonly templates = new Map<string, boolean>();
  private readonly hashes = new Map<string, string>();
  private readonly definitions = new Map<string, Values["definitions"]>();

  constructor(
    readonly setup: RevisionSetup,
    private readonly original?: Revision,
  ) {
    this.oversizedSpecs = original?.oversizedSpecs ?? new Set();
    this.patches = original?.patches ?? new Map<string, Set<string>>();
  }

  text(path: string): string | undefined {
    const text = this.contentOf(path);
    return typeof text === "string" ? text : undefined;
  }

  linesOf(path: string): readonly string[] | undefined {
    return cached(this.lines, path, () => this.text(path)?.split("\n"));
  }

  /** Stands for a file's exact content. */
  contentHash(path: string): string {
    return cached(this.hashes, path, () => hash(this.text(path) ?? this.setup.entries.get(path)?.id ?? ""));
  }

  file(path: string): SpecFile {
    return cached(this.files, path, () => {
      if (this.original && ![path, ...this.sourcesOf(path)].some((source) => this.texts.has(source)))
        return this.original.file(path);
      const text = this.contentOf(path) ?? "";
      if (typeof text === "string" && isGenerated(path, text))
        return { documents: [], strangers: [], faults: [] };
      if (typeof text === "string") return readSpecFile(path, text, this.variantsOf(path));
      return { documents: [], strangers: [], faults: [{ error: text, source: this.contentHash(path) }] };
    });
  }

  isSpec(path: string): boolean {
    const { documents, faults } = this.file(path);
    return (
      documents.length > 0 ||
      this.oversizedSpecs.has(path) ||
      (faults.length > 0 && plainlyIsSpec(this.text(path) ?? ""))
    );
  }

  mayBeTemplate(path: string): boolean {
    return cached(this.templates, path, () => mayHoldTags(this.text(path) ?? ""));
  }

  /** The files that must be read before a spec file is parsed. */
  sourcesOf(path: string): string[] {
    if (!this.mayBeTemplate(path)) return [];
    const { values, helpers } = chartFilesFor(path, this.setup.entries, this.setup.tree);
    return [...valueSetsFor(this.setup.facts, path).flat(), ...values, ...helpers];
  }

  /** The same revision with other text in a few files. */
  edited(edits: ReadonlyMap<string, string>): Revision {
    const copy = new Revision(this.setup, this);
    for (const [path, text] of edits) copy.texts.set(path, text);
    return copy;
  }

  private contentOf(path: string): string | ReadError | undefined {
    return this.texts.get(path) ?? this.original?.contentOf(path);
  }

  private variantsOf(path: string): Variant[] {
    const { entries, tree, facts, policy } = this.setup;
    const isTemplate = this.mayBeTemplate(path);
    const chart = isTemplate ? chartFilesFor(path, entries, tree) : { values: [], helpers: [] };
    const sets = isTemplate ? valueSetsFor(facts, path) : [];
    return (sets.length > 0 ? sets : [[]]).map((files) => {
      const name = variantOf(files);
      return {
        name,
        values: {
          stated: this.valuesIn(files),
          chart: this.valuesIn(chart.values),
          definitions: this.definitionsOf(chart.helpers),
        },
        source: [...files, ...chart.values, ...chart.helpers].map((file) => this.contentHash(file)).join(),
        settings: {
          kopsVersion: settingsFor(facts, path, name).kopsVersion,
          extraEtcdVersions: settingsFor(policy, path, name).extraEtcdVersions,
        },
      };
    });
  }

  /** A file that is missing or broken may hold any value, so it hides those of the files before it. */
  private valuesIn(paths: readonly string[]): Node[] {
    return paths.flatMap((path): Node[] => {
      const roots = cached(this.valuesFiles, path, () => {
        const text = this.contentOf(path) ?? new ReadError("not-text", 1, "it does not exist");
        return typeof text === "string" ? attempt(() => parseValuesFile(path, text)) : text;
      });
      if (!(roots instanceof ReadError)) return roots;
      return [
        {
          kind: "placeholder",
          text: path,
          token: this.contentHash(path),
          path,
          line: 1,
          column: 1,
          endLine: 1,
          endColumn: 1,
        },
      ];
    });
  }

  private definitionsOf(helpers: readonly string[]): Values["definitions"] {
    return cached(this.definitions, helpers.join("\0"), () => {
      const found = attempt(() =>
        definitionsIn(helpers.map((path) => wholeFile(path, this.text(path) ?? ""))),
      );
      return found instanceof ReadError ? new Map() : found;
    });
  }
}
