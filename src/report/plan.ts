import { groupBy } from "../core/collections.js";
import { planChanges } from "../core/plan.js";
import type { EtcdSummary, PlanChange, PlanEntry } from "../core/report.js";
import { code, counted, listOf } from "../core/text.js";
import { someOf } from "./wording.js";

/** Clusters to which a change does the same thing. */
export interface PlanGroup {
  readonly action: Exclude<PlanEntry["action"], "none" | "unknown">;
  readonly installer: string;
  readonly clusters: readonly string[];
  /** The file of the first cluster. */
  readonly path: string;
  readonly changes: readonly PlanChange[];
  readonly steps: readonly string[];
}

const KEY_FACTS = ["version", "members"];
const ORDER = ["remove", "update", "create"] as const;

/** Removals, updates, then new clusters. The rarest change comes first, so that a fleet cannot hide it. */
export function planGroups(plan: readonly PlanEntry[]): PlanGroup[] {
  return ORDER.flatMap((action) => {
    const entries = plan.filter((entry) => entry.action === action);
    // New clusters all differ in such things as a backup store, which would keep them from grouping.
    const isShown = (fact: string): boolean =>
      action === "update" || KEY_FACTS.includes(fact) || (action === "create" && entries.length <= 3);
    const changesOf = ({ changes }: PlanEntry): PlanChange[] =>
      byFact(changes).filter(({ fact }) => isShown(fact));
    const keyOf = (entry: PlanEntry): string =>
      JSON.stringify([entry.installer, changesOf(entry), entry.steps]);
    return [...groupBy(entries, keyOf).values()]
      .sort((a, b) => a.length - b.length)
      .map((alike) => {
        const [first] = alike;
        const clusters = alike.map((entry) => entry.cluster);
        return {
          action,
          installer: first.installer,
          path: first.path,
          clusters,
          changes: changesOf(first),
          steps: first.steps,
        };
      });
  });
}

/** An etcd's facts as changes from nothing, with the rows of one fact together. */
export function factsOf(etcds: readonly EtcdSummary[]): PlanChange[] {
  return byFact(planChanges([], etcds));
}

function byFact(changes: readonly PlanChange[]): PlanChange[] {
  return [...groupBy(changes, ({ fact }) => fact).values()].flat();
}

/** One sentence for a plan of several groups: what changes in how many clusters. */
export function planTotals(groups: readonly PlanGroup[]): string {
  const clustersIn = (some: readonly PlanGroup[]): string =>
    counted(
      some.reduce((sum, group) => sum + group.clusters.length, 0),
      "cluster",
    );
  const totals = ORDER.flatMap((action) => {
    const ofAction = groups.filter((group) => group.action === action);
    if (ofAction.length === 0) return [];
    if (action !== "update") return [`${clustersIn(ofAction)} ${action === "create" ? "added" : "removed"}`];
    const facts = [...new Set(ofAction.flatMap((group) => group.changes.map(({ fact }) => fact)))];
    const perFact = facts.map((fact) => {
      const changing = ofAction.filter((group) => group.changes.some((change) => change.fact === fact));
      return `${fact} in ${clustersIn(changing)}`;
    });
    return [`changes to ${perFact.length > 0 ? listOf(perFact) : clustersIn(ofAction)}`];
  });
  return `In all: ${totals.join("; ")}.`;
}

export function groupTitle({ clusters, installer, action, path }: PlanGroup): { who: string; what: string } {
  const who = clusters.length === 1 ? code(clusters[0] ?? "") : counted(clusters.length, "cluster");
  const verb = { create: ", new", remove: ", removed from the repository", update: "" }[action];
  const names = clusters.length === 1 ? ` ${code(path)}` : `: ${someOf(clusters.map(code), 3)}`;
  return { who, what: `(${installer}${verb})${names}` };
}

/** The clusters in which no change was seen, in a sentence or two. */
export function unchangedText(plan: readonly PlanEntry[]): string | undefined {
  const sentence = (action: PlanEntry["action"], lead: string): string[] => {
    const names = plan.filter((entry) => entry.action === action).map((entry) => code(entry.cluster));
    const noun = names.length < plan.length ? "other cluster" : "cluster";
    return names.length === 0
      ? []
      : [`${lead} ${names.length <= 3 ? listOf(names) : counted(names.length, noun)}.`];
  };
  const sentences = [
    ...sentence("unknown", "It is not known whether etcd changes in"),
    ...sentence("none", "etcd is unchanged in"),
  ];
  return sentences.join(" ") || undefined;
}
