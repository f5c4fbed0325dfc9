import type { Selection, SideIndex, Unit } from "../../core/renderer.js";
import type { ComparedSide, Comparison } from "../configure/comparison.js";
import { survey } from "../files/survey.js";
import { contextOf } from "../render/render-unit.js";

/** How a search for a spec that has left its place looks further than the configuration says. */
export interface WiderSearch {
  readonly isWatched: (path: string) => boolean;
  readonly isSuspect: (path: string) => boolean;
}

/** Asks every renderer which units some files may be part of. */
export async function selectUnits(
  comparison: Comparison,
  paths: readonly string[],
  wider?: WiderSearch,
): Promise<Unit[]> {
  const { registry, specs, tree, differing } = comparison;
  const selection: Omit<Selection, "paths"> = {
    isChanged: (path) => differing.has(path),
    isSuspect: wider?.isSuspect,
    tree,
    base: indexOf(comparison, comparison.base),
    head: indexOf(comparison, comparison.head),
    specs: wider ? { ...specs, isWatched: wider.isWatched } : specs,
  };
  const units: Unit[] = [];
  const reached = new Set(paths);
  for (const renderer of [
    ...registry.formats.flatMap((format) => format.renderers ?? []),
    ...registry.renderers,
  ]) {
    for (const unit of await renderer.select({ ...selection, paths: [...reached] })) {
      units.push(unit);
      reached.add(unit.path);
    }
  }
  return units;
}

export function indexOf(comparison: Comparison, side: ComparedSide): SideIndex {
  const context = contextOf(side, comparison);
  return {
    files: context.files,
    settings: side.settings,
    context,
    survey: (question, paths) => survey(side.store, comparison.index, question, paths),
  };
}
