import type { FileTree } from "../core/file-tree.js";
import { fileNameOf, folderOf, foldersAbove, inFolder, isUnder } from "../core/paths.js";
import type { FileEntry } from "../core/snapshot.js";

type Entries = ReadonlyMap<string, FileEntry>;

export interface ChartFiles {
  readonly values: readonly string[];
  readonly helpers: readonly string[];
}

const isHelper = (path: string): boolean => fileNameOf(path).startsWith("_");

function chartAround(path: string, entries: Entries): string | undefined {
  return foldersAbove(path).find(
    (folder) => isUnder(inFolder(folder, "templates"), path) && entries.has(inFolder(folder, "Chart.yaml")),
  );
}

/** The files of its Helm chart that a template draws on. */
export function chartFilesFor(path: string, entries: Entries, tree: FileTree): ChartFiles {
  const chart = chartAround(path, entries);
  if (chart === undefined) return { values: [], helpers: [] };
  const folders = foldersAbove(path).filter((folder) => folder.length > chart.length);
  return {
    values: [inFolder(chart, "values.yaml")].filter((file) => entries.has(file)),
    helpers: folders
      .flatMap((folder) => tree.filesIn(folder))
      .filter((file) => isHelper(file) && entries.has(file)),
  };
}

/** The templates that draw on a file, if it is a chart's values or one of its helpers. */
export function templatesUsing(path: string, entries: Entries, tree: FileTree): readonly string[] {
  const isValues = fileNameOf(path) === "values.yaml" && entries.has(inFolder(folderOf(path), "Chart.yaml"));
  const chart = isValues ? folderOf(path) : isHelper(path) ? chartAround(path, entries) : undefined;
  return chart === undefined ? [] : tree.specFilesUnder(inFolder(chart, "templates"));
}
