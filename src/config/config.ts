import type { Known } from "../core/field.js";
import type { Policy } from "../core/report.js";
import type { Severity } from "../core/rule.js";

export const CONFIG_PATH = ".github/etcd-validate.yml";

/** The other spelling is read too, since ignoring it would drop a team's policy in silence. */
export const CONFIG_PATHS: readonly string[] = [CONFIG_PATH, ".github/etcd-validate.yaml"];

export type Severities = Readonly<Record<string, Severity | "off">>;

export interface ClusterEntry {
  matches(path: string): boolean;
  readonly kopsVersion?: Known<string>;
  readonly values?: readonly string[];
  readonly created?: boolean;
  readonly extraEtcdVersions?: readonly string[];
  readonly rules?: Severities;
}

export interface Config {
  watches(path: string): boolean;
  readonly policy: Policy;
  readonly rules: Severities;
  readonly extraEtcdVersions: readonly string[];
  readonly clusters: readonly ClusterEntry[];
}

export interface ConfigProblem {
  readonly path: string;
  readonly line: number;
  readonly field: string;
  readonly message: string;
}

export const DEFAULT_CONFIG: Config = {
  watches: () => true,
  policy: { mode: "enforce", unchecked: "neutral", overrides: { role: "write", allowAuthor: true } },
  rules: {},
  extraEtcdVersions: [],
  clusters: [],
};

export interface Settings {
  readonly kopsVersion?: Known<string>;
  readonly created: boolean;
  readonly extraEtcdVersions: readonly string[];
  readonly rules: Severities;
}

/** The lists of values files under which a spec is read, each making a cluster of its own. */
export function valueSetsFor(config: Config, path: string): (readonly string[])[] {
  const sets = config.clusters.flatMap((entry) =>
    entry.values?.length && entry.matches(path) ? [entry.values] : [],
  );
  return [...new Map(sets.map((values) => [variantOf(values), values])).values()];
}

export function variantOf(values: readonly string[]): string {
  return values.join(", ");
}

/** A later match wins. An entry with values speaks only for the cluster that they make. */
export function settingsFor(config: Config, path: string, variant = ""): Settings {
  const { rules, extraEtcdVersions } = config;
  return config.clusters
    .filter(
      (entry) =>
        entry.matches(path) &&
        (variant === "" || !entry.values?.length || variantOf(entry.values) === variant),
    )
    .reduce<Settings>(
      (settings, entry) => ({
        kopsVersion: entry.kopsVersion ?? settings.kopsVersion,
        created: entry.created ?? settings.created,
        extraEtcdVersions: [...settings.extraEtcdVersions, ...(entry.extraEtcdVersions ?? [])],
        rules: { ...settings.rules, ...entry.rules },
      }),
      { created: true, extraEtcdVersions, rules },
    );
}
