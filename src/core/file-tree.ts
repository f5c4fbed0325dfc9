import { firstIndexWhere, groupBy } from "./collections.js";
import { fileNameOf, folderOf, foldersAbove } from "./paths.js";

/** The paths of one or more revisions, indexed on first use so that a look-up costs no scan. */
export class FileTree {
  private byFolder: Map<string, string[]> | undefined;
  private byName: Map<string, string[]> | undefined;
  private parents: Set<string> | undefined;
  private sorted: string[] | undefined;
  private sortedSpecs: string[] | undefined;

  constructor(
    private readonly paths: () => Iterable<string>,
    private readonly isWatched: (path: string) => boolean,
  ) {}

  /** The files directly in a folder. */
  filesIn(folder: string): readonly string[] {
    return this.folders().get(folder) ?? [];
  }

  hasSubfolders(folder: string): boolean {
    this.parents ??= new Set([...this.folders().keys()].filter(Boolean).flatMap(foldersAbove));
    return this.parents.has(folder);
  }

  filesNamed(name: string): readonly string[] {
    this.byName ??= groupBy(this.paths(), fileNameOf);
    return this.byName.get(name) ?? [];
  }

  /** The files in a folder and all folders below it, sorted. */
  filesUnder(folder: string): readonly string[] {
    return under(folder, (this.sorted ??= [...this.paths()].sort()));
  }

  /** The watched files with a spec's extension directly in a folder. */
  specFilesIn(folder: string): readonly string[] {
    return this.filesIn(folder).filter(this.isWatched);
  }

  /** The watched files with a spec's extension in a folder and all folders below it. */
  specFilesUnder(folder: string): readonly string[] {
    return under(folder, (this.sortedSpecs ??= [...this.paths()].filter(this.isWatched).sort()));
  }

  private folders(): ReadonlyMap<string, readonly string[]> {
    return (this.byFolder ??= groupBy(this.paths(), folderOf));
  }
}

function under(folder: string, sorted: readonly string[]): readonly string[] {
  if (folder === "") return sorted;
  // "0" is the character after "/", so these two bound the folder's contents.
  const [start, end] = [`${folder}/`, `${folder}0`].map((bound) =>
    firstIndexWhere(sorted, (path) => path >= bound),
  );
  return sorted.slice(start, end);
}
