import type { Snapshot } from "../core/snapshot.js";
import { isVerdictInput } from "./configuration.js";
import { gather } from "./gather.js";
import { isKustomization } from "./kustomize.js";

/** Whether a push changed anything that the verdict on an open pull request can depend on. */
export async function affectsVerdicts(before: Snapshot, after: Snapshot): Promise<boolean> {
  const { differing, specPaths, head } = await gather(before, after);
  const valuesFiles = new Set(head.setup.facts.clusters.flatMap(({ values = [] }) => values));
  return (
    specPaths.size > 0 ||
    [...differing].some((path) => isVerdictInput(path) || isKustomization(path) || valuesFiles.has(path))
  );
}
