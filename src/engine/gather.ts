import {
  type Config,
  CONFIG_PATHS,
  DEFAULT_CONFIG,
  settingsFor,
  valueSetsFor,
  variantOf,
} from "../config/config.js";
import { FileTree } from "../core/file-tree.js";
import { hasSpecExtension } from "../core/paths.js";
import { changedPaths, type Snapshot } from "../core/snapshot.js";
import { formats } from "../formats/formats.js";
import { templatesUsing } from "./charts.js";
import { type Configuration, configurationOf } from "./configuration.js";
import { loadPatches } from "./kustomize.js";
import { Loader } from "./loader.js";
import { forgetMovedBehindLinks, hasLostObject, lookForLost } from "./lost-specs.js";
import { Revision } from "./revision.js";
import { includersOf } from "./snippets.js";
import { sidesOf, type Workspace } from "./workspace.js";

export interface Gathered extends Workspace {
  /** The files whose content differs. */
  readonly differing: ReadonlySet<string>;
  readonly configurations: { readonly base: Configuration; readonly head: Configuration };
}

export interface Reach {
  /** These files alone are specs, whatever their extension and the configuration's `paths` and `ignore` say. */
  readonly only?: readonly string[];
  /** Every spec counts as changed. */
  readonly everything?: boolean;
}

/** Reads what a change touches and all that bears on it, and nothing else. */
export async function gather(
  baseSnapshot: Snapshot,
  headSnapshot: Snapshot,
  { only, everything }: Reach = {},
): Promise<Gathered> {
  const [baseEntries, headEntries] = await Promise.all([baseSnapshot.list(), headSnapshot.list()]);
  const differing = new Set(changedPaths(baseEntries, headEntries));
  const isReconfigured = CONFIG_PATHS.some((path) => differing.has(path));
  const [ofBase, ofHead = ofBase] = await Promise.all([
    configurationOf(baseSnapshot),
    isReconfigured ? configurationOf(headSnapshot) : undefined,
  ]);
  const policy = ofBase.config ?? DEFAULT_CONFIG;
  const paths = new Set(baseEntries.keys());
  for (const path of differing) paths.add(path);
  const isWatched = (path: string): boolean =>
    only?.includes(path) ?? (hasSpecExtension(path) && !CONFIG_PATHS.includes(path) && policy.watches(path));
  const tree = new FileTree(paths, isWatched);

  // A side whose configuration is invalid takes the other's facts, so that the fault changes no cluster.
  const base = new Revision({
    entries: baseEntries,
    tree,
    policy,
    facts: ofBase.config ?? ofHead.config ?? policy,
  });
  const head = new Revision({ entries: headEntries, tree, policy, facts: ofHead.config ?? policy });
  if (ofBase.file) base.texts.set(ofBase.file.path, ofBase.file.text);
  if (ofHead.file) head.texts.set(ofHead.file.path, ofHead.file.text);

  const loader = new Loader(
    { snapshot: baseSnapshot, revision: base },
    { snapshot: headSnapshot, revision: head },
  );
  const changed = new Set(
    everything ? tree.specFilesUnder("") : [...differing, ...indirectlyChanged(differing, base, head)],
  );
  const workspace = {
    base,
    head,
    policy,
    tree,
    isWatched,
    changed,
    specPaths: loader.specPaths,
    differing,
    configurations: { base: ofBase, head: ofHead },
  };

  await Promise.all([
    loader.loadSpecs([...changed].filter(isWatched)),
    loader.loadTexts([...changed].filter(isFormatInput)),
  ]);
  await loadIncluders(workspace, loader);
  if (!only && hasLostObject(workspace)) await lookForLost(workspace, loader);
  forgetMovedBehindLinks(workspace);
  const kustomizations = new Set<string>();
  let isGrowing = true;
  while (isGrowing) {
    if (!only) await loadPatches(workspace, loader, kustomizations);
    const related = relatedPaths(workspace, loader);
    const grew = await Promise.all([
      loader.loadSpecs(related.filter(isWatched)),
      loader.loadTexts(related.filter(isFormatInput)),
    ]);
    isGrowing = grew.includes(true);
  }
  return workspace;
}

function isFormatInput(path: string): boolean {
  return formats.some((format) => format.isInput?.(path));
}

/** Specs that may mean something else now: their values, their chart or what is configured for them changed. */
function indirectlyChanged(differing: ReadonlySet<string>, base: Revision, head: Revision): string[] {
  const { tree } = head.setup;
  const sides = [base.setup, head.setup];
  const ofCharts = [...differing].flatMap((path) =>
    sides.flatMap(({ entries }) => templatesUsing(path, entries, tree)),
  );
  const withNewValues = sides.flatMap(({ facts }) =>
    facts.clusters.filter(({ values }) => values?.some((path) => differing.has(path))),
  );
  const isReconfigured = base.setup.facts !== head.setup.facts;
  if (withNewValues.length === 0 && !isReconfigured) return ofCharts;
  const isAffected = (path: string): boolean =>
    withNewValues.some((entry) => entry.matches(path)) ||
    (isReconfigured && factsOf(base.setup.facts, path) !== factsOf(head.setup.facts, path));
  return [...ofCharts, ...tree.specFilesUnder("").filter(isAffected)];
}

function factsOf(config: Config, path: string): string {
  const variants = ["", ...valueSetsFor(config, path).map(variantOf)];
  return JSON.stringify([
    config.watches(path),
    variants.map((variant) => [variant, settingsFor(config, path, variant).kopsVersion?.value]),
  ]);
}

async function loadIncluders(workspace: Gathered & { changed: Set<string> }, loader: Loader): Promise<void> {
  const { head, tree, differing, specPaths, changed } = workspace;
  const snippets = [...loader.snippets].filter((path) => differing.has(path) && !specPaths.has(path));
  if (!(await loader.loadSpecs(snippets.flatMap((path) => includersOf(path, tree))))) return;
  for (const path of specPaths) {
    if ([...head.snippetsOf(path).values()].flat().some((snippet) => differing.has(snippet)))
      changed.add(path);
  }
}

function relatedPaths(workspace: Workspace, loader: Loader): string[] {
  const { changed, tree } = workspace;
  const hasRead = (path: string): boolean => loader.hasRead(path);
  const [baseFor, headFor] = [sidesOf(workspace, "base"), sidesOf(workspace, "head")];
  return formats
    .flatMap((format) => [
      ...(format.related?.({ changed, tree, hasRead, base: baseFor(format), head: headFor(format) }) ?? []),
    ])
    .filter((path) => tree.paths.has(path));
}
