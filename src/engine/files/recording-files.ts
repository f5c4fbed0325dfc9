import type { SideName } from "../../core/field.js";
import type { FileTree } from "../../core/file-tree.js";
import type { Files, FileText } from "../../core/files.js";
import { fileNameOf, folderOf, inFolder, isUnder } from "../../core/paths.js";
import type { FileEntry } from "../../core/snapshot.js";
import type { FileStore } from "./file-store.js";

/** What an evaluation asked for, found or not. */
export interface ReadRecord {
  /** The paths that were asked for by name. */
  readonly paths: ReadonlySet<string>;
  /** The folders that were listed, in whole or in part. */
  readonly folders: ReadonlySet<string>;
  /** Whether a change to this file, or its coming or going, could alter the result. */
  dependsOn(path: string): boolean;
}

export class RecordingFiles implements Files, ReadRecord {
  readonly paths = new Set<string>();
  readonly folders = new Set<string>();
  private readonly listings: ((path: string) => boolean)[] = [];

  constructor(
    readonly side: SideName,
    private readonly store: FileStore,
    private readonly tree: FileTree,
  ) {}

  dependsOn(path: string): boolean {
    return this.paths.has(path) || this.listings.some((wouldList) => wouldList(path));
  }

  entry(path: string): FileEntry | undefined {
    this.paths.add(path);
    return this.store.entries.get(path);
  }

  read(path: string): Promise<FileText> {
    this.paths.add(path);
    return this.store.read(path);
  }

  readBytes(path: string): Promise<Uint8Array | undefined> {
    this.paths.add(path);
    return this.store.readBytes(path);
  }

  filesIn(
    folder: string,
    isWanted: (path: string) => boolean,
    subfolders: readonly string[] = [],
  ): readonly string[] {
    const { tree } = this;
    const isListed = (own: string): boolean =>
      own === folder || subfolders.some((name) => inFolder(folder, name) === own);
    const below =
      subfolders.length > 0 && tree.hasSubfolders(folder)
        ? subfolders.map((name) => tree.filesIn(inFolder(folder, name)))
        : [];
    this.folders.add(folder);
    return this.list(
      tree.filesIn(folder).concat(...below),
      (path) => isListed(folderOf(path)) && isWanted(path),
    );
  }

  filesUnder(folder: string, isWanted: (path: string) => boolean): readonly string[] {
    this.folders.add(folder);
    return this.list(this.tree.filesUnder(folder), (path) => isUnder(folder, path) && isWanted(path));
  }

  filesNamed(name: string): readonly string[] {
    this.folders.add("");
    return this.list(this.tree.filesNamed(name), (path) => fileNameOf(path) === name);
  }

  private list(candidates: readonly string[], wouldList: (path: string) => boolean): string[] {
    this.listings.push(wouldList);
    return candidates.filter((path) => this.store.entries.has(path) && wouldList(path));
  }
}
