import { type Config, settingsFor, valueSetsFor, variantOf } from "../config/config.js";
import { cached } from "../core/collections.js";
import type { FileTree } from "../core/file-tree.js";
import { hash } from "../core/hash.js";
import { folderOf } from "../core/paths.js";
import type { FileEntry } from "../core/snapshot.js";
import type { ReadError } from "../yaml/read-error.js";
import { mayHoldTags } from "../yaml/template/scan.js";
import { NO_VALUES } from "../yaml/template/values.js";
import { type ChartFiles, chartFilesFor, NO_CHART, pathsOf } from "./charts.js";
import { isGenerated, plainlyIsSpec } from "./sniff.js";
import { readSpecFile, type SpecFile, type Variant } from "./spec-file.js";
import { snippetsNamedIn } from "./snippets.js";
import { TemplateInputs } from "./template-inputs.js";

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
  /** Files that are listed as patches, each with its uses. */
  readonly patches: Map<string, Set<string>>;
  readonly inputs = new TemplateInputs(this);
  private readonly files = new Map<string, SpecFile>();
  private readonly lines = new Map<string, readonly string[] | undefined>();
  private readonly templates = new Map<string, boolean>();
  private readonly charts = new Map<string, ChartFiles>();
  private readonly hashes = new Map<string, string>();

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
    return [...valueSetsFor(this.setup.facts, path).flat(), ...pathsOf(this.chartOf(path))];
  }

  /** Stands for the exact content of some spec files and of what fills them. */
  contentHashWithSources(paths: readonly string[]): string {
    return paths
      .flatMap((path) => [path, ...this.sourcesOf(path)])
      .map((path) => this.contentHash(path))
      .join();
  }

  /** The files that a template includes. They are compared, and not read. */
  snippetsOf(path: string): ReadonlyMap<string, readonly string[]> {
    return this.mayBeTemplate(path) ? snippetsNamedIn(this.text(path) ?? "", this.setup.tree) : new Map();
  }

  /** Takes a file to be deleted after all. */
  forget(path: string): void {
    this.texts.delete(path);
    this.files.delete(path);
  }

  /** The same revision with other text in a few files. */
  edited(edits: ReadonlyMap<string, string>): Revision {
    const copy = new Revision(this.setup, this);
    for (const [path, text] of edits) copy.texts.set(path, text);
    return copy;
  }

  contentOf(path: string): string | ReadError | undefined {
    return this.texts.get(path) ?? this.original?.contentOf(path);
  }

  private chartOf(path: string): ChartFiles {
    return cached(this.charts, folderOf(path), () =>
      chartFilesFor(path, this.setup.entries, this.setup.tree),
    );
  }

  private variantsOf(path: string): Variant[] {
    const { facts, policy } = this.setup;
    const isTemplate = this.mayBeTemplate(path);
    const chart = isTemplate ? this.chartOf(path) : NO_CHART;
    const snippets = this.snippetsOf(path);
    const sets = isTemplate ? valueSetsFor(facts, path) : [];
    return (sets.length > 0 ? sets : [[]]).map((files) => {
      const name = variantOf(files);
      return {
        name,
        values: isTemplate ? this.inputs.valuesFor(files, chart, snippets) : NO_VALUES,
        source: [...files, ...pathsOf(chart), ...[...snippets.values()].flat()]
          .map((file) => this.contentHash(file))
          .join(),
        settings: {
          kopsVersion: settingsFor(facts, path, name).kopsVersion,
          extraEtcdVersions: settingsFor(policy, path, name).extraEtcdVersions,
        },
      };
    });
  }
}
