import { groupBy, uniqueBy } from "../core/collections.js";
import type { Finding, LineEdit } from "../core/report.js";
import { code } from "../core/text.js";

/** Findings that say the same thing. The first one speaks for all. */
export type FindingGroup = readonly [Finding, ...Finding[]];

const LIST_ITEM_NAME = /\[([^[\]]*)\]/g;

/**
 * Joins the findings of one cluster in one file that differ only in which etcd or member they name, in the
 * order of their first finding.
 */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const keyOf = (finding: Finding): string =>
    JSON.stringify([finding.path, finding.cluster, problemOf(finding)]);
  return [...groupBy(findings, keyOf).values()];
}

/** As `groupFindings`, and also joins a problem that many clusters share, as after a fleet-wide edit. */
export function groupAcrossClusters(findings: readonly Finding[]): FindingGroup[] {
  return [...groupBy(findings, problemOf).values()].flatMap((alike) => {
    const groups = groupFindings(alike);
    return groups.length > 2 ? [alike] : groups;
  });
}

/** The findings of each cluster in each file. */
export function placesOf(group: FindingGroup): FindingGroup[] {
  return [...groupBy(group, ({ path, cluster }) => JSON.stringify([path, cluster])).values()];
}

/** The edits that clear a group's findings, each once, in the order of their lines. */
export function fixOf(group: readonly Finding[]): LineEdit[] {
  const edits = group.flatMap((finding) => finding.fix ?? []);
  return uniqueBy(edits, (edit) => JSON.stringify(edit)).sort(
    (a, b) => Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line,
  );
}

function problemOf(finding: Finding): string {
  const { rule, severity, side, field, from, to, override, message, remedy, steps = [] } = finding;
  const names = [finding.cluster, ...[...field.matchAll(LIST_ITEM_NAME)].map((match) => match[1] ?? "")];
  const withoutNames = (prose: string): string =>
    names.reduce((text, name) => text.replaceAll(code(name), "").replaceAll(`[${name}]`, "[]"), prose);
  const prose = [field, message, remedy, ...steps].map(withoutNames);
  return JSON.stringify([rule, severity, side, from, to, override, prose]);
}
