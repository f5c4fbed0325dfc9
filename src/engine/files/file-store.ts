import { setImmediate } from "node:timers/promises";
import { cached, groupBy } from "../../core/collections.js";
import type { FileText } from "../../core/files.js";
import { hash } from "../../core/hash.js";
import { BYTES_PER_LINE, noteAllocation } from "../../core/heap-watch.js";
import { eachInTurn } from "../../core/pause.js";
import { type FileEntry, isSameEntry, type Snapshot } from "../../core/snapshot.js";
import { LIMITS, overLimit } from "../../syntax/limits.js";
import { contentOf, readTexts } from "./read-texts.js";

const BATCH = { files: 1000, bytes: 32 * 1024 * 1024 };
/** Files that were only looked into are kept up to this many characters, since they are often read next. */
const MOST_SKIMMED = 32 * 1024 * 1024;

/** One version of a file. Snapshots that have the same version share it, and so all that is learnt of it. */
export interface StoredFile {
  readonly path: string;
  readonly entry: FileEntry;
  /** The store that fetches it. */
  readonly store: FileStore;
  /** Undefined until it is read. */
  text: FileText;
  /** What surveys have found, by the name of the question. */
  answers: Map<string, unknown> | undefined;
}

/** The texts of one snapshot. Each file is fetched once, together with all others that are wanted in the same turn. */
export class FileStore {
  private readonly files = new Map<string, StoredFile>();
  private readonly underWay = new Map<string, Promise<ReadonlyMap<string, FileText>>>();
  private readonly lines = new Map<string, readonly string[] | undefined>();
  private readonly hashes = new Map<string, string>();
  private next: { paths: string[]; bytes: number; texts: Promise<ReadonlyMap<string, FileText>> } | undefined;
  private skimmed = 0;
  /** Whether each file that was read still fitted into the limit for a run. */
  private readonly admitted = new Map<string, boolean>();
  private admittedBytes = 0;

  /** A file that `shared` has with the same content is taken from there. */
  constructor(
    private readonly snapshot: Snapshot,
    readonly entries: ReadonlyMap<string, FileEntry>,
    private readonly shared?: FileStore,
  ) {}

  fileAt(path: string): StoredFile | undefined {
    const { files, shared } = this;
    const known = files.get(path);
    if (known) return known;
    const entry = this.entries.get(path);
    if (!entry) return undefined;
    const same = shared && isSameEntry(entry, shared.entries.get(path)) ? shared.fileAt(path) : undefined;
    const file = same ?? { path, entry, store: this, text: undefined, answers: undefined };
    files.set(path, file);
    return file;
  }

  async read(path: string): Promise<FileText> {
    const file = this.fileAt(path);
    if (!file) return undefined;
    const { entry, store } = file;
    if (entry.size !== undefined && !this.admits(path, entry.size)) return overLimit("bytesOfRun", 1);
    const text = file.text ?? (await store.fetch(file)).get(path);
    // Where the listing has no sizes, a file can be counted only once it is here.
    if (typeof text === "string" && !this.admits(path, text.length)) return overLimit("bytesOfRun", 1);
    file.text ??= text;
    return text;
  }

  /** Visits many files without holding them all in memory. */
  async skim(files: readonly StoredFile[], visit: (file: StoredFile, text: FileText) => void): Promise<void> {
    for (const batch of batchesOf(files)) {
      const fetches = groupBy(batch, (file) =>
        file.text === undefined ? file.store.fetch(file) : undefined,
      );
      const fetched = new Map<StoredFile, FileText>();
      await Promise.all(
        [...fetches].map(async ([fetch, waiting]) => {
          const texts = await fetch;
          for (const file of waiting) fetched.set(file, texts.get(file.path));
        }),
      );
      fetched.forEach((text, file) => file.store.keepIfRoom(file, text));
      await eachInTurn(batch, (file) => visit(file, file.text ?? fetched.get(file)));
    }
  }

  async readBytes(path: string): Promise<Uint8Array | undefined> {
    const entry = this.entries.get(path);
    if (!entry || entry.kind === "submodule" || (entry.size ?? 0) > LIMITS.fetchedBytes) return undefined;
    return contentOf(path, await this.snapshot.read([path]));
  }

  /** The text of a file that has been read. */
  textOf(path: string): string | undefined {
    const text = this.fileAt(path)?.text;
    return typeof text === "string" && this.admitted.get(path) !== false ? text : undefined;
  }

  linesOf(path: string): readonly string[] | undefined {
    return cached(this.lines, path, () => {
      const lines = this.textOf(path)?.split("\n");
      noteAllocation((lines?.length ?? 0) * BYTES_PER_LINE);
      return lines;
    });
  }

  /** Stands for the exact content of a file that has been read. */
  contentHash(path: string): string {
    return cached(this.hashes, path, () => hash(this.textOf(path) ?? this.entries.get(path)?.id ?? ""));
  }

  /** The same files, with other text in a few of them. */
  edited(edits: ReadonlyMap<string, string>): FileStore {
    const copy = new FileStore(this.snapshot, this.entries, this);
    for (const [path, text] of edits) {
      const entry = this.entries.get(path);
      if (entry) copy.files.set(path, { path, entry, store: copy, text, answers: undefined });
    }
    return copy;
  }

  /** The files that were asked for after the limit for a run was reached. */
  get refused(): string[] {
    return [...this.admitted].flatMap(([path, fits]) => (fits ? [] : [path]));
  }

  private admits(path: string, bytes: number): boolean {
    return cached(this.admitted, path, () => {
      // A file that is too large by itself is refused for that, and takes no room.
      if (bytes > LIMITS.bytes) return true;
      const fits = this.admittedBytes + bytes <= LIMITS.bytesOfRun;
      if (fits) this.admittedBytes += bytes;
      return fits;
    });
  }

  private keepIfRoom(file: StoredFile, text: FileText): void {
    if (file.text !== undefined) return;
    this.skimmed += typeof text === "string" ? text.length : 0;
    if (this.skimmed < MOST_SKIMMED) file.text = text;
  }

  private fetch({ path, entry }: StoredFile): Promise<ReadonlyMap<string, FileText>> {
    return cached(this.underWay, path, () => {
      if (!this.next || this.next.paths.length >= BATCH.files || this.next.bytes >= BATCH.bytes) {
        const paths: string[] = [];
        this.next = { paths, bytes: 0, texts: this.fetchNextTurn(paths) };
      }
      this.next.paths.push(path);
      this.next.bytes += entry.size ?? 0;
      return this.next.texts;
    });
  }

  private async fetchNextTurn(paths: readonly string[]): Promise<ReadonlyMap<string, FileText>> {
    await setImmediate();
    if (this.next?.paths === paths) this.next = undefined;
    try {
      return await readTexts(this.snapshot, this.entries, paths);
    } finally {
      // Those who wait store the texts first.
      void setImmediate().then(() => paths.forEach((path) => this.underWay.delete(path)));
    }
  }
}

function* batchesOf(files: readonly StoredFile[]): Generator<StoredFile[]> {
  let [batch, bytes]: [StoredFile[], number] = [[], 0];
  for (const file of files) {
    batch.push(file);
    bytes += file.entry.size ?? 0;
    if (batch.length < BATCH.files && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
