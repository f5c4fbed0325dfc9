import type { SideName } from "./field.js";
import type { ReadError } from "./read-error.js";
import type { FileEntry } from "./snapshot.js";

/** A file's text, why it has none, or undefined where there is no such file. */
export type FileText = string | ReadError | undefined;

/**
 * The files of the base or of the head. Reads that start together share one round trip, so start them
 * together. Every call is recorded, even one that finds nothing: that record decides which files matter.
 */
export interface Files {
  readonly side: SideName;
  entry(path: string): FileEntry | undefined;
  read(path: string): Promise<FileText>;
  /** The exact content of a file, or the target of a link. Undefined if it is missing or too large to fetch. */
  readBytes(path: string): Promise<Uint8Array | undefined>;
  /** The wanted files directly in a folder, and directly in those of its subfolders that are named. */
  filesIn(
    folder: string,
    isWanted: (path: string) => boolean,
    subfolders?: readonly string[],
  ): readonly string[];
  /** The wanted files in a folder and in all folders below it, sorted. */
  filesUnder(folder: string, isWanted: (path: string) => boolean): readonly string[];
  /** The files of this name, in any folder. */
  filesNamed(name: string): readonly string[];
}
