import { foldersAbove, hasSpecExtension } from "../core/paths.js";
import { isSameEntry, type Snapshot } from "../core/snapshot.js";
import { code } from "../core/text.js";
import { ReadError } from "../yaml/read-error.js";
import { eachInTurn } from "./pause.js";
import type { Revision } from "./revision.js";
import { mayBeSnippet } from "./snippets.js";
import { mayBeOperations, mayBeSpec, mayHoldFluxPatches, oversizedIsSpec } from "./sniff.js";
import { notAFile, readTexts } from "./texts.js";

const BATCH = { files: 1000, bytes: 32 * 1024 * 1024 };

interface Source {
  readonly snapshot: Snapshot;
  readonly revision: Revision;
}

type Text = string | ReadError | undefined;

/** Reads files of both sides into their revisions, each file once, in batches. */
export class Loader {
  readonly specPaths = new Set<string>();
  /** Files that may be included in a spec, or applied to one. */
  readonly snippets = new Set<string>();
  readonly operationLists = new Set<string>();
  private readonly sniffed = new Set<string>();
  private readonly kept = new Set<string>();
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly base: Source,
    private readonly head: Source,
  ) {}

  /** Looks into files, and keeps and parses those that may be specs. True if any was new. */
  async loadSpecs(paths: Iterable<string>): Promise<boolean> {
    const fresh = claim(paths, this.sniffed);
    const found: string[] = [];
    await this.read(fresh, true, (path, texts) => {
      const isOversizedSpec = this.revisions.some((revision) => revision.oversizedSpecs.has(path));
      const either = (test: (text: string) => boolean): boolean =>
        texts.some((text) => typeof text === "string" && test(text));
      if (either(mayBeSnippet)) this.snippets.add(path);
      if (either(mayBeOperations)) this.operationLists.add(path);
      if (!isOversizedSpec && !either(mayBeSpec) && !either(mayHoldFluxPatches)) return;
      this.keep(path, texts);
      found.push(path);
    });
    await this.loadTexts(
      found.flatMap((path) => this.revisions.flatMap((revision) => revision.sourcesOf(path))),
    );
    await eachInTurn(found, (path) => {
      if (this.revisions.map((revision) => revision.isSpec(path)).includes(true)) this.specPaths.add(path);
    });
    return fresh.length > 0;
  }

  /** Keeps files whatever they hold. True if any was new. */
  async loadTexts(paths: Iterable<string>): Promise<boolean> {
    const fresh = claim(paths, this.kept);
    // A call that is still under way may have claimed a file that this one's caller needs.
    this.reading = Promise.all([
      this.reading,
      this.read(fresh, false, (path, texts) => this.keep(path, texts)),
    ]);
    await this.reading;
    return fresh.length > 0;
  }

  hasRead(path: string): boolean {
    return this.sniffed.has(path) || (this.kept.has(path) && !hasSpecExtension(path));
  }

  private get revisions(): Revision[] {
    return [this.base.revision, this.head.revision];
  }

  private keep(path: string, texts: readonly Text[]): void {
    this.kept.add(path);
    this.revisions.forEach((revision, side) => {
      const text = texts[side] ?? linkAbove(path, revision);
      if (text !== undefined) revision.texts.set(path, text);
    });
  }

  private async read(
    paths: readonly string[],
    looksIntoOversized: boolean,
    take: (path: string, texts: readonly Text[]) => void,
  ): Promise<void> {
    const isSame = (path: string): boolean =>
      isSameEntry(this.base.revision.setup.entries.get(path), this.head.revision.setup.entries.get(path));
    const readSide = (
      { snapshot, revision }: Source,
      wanted: readonly string[],
    ): ReturnType<typeof readTexts> => {
      const onOversized = (path: string, bytes: Uint8Array): void => {
        if (oversizedIsSpec(bytes))
          for (const each of isSame(path) ? this.revisions : [revision]) each.oversizedSpecs.add(path);
      };
      return readTexts(
        snapshot,
        revision.setup.entries,
        wanted,
        looksIntoOversized ? onOversized : undefined,
      );
    };
    for (const batch of this.batchesOf(paths)) {
      const [base, head] = await Promise.all([
        readSide(
          this.base,
          batch.filter((path) => !isSame(path)),
        ),
        readSide(this.head, batch),
      ]);
      for (const path of batch) take(path, [(isSame(path) ? head : base).get(path), head.get(path)]);
    }
  }

  private *batchesOf(paths: readonly string[]): Generator<string[]> {
    let [batch, bytes]: [string[], number] = [[], 0];
    for (const path of paths) {
      batch.push(path);
      for (const { setup } of this.revisions) bytes += setup.entries.get(path)?.size ?? 0;
      if (batch.length < BATCH.files && bytes < BATCH.bytes) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }
}

function claim(paths: Iterable<string>, claimed: Set<string>): string[] {
  return [...paths].filter((path) => !claimed.has(path) && claimed.add(path));
}

/** A spec whose folder became a link or a submodule is out of sight, which is not the same as deleted. */
function linkAbove(path: string, { setup }: Revision): ReadError | undefined {
  for (const folder of foldersAbove(path)) {
    const entry = setup.entries.get(folder);
    if (entry && entry.kind !== "file") return notAFile(entry, `its folder ${code(folder)}`);
  }
  return undefined;
}
