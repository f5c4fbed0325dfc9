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
