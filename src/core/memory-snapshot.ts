import { hash } from "./hash.js";
import type { Snapshot } from "./snapshot.js";

export type Files = Readonly<Record<string, string | Uint8Array>>;

/** A snapshot of files held in memory, keyed by path. */
export function snapshotOf(files: Files): Snapshot {
  const contents = new Map(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === "string" ? Buffer.from(content) : content,
    ]),
  );
  const entries = new Map(
    [...contents].map(([path, bytes]) => [
      path,
      { id: hash(bytes), kind: "file", size: bytes.length } as const,
    ]),
  );
  const contentOf = (path: string): Uint8Array => {
    const bytes = contents.get(path);
    if (!bytes) throw new Error(`${path} is not in the snapshot`);
    return bytes;
  };
  return {
    list: () => Promise.resolve(entries),
    read: (paths) => Promise.resolve().then(() => new Map(paths.map((path) => [path, contentOf(path)]))),
  };
}
