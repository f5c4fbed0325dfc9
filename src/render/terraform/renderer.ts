import { cached } from "../../core/collections.js";
import type { FileTree } from "../../core/file-tree.js";
import type { Question, Renderer, Selection, Unit } from "../../core/renderer.js";
import { mayHoldClusterValues } from "../mappings/selection.js";
import { surveyBoth } from "../survey.js";
import { isConfigurationFile, mayBeData } from "./file-names.js";
import { ModuleGraph } from "./module-graph.js";
import type { Outline } from "./outline.js";

/** A change is selected for several times, as formats look related objects up. */
const graphs = new WeakMap<FileTree, Promise<ModuleGraph>>();

/** A Terraform or OpenTofu root module, with the modules that it calls, once for each of its environments. */
export const terraform: Renderer = {
  async select(selection) {
    const { tree } = selection;
    const paths = selection.paths.filter((path) => isConfigurationFile(path) || mayBeData(path));
    if (paths.length === 0) return [];
    const graph = await cached(graphs, tree, () => ModuleGraph.of(selection));
    const roots = [...graph.modulesReachedBy(paths)]
      .filter((folder) => !graph.isOnlyCalled(folder, "base") || !graph.isOnlyCalled(folder, "head"))
      .filter((folder) => !graph.isIgnored(folder))
      .map((folder) => ({ folder, modules: graph.modulesBelow(folder) }));
    const filesOf = (modules: readonly string[]): string[] =>
      modules.flatMap((each) => graph.filesReadBy(each));
    const read = new Set(filesOf([...new Set(roots.flatMap(({ modules }) => modules))]));
    const contents = await surveyBoth(selection, contentQuestion(selection), [...read]);

    const hasMappings = selection.base.settings.mappings.some(({ module, chart }) => module ?? chart);
    return roots.flatMap(({ folder, modules }): Unit[] => {
      const outlines = modules.flatMap((each) => graph.outlinesIn(each));
      const inFiles = filesOf(modules).flatMap((path) => contents.get(path) ?? []);
      const has = (flag: keyof Outline): boolean => outlines.some((each) => each[flag] === true);
      const mayHoldSpec = has("mayHoldSpec") || inFiles.includes("spec");
      const holdsCluster = mayHoldSpec || has("hasKopsResource");
      const handsOver = has("handsOver") && (has("hasClusterWords") || inFiles.length > 0 || hasMappings);
      if (!holdsCluster && !handsOver) return [];
      const render: Unit["render"] = async (context) => {
        const { side } = context.files;
        if (graph.isOnlyCalled(folder, side)) return {};
        const isCalledOnOtherSide = graph.isOnlyCalled(folder, side === "base" ? "head" : "base");
        const variableFiles = graph.variableFilesOf(folder);
        const root = { folder, holdsCluster, mayHoldSpec, handsOver, isCalledOnOtherSide, variableFiles };
        return (await import("./render-root.js")).renderRoot(root, context);
      };
      return [{ id: `terraform ${folder}`, path: folder, render }];
    });
  },
};

function contentQuestion({ specs }: Selection): Question<"spec" | "values"> {
  return {
    name: "read by terraform",
    answer(text, path) {
      if (specs.mayHoldSpec(text)) return specs.isGenerated(path, text) ? undefined : "spec";
      return mayHoldClusterValues(text) ? "values" : undefined;
    },
  };
}
