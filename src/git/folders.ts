import { createHash } from "node:crypto";
import {
  closeSync,
  lstatSync,
  openSync,
  type PathLike,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
} from "node:fs";
import { hash } from "../core/hash.js";
import { inFolder } from "../core/paths.js";
import type { FileEntry, Snapshot } from "../core/snapshot.js";
import { code } from "../core/text.js";
import { decodeName, diskPath } from "./names.js";

/** A file whose id is worked out only if it is asked for. */
class DiskFile implements FileEntry {
  private knownId: string | undefined;
  /** A file that was read for its id is often asked for next. */
  private kept: Buffer | undefined;

  constructor(
    private readonly location: PathLike,
    readonly kind: "file" | "symlink",
    readonly size: number,
    private readonly filesBySize: ReadonlyMap<number, number>,
    private readonly keeping: { bytes: number },
  ) {}

  get id(): string {
    // No other file can equal one whose size is its own, so it need not be read.
    if (this.filesBySize.get(this.size) === 1) return `size:${this.size}`;
    return (this.knownId ??= this.size > CHUNK_BYTES ? hashInChunks(this.location) : this.hashAndKeep());
  }

  private hashAndKeep(): string {
    const content = this.content();
    if ((this.keeping.bytes += this.size) <= MOST_KEPT_BYTES) this.kept = content;
    return hash(content);
  }

  content(): Buffer {
    if (this.kept) return this.kept;
    return this.kind === "symlink" ? readlinkSync(this.location, "buffer") : readFileSync(this.location);
  }
}

const CHUNK_BYTES = 2 ** 20;
const MOST_KEPT_BYTES = 32 * 2 ** 20;

/**
 * Gives a function that makes a folder's snapshot, without `.git` and following no link. Ids compare only
 * among the snapshots of one such function, once all of them are made.
 */
export function folderReader(): (root: string) => Snapshot {
  const filesBySize = new Map<number, number>();
  const keeping = { bytes: 0 };
  return (root) => {
    const files = new Map<string, DiskFile>();
    const folders = [""];
    // Synchronous calls take a fraction of the time here, and nothing else is waiting.
    for (const folder of folders) {
      for (const name of readdirSync(diskPath(root, folder), "latin1").sort()) {
        if (name === ".git") continue;
        const rawName = inFolder(folder, name);
        const location = diskPath(root, rawName);
        const stats = lstatSync(location);
        if (stats.isDirectory()) folders.push(rawName);
        if (!stats.isFile() && !stats.isSymbolicLink()) continue;
        filesBySize.set(stats.size, (filesBySize.get(stats.size) ?? 0) + 1);
        files.set(
          decodeName(rawName),
          new DiskFile(location, stats.isFile() ? "file" : "symlink", stats.size, filesBySize, keeping),
        );
      }
    }
    return snapshotOfFiles(files);
  };
}

function snapshotOfFiles(files: ReadonlyMap<string, DiskFile>): Snapshot {
  const contentOf = (path: string): Buffer => {
    const file = files.get(path);
    if (!file) throw new Error(`${code(path)} is not in the folder.`);
    return file.content();
  };
  return {
    list: () => Promise.resolve(files),
    read: (paths) => Promise.resolve().then(() => new Map(paths.map((path) => [path, contentOf(path)]))),
  };
}

function hashInChunks(location: PathLike): string {
  const [digest, chunk] = [createHash("sha256"), Buffer.allocUnsafe(CHUNK_BYTES)];
  const descriptor = openSync(location, "r");
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0;) digest.update(chunk.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
  return digest.digest("hex");
}
