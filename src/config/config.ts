import type { DocumentSettings } from "../core/document.js";
import type { Known } from "../core/field.js";
import type { Policy } from "../core/report.js";
import type { Severity } from "../core/rule.js";
import type { ConfiguredMapping } from "../core/values-mapping.js";

export const CONFIG_PATH = ".github/etcd-validate.yml";

/** The other spelling is read too, since ignoring it would drop a team's policy in silence. */
export const CONFIG_PATHS: readonly string[] = [CONFIG_PATH, ".github/etcd-validate.yaml"];

export type Severities = Readonly<Record<string, Severity | "off">>;

/** The values of the list settings that formats declare, by key. */
export type Lists = Readonly<Record<string, readonly string[]>>;

export interface PathPatterns {
  matches(path: string): boolean;
  /** As written. */
  readonly patterns: Known<readonly string[]>;
}

/** Its own patterns are its `paths`. */
export interface ClusterEntry extends PathPatterns {
  readonly facts: Readonly<Record<string, Known<string>>>;
  readonly lists: Lists;
  readonly values?: readonly string[];
  /** Each file that these match makes a cluster, and comes after `values`. */
  readonly environments?: PathPatterns;
  readonly created?: boolean;
  readonly rules?: Severities;
}

/** A finding that the configuration lets through, and where it says so. */
export interface AcceptedEntry {
  readonly fingerprint: string;
  readonly reason: string;
  /** The last day on which it holds, in UTC: `2027-01-31`. */
  readonly until?: string;
  readonly path: string;
  readonly line: number;
}

export interface Config {
  watches(path: string): boolean;
  ignores(path: string): boolean;
  readonly policy: Policy;
  readonly rules: Severities;
  readonly lists: Lists;
  readonly clusters: readonly ClusterEntry[];
  readonly mappings: readonly ConfiguredMapping[];
  readonly accepted: readonly AcceptedEntry[];
  /** Every list of patterns that has no effect unless it matches a file. */
  readonly patterns: readonly PathPatterns[];
}

export const DEFAULT_CONFIG: Config = {
  watches: () => true,
  ignores: () => false,
  policy: { mode: "enforce", unchecked: "neutral", overrides: { role: "write", allowAuthor: true } },
  rules: {},
  lists: {},
  clusters: [],
  mappings: [],
  accepted: [],
  patterns: [],
};

/** The defaults of the keys that have one, as a file would write them. */
export const DEFAULT_SETTINGS: Readonly<Record<string, string>> = {
  mode: DEFAULT_CONFIG.policy.mode,
  unchecked: DEFAULT_CONFIG.policy.unchecked,
  "overrides.role": DEFAULT_CONFIG.policy.overrides.role,
  "overrides.allowAuthor": String(DEFAULT_CONFIG.policy.overrides.allowAuthor),
  paths: "**",
};

export interface ClusterSettings extends DocumentSettings {
  readonly created: boolean;
  readonly rules: Severities;
}

export function hasEnvironments(config: Config, path: string): boolean {
  return config.clusters.some((entry) => entry.environments && entry.matches(path));
}

export function variantOf(values: readonly string[]): string {
  return values.join(", ");
}

/** A later match wins. An entry with values or environments speaks only for the clusters that they make. */
export function settingsFor(config: Config, path: string, variant = ""): ClusterSettings {
  const defaults = { created: true, facts: {}, lists: config.lists, rules: config.rules };
  if (config.clusters.length === 0) return defaults;
  const deployers = deployersOf(variant, config);
  // A pattern that takes back would let through whatever it does not name.
  const matches = (entry: ClusterEntry): boolean =>
    entry.matches(path) ||
    (deployers.some((each) => entry.matches(each)) &&
      !entry.patterns.value.some((each) => each.startsWith("!")));
  return config.clusters
    .filter((entry) => matches(entry) && (variant === "" || speaksFor(entry, variant)))
    .reduce<ClusterSettings>(
      (settings, entry) => ({
        facts: { ...settings.facts, ...entry.facts },
        created: entry.created ?? settings.created,
        lists: joinedLists(settings.lists, entry.lists),
        rules: { ...settings.rules, ...entry.rules },
      }),
      defaults,
    );
}

/**
 * The folders and files that deploy a shared document, which its variant lists, so that an entry can name one
 * environment. Files under `values` are not among them: the entry that lists those holds their settings.
 */
function deployersOf(variant: string, { clusters }: Config): string[] {
  if (variant === "" || clusters.some(({ values = [] }) => variantOf(values) === variant)) return [];
  const shared = new Set(clusters.flatMap(({ values = [] }) => values));
  return variant
    .split(", ")
    .map((part) => part.replace(/#.*/s, ""))
    .filter((part) => !shared.has(part));
}

function speaksFor({ values = [], environments }: ClusterEntry, variant: string): boolean {
  if (!environments) return values.length === 0 || variantOf(values) === variant;
  const shared = variantOf([...values, ""]);
  return variant.startsWith(shared) && environments.matches(variant.slice(shared.length));
}

export function joinedLists(earlier: Lists, later: Lists): Lists {
  const keys = Object.keys({ ...earlier, ...later });
  return Object.fromEntries(keys.map((key) => [key, [...(earlier[key] ?? []), ...(later[key] ?? [])]]));
}
