import type { FileTree } from "../core/file-tree.js";
import { fileNameOf, folderOf, foldersAbove, inFolder, isUnder } from "../core/paths.js";
import type { FileEntry } from "../core/snapshot.js";

type Entries = ReadonlyMap<string, FileEntry>;

export interface ChartFiles {
  /** `Chart.yaml`, if there is a chart. */
  readonly description: readonly string[];
  /** Its own values, then those of each chart that holds it, with the keys under which those speak of it. */
  readonly values: readonly { readonly path: string; readonly keys: readonly string[] }[];
  readonly helpers: readonly string[];
}

export const NO_CHART: ChartFiles = { description: [], values: [], helpers: [] };

export function pathsOf({ description, values, helpers }: ChartFiles): string[] {
  return [...description, ...values.map(({ path }) => path), ...helpers];
}

const isHelper = (path: string): boolean => /(^|\/)templates\/(.*\/)?(_[^/]*|[^/]*\.tpl)$/.test(path);
const isChart = (folder: string, entries: Entries): boolean => entries.has(inFolder(folder, "Chart.yaml"));

/** A chart, then each one that has it as a subchart. */
function lineageOf(chart: string, entries: Entries): string[] {
  const parent = folderOf(folderOf(chart));
  return fileNameOf(folderOf(chart)) === "charts" && isChart(parent, entries)
    ? [chart, ...lineageOf(parent, entries)]
    : [chart];
}

function chartsAround(path: string, entries: Entries): string[] {
  const chart = foldersAbove(path).find(
    (folder) => isUnder(inFolder(folder, "templates"), path) && isChart(folder, entries),
  );
  return chart === undefined ? [] : lineageOf(chart, entries);
}

/** The templates of a chart and of its subcharts, which share their named templates. */
function templatesOf(chart: string, tree: FileTree): string[] {
  const ofSubcharts = tree
    .specFilesUnder(inFolder(chart, "charts"))
    .filter((path) => path.includes("/templates/", chart.length));
  return [...tree.specFilesUnder(inFolder(chart, "templates")), ...ofSubcharts];
}

/** The files of its Helm chart that a template draws on. */
export function chartFilesFor(path: string, entries: Entries, tree: FileTree): ChartFiles {
  const charts = chartsAround(path, entries);
  const [own, outermost] = [charts[0], charts.at(-1)];
  if (own === undefined || outermost === undefined) return NO_CHART;
  const values = charts.map((chart, level) => ({
    path: inFolder(chart, "values.yaml"),
    keys: charts.slice(0, level).map(fileNameOf).reverse(),
  }));
  return {
    description: [inFolder(own, "Chart.yaml")],
    values: values.filter((file) => entries.has(file.path)),
    helpers: templatesOf(outermost, tree).filter((file) => isHelper(file) && entries.has(file)),
  };
}

/** The templates that draw on a file, if it is a chart's description, its values or one of its helpers. */
export function templatesUsing(path: string, entries: Entries, tree: FileTree): readonly string[] {
  const isOfChart = /(^|\/)(values|Chart)\.yaml$/.test(path) && isChart(folderOf(path), entries);
  const chart = isOfChart ? folderOf(path) : isHelper(path) ? chartsAround(path, entries).at(-1) : undefined;
  return chart === undefined ? [] : templatesOf(chart, tree);
}
