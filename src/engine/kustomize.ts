import { posix } from "node:path";
import { cached } from "../core/collections.js";
import { Cursor } from "../core/cursor.js";
import { digestOf } from "../core/digest.js";
import { folderOf, foldersAbove, inFolder } from "../core/paths.js";
import { parseLiteral, wholeFile } from "../yaml/parse-file.js";
import { attempt, ReadError } from "../yaml/read-error.js";
import type { Loader } from "./loader.js";
import { kindsSelectedBy } from "./recognise.js";
import type { Revision } from "./revision.js";
import type { Workspace } from "./workspace.js";

const NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** One item of a kustomization's patches. */
export interface Patch {
  readonly at: Cursor;
  /** The file that holds it, or else its text. */
  readonly file?: string;
  readonly inline?: string;
}

/** Tells one use of a patch from another: by the kustomization that lists it, and by its target. */
export function userOf(patch: Cursor): string {
  const { node } = patch.get("target");
  return `${patch.path}\0${node ? digestOf(node) : ""}`;
}

export function isKustomization(path: string): boolean {
  return /(^|\/)(kustomization\.ya?ml|Kustomization)$/.test(path);
}

export function objectsIn(path: string, text: string): Cursor[] {
  const documents = attempt(() => parseLiteral(wholeFile(path, text)));
  return documents instanceof ReadError
    ? []
    : documents.flatMap(({ root }) => (root instanceof ReadError ? [] : [Cursor.root(root)]));
}

export function patchesOf(revision: Revision, kustomization: string): Patch[] {
  const text = revision.text(kustomization);
  if (!text?.includes("patches")) return [];
  return objectsIn(kustomization, text)
    .map((root) => (root.get("spec").node ? root.get("spec") : root))
    .flatMap((root) =>
      ["patches", "patchesStrategicMerge", "patchesJson6902"].flatMap((key) => root.get(key).items().items),
    )
    .map((at) => {
      const written = at.label() ?? at.get("path").label();
      if (written === undefined || written.includes("\n"))
        return { at, inline: written ?? at.get("patch").label() };
      return { at, file: posix.join(folderOf(kustomization), written) };
    });
}

/** Reads the kustomizations that may list a changed file or a spec, and marks the files that they list as patches. */
export async function loadPatches(workspace: Workspace, loader: Loader, seen: Set<string>): Promise<void> {
  const { tree, specPaths, changed, base, head } = workspace;
  const above = (path: string): string[] =>
    foldersAbove(path).flatMap((folder) => NAMES.map((name) => inFolder(folder, name)));
  // A patch may lie outside its kustomization's folder. That is worth reading them all only once a spec is at stake.
  const candidates =
    specPaths.size + loader.operationLists.size > 0
      ? [...tree.paths].filter(isKustomization)
      : [...changed].filter((path) => /\.(ya?ml|json|patch)$|Kustomization$/.test(path)).flatMap(above);
  const kustomizations = [...new Set(candidates)].filter((path) => tree.paths.has(path) && !seen.has(path));
  if (kustomizations.length === 0) return;
  for (const path of kustomizations) seen.add(path);
  await loader.loadTexts(kustomizations);
  const [targeted, relisted]: [string[], string[]] = [[], []];
  for (const revision of [base, head]) {
    for (const { file, at } of kustomizations.flatMap((path) => patchesOf(revision, path))) {
      if (file === undefined) continue;
      cached(revision.patches, file, () => new Set()).add(userOf(at));
      if (changed.has(at.path)) relisted.push(file);
      const hasTarget = kindsSelectedBy(at.get("target")).length > 0;
      if (hasTarget && (changed.has(file) || changed.has(at.path))) targeted.push(file);
    }
  }
  const exists = (path: string): boolean => tree.paths.has(path);
  await Promise.all([
    loader.loadTexts(targeted.filter(exists)),
    loader.loadSpecs(relisted.filter(exists).filter(workspace.isWatched)),
  ]);
  // Those may be the first specs at stake, which widens the search above.
  await loadPatches(workspace, loader, seen);
}
