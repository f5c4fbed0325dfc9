export interface FileEntry {
  /** Equal for equal content across the snapshots being compared, such as a git blob's SHA. */
  readonly id: string;
  readonly kind: "file" | "symlink" | "submodule";
  /** In bytes, where the listing tells. */
  readonly size?: number;
}

/** The files of one revision. Paths are relative to the root, with forward slashes. */
export interface Snapshot {
  /** Every file. Rejects rather than give a partial list. May be called more than once. */
  list(): Promise<ReadonlyMap<string, FileEntry>>;
  /**
   * The whole content of each listed path (for a symlink, its target's name), in as few round trips as
   * possible. Rejects rather than leave one out.
   */
  read(paths: readonly string[]): Promise<ReadonlyMap<string, Uint8Array>>;
}

export function isSameEntry(one: FileEntry | undefined, other: FileEntry | undefined): boolean {
  return one === other || (one?.kind === other?.kind && one?.id === other?.id);
}

/** The paths that were added, changed or removed. */
export function changedPaths(
  before: ReadonlyMap<string, FileEntry>,
  after: ReadonlyMap<string, FileEntry>,
): string[] {
  const paths: string[] = [];
  before.forEach((entry, path) => {
    if (!isSameEntry(entry, after.get(path))) paths.push(path);
  });
  after.forEach((_, path) => {
    if (!before.has(path)) paths.push(path);
  });
  return paths;
}
