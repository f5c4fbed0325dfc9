import type { FileEntry, Snapshot } from "../core/snapshot.js";
import { decode } from "../yaml/decode.js";
import { LIMITS } from "../yaml/limits.js";
import { overLimit, ReadError } from "../yaml/read-error.js";

/** GitHub serves no larger blob. */
export const LARGEST_TO_LOOK_INTO = 100 * 1024 * 1024;

/** Each listed file's text, or why it has none. `onOversized` sees the bytes of a file over the limit. */
export async function readTexts(
  snapshot: Snapshot,
  entries: ReadonlyMap<string, FileEntry>,
  paths: readonly string[],
  onOversized?: (path: string, bytes: Uint8Array) => void,
): Promise<Map<string, string | ReadError>> {
  const largest = onOversized ? LARGEST_TO_LOOK_INTO : LIMITS.bytes;
  const texts = new Map<string, string | ReadError>();
  const wanted = paths.filter((path) => {
    const entry = entries.get(path);
    if (entry && entry.kind !== "file") texts.set(path, notAFile(entry));
    else if ((entry?.size ?? 0) > largest) texts.set(path, overLimit("bytes", 1));
    return entry && !texts.has(path);
  });
  const contents = wanted.length === 0 ? undefined : await snapshot.read(wanted);
  for (const path of wanted) {
    const bytes = contents?.get(path);
    if (!bytes) throw new Error(`${path} is listed, but its content was not read`);
    if (bytes.length > LIMITS.bytes) onOversized?.(path, bytes);
    texts.set(path, bytes.length > LIMITS.bytes ? overLimit("bytes", 1) : decode(bytes));
  }
  return texts;
}

export function notAFile({ kind }: FileEntry, subject = "it"): ReadError {
  return new ReadError(
    "not-text",
    1,
    `${subject} is a ${kind === "symlink" ? "symbolic link" : "submodule"}, which is not followed`,
  );
}
