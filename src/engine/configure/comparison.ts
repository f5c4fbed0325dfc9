import { type Config, CONFIG_PATHS, settingsFor, variantOf } from "../../config/config.js";
import { mappingsFor, renderSettings } from "../../config/render-settings.js";
import type { SideName } from "../../core/field.js";
import { FileTree } from "../../core/file-tree.js";
import { hasSpecExtension } from "../../core/paths.js";
import type { PolicyFiles } from "../../core/policy-files.js";
import type { RenderSettings, SpecTests } from "../../core/renderer.js";
import { changedPaths, type Snapshot } from "../../core/snapshot.js";
import { KnownKinds } from "../extract/known-kinds.js";
import { specTestsFor } from "../extract/spec-tests.js";
import { FileStore } from "../files/file-store.js";
import type { FileIndex } from "../files/survey.js";
import type { Registry } from "../registry.js";
import { type Configuration, readConfiguration } from "./configuration.js";

export interface ValidateOptions {
  /** The time by which expiry dates are judged. By default, the present. */
  readonly now?: Date;
  /** These files alone are specs, whatever their extension and the configuration's `paths` and `ignore` say. */
  readonly only?: readonly string[];
  /** Keeps what is learnt about files from one run to the next. */
  readonly index?: FileIndex;
  /** Reads the organisation's configuration file and what `_extends` names. */
  readonly policyFiles?: PolicyFiles;
}

export interface ComparedSide {
  readonly name: SideName;
  readonly store: FileStore;
  readonly configuration: Configuration;
  /** This side's own configuration, for what states facts. */
  readonly facts: Config;
  readonly settings: RenderSettings;
  /** Work that the units of this side share. */
  readonly memos: Map<string, unknown>;
}

/** Two snapshots and the configuration that applies to them: all that the later stages start from. */
export interface Comparison extends Readonly<Record<SideName, ComparedSide>> {
  readonly registry: Registry;
  readonly kinds: KnownKinds;
  readonly specs: SpecTests;
  readonly tree: FileTree;
  readonly index: FileIndex | undefined;
  /** Work that both sides share. */
  readonly memos: Map<string, unknown>;
  readonly now: Date;
  /** The base's configuration, for everything that is no fact. */
  readonly policy: Config;
  /** The files whose content differs. */
  readonly differing: ReadonlySet<string>;
  /** The specs for which the two configurations state different facts. */
  readonly reconfigured: ReadonlySet<string>;
  readonly isLimitedToFiles: boolean;
  /** False where one revision is looked at alone. */
  readonly hasBase: boolean;
}

export interface ComparisonOptions extends ValidateOptions {
  /** The files that differ, where the caller knows them, which spares a look at all the others. */
  readonly differing?: readonly string[];
}

/** Without a base, every file of the head counts as new, and the head's own configuration is the policy. */
export async function configure(
  registry: Registry,
  baseSnapshot: Snapshot | undefined,
  headSnapshot: Snapshot,
  options: ComparisonOptions,
): Promise<Comparison> {
  const { only, now = new Date(), index, policyFiles } = options;
  const [baseEntries = new Map<string, never>(), headEntries] = await Promise.all([
    baseSnapshot?.list(),
    headSnapshot.list(),
  ]);
  const differing = new Set(options.differing ?? changedPaths(baseEntries, headEntries));
  const headStore = new FileStore(headSnapshot, headEntries);
  const baseStore = new FileStore(baseSnapshot ?? headSnapshot, baseEntries, headStore);
  const hasOwnConfiguration = baseSnapshot && CONFIG_PATHS.some((path) => differing.has(path));
  const [ofHead, ofBase = ofHead] = await Promise.all([
    readConfiguration(registry, headStore, "head", policyFiles),
    hasOwnConfiguration ? readConfiguration(registry, baseStore, "base", policyFiles) : undefined,
  ]);
  const { policy } = ofBase;
  // A side whose configuration is invalid takes the other's facts, so that the fault changes no cluster.
  const base = sideOf("base", baseStore, ofBase, ofBase.config ?? ofHead.config ?? policy, policy.mappings);
  const mappings = mappingsFor(policy, ofHead.config ?? policy, (path) => !baseEntries.has(path));
  const head = sideOf("head", headStore, ofHead, ofHead.config ?? policy, mappings);

  const isInScope = (path: string): boolean =>
    only?.includes(path) ?? (!CONFIG_PATHS.includes(path) && policy.watches(path));
  const isWatched = (path: string): boolean =>
    (only !== undefined || hasSpecExtension(path)) && isInScope(path);
  const isIgnored = (path: string): boolean =>
    only ? !only.includes(path) : CONFIG_PATHS.includes(path) || policy.ignores(path);
  const tree = new FileTree(
    () => [...baseEntries.keys(), ...[...differing].filter((path) => !baseEntries.has(path))],
    isWatched,
  );
  const kinds = new KnownKinds(registry.formats);
  const reconfigured =
    base.facts === head.facts
      ? []
      : tree.filesUnder("").filter((path) => !isIgnored(path) && factsOf(base, path) !== factsOf(head, path));
  return {
    registry,
    kinds,
    specs: { ...specTestsFor(kinds), isWatched, isInScope, isIgnored },
    tree,
    index,
    memos: new Map(),
    now,
    policy,
    base,
    head,
    differing,
    reconfigured: new Set(reconfigured),
    isLimitedToFiles: only !== undefined,
    hasBase: baseSnapshot !== undefined,
  };
}

function sideOf(
  name: SideName,
  store: FileStore,
  configuration: Configuration,
  facts: Config,
  mappings: Config["mappings"],
): ComparedSide {
  const settings = renderSettings(facts, mappings, store.entries);
  return { name, store, configuration, facts, settings, memos: new Map() };
}

function factsOf({ facts: config, settings }: ComparedSide, path: string): string {
  const stated = (variant: string): string[][] =>
    Object.entries(settingsFor(config, path, variant).facts).map(([key, { value }]) => [key, value]);
  const variants = ["", ...settings.valueSetsFor(path).map(variantOf)];
  return JSON.stringify([config.watches(path), variants.map((variant) => [variant, stated(variant)])]);
}
