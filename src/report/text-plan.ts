import type { PlanChange, PlanEntry } from "../core/report.js";
import { printable } from "../core/text.js";
import { groupTitle, planGroups, planTotals, unchangedText, type PlanGroup } from "./plan.js";
import { unquoted } from "./prose.js";
import { aligned, columnsOf, type Style } from "./text-style.js";

export function planText(plan: readonly PlanEntry[], style: Style): string | undefined {
  const groups = planGroups(plan);
  const unchanged = unquoted(unchangedText(plan) ?? "");
  if (groups.length === 0) return unchanged;
  const body = [
    groups.length > 2 ? style.wrap("  ", planTotals(groups)) : "",
    ...groups.map((group) => groupText(group, style)),
    unchanged && `  ${unchanged}`,
  ];
  return `${style.bold("etcd plan")}\n${body.filter(Boolean).join("\n\n")}`;
}

function groupText(group: PlanGroup, style: Style): string {
  const { who, what } = groupTitle(group);
  const sign = { create: style.good("+"), update: style.warning("~"), remove: style.error("-") }[
    group.action
  ];
  return [
    `  ${sign} ${style.bold(unquoted(who))} ${unquoted(what)}`,
    ...factLines(group.changes, group.action === "update", style),
    ...group.steps.map((step, index) => style.wrap(`      ${index + 1}. `, step)),
  ].join("\n");
}

/** A row for each fact: as a change from one value to another, or as the one value that it has. */
export function factLines(changes: readonly PlanChange[], isChange: boolean, style: Style): string[] {
  const labels = aligned(
    changes.map(({ etcds, fact }) => [printable(etcds.join(", ")), printable(fact), ""]),
  );
  return changes.flatMap(({ before, after }, index) => {
    const label = `      ${(labels[index] ?? []).join("  ")}`;
    const [from, to] = [unquoted(before?.value ?? "none"), unquoted(after?.value ?? "none")];
    if (!isChange) {
      const detail = (after ?? before)?.detail;
      return [label + (after ? to : from) + (detail ? style.dim(` (${unquoted(detail)})`) : "")];
    }
    const details =
      before?.detail === after?.detail
        ? [after?.detail]
        : [before?.detail && `was: ${before.detail}`, after?.detail && `now: ${after.detail}`];
    const indent = " ".repeat(columnsOf(label));
    return [
      `${label}${from} → ${style.bold(to)}`,
      ...details.flatMap((detail) => (detail ? [style.wrap(indent, unquoted(detail), style.dim)] : [])),
    ];
  });
}
