import type { Fact, PlanChange } from "../core/report.js";
import { code } from "../core/text.js";
import { inert, inertCell } from "./inert.js";
import { numbered, paragraphs, table } from "./markdown-blocks.js";
import { groupTitle, type PlanGroup } from "./plan.js";

export function renderPlanGroup(group: PlanGroup): string {
  const { who, what } = groupTitle(group);
  return paragraphs(`**${inert(who)}** ${inert(what)}`, changeTable(group), numbered(group.steps));
}

function changeTable({ action, changes }: PlanGroup): string | undefined {
  if (changes.length === 0) return undefined;
  const sides = { update: ["Before", "After"], create: ["After"], remove: ["Before"] }[action];
  const rowOf = ({ etcds, fact, before, after }: PlanChange): string[] => [
    inertCell(etcds.map(code).join(", ")),
    inertCell(fact),
    ...sides.map((side) =>
      side === "Before" ? factCell(before, "") : factCell(after, action === "update" ? "**" : ""),
    ),
  ];
  return table(["etcd", "What", ...sides], changes.map(rowOf));
}

export function factCell(fact: Fact | undefined, emphasis: "" | "**"): string {
  const value = inertCell(fact?.value ?? "") || "none";
  return `${emphasis}${value}${emphasis}${fact?.detail ? ` (${inertCell(fact.detail)})` : ""}`;
}
