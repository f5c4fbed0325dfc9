import type { Note, Report, Unchecked } from "../core/report.js";
import { counted, printable } from "../core/text.js";
import { groupAcrossClusters } from "./groups.js";
import { headline } from "./headline.js";
import { findingSummary, findingText } from "./text-finding.js";
import { planText } from "./text-plan.js";
import { styleOf, textBlocks, type Style, type TextOptions } from "./text-style.js";
import { gapText, noteText, uncheckedConsequence } from "./wording.js";

/** The report for a terminal. The verdict comes last, where it stays in sight. */
export function renderText(report: Report, options: TextOptions = {}): string {
  const style = styleOf(options);
  const { plan, findings, existing, unchecked, notes, verdict } = report;
  const paint = { pass: style.good, incomplete: style.warning, fail: style.error }[verdict];
  const rule = findings[0]?.rule;
  return textBlocks(
    planText(plan, style),
    ...groupAcrossClusters(findings).map((group) => findingText(group, style)),
    uncheckedText(unchecked, uncheckedConsequence(report), style),
    titled(
      style.bold(`${counted(existing.length, "existing problem")}, not caused by this change`),
      groupAcrossClusters(existing).map((group) => findingSummary(group, "  ", style)),
    ),
    notesText(notes, style),
    rule && style.dim(`To learn more about a rule: etcd-validate rules ${rule}`),
    style.bold(paint(headline(report))),
  );
}

export function uncheckedText(
  gaps: readonly Unchecked[],
  consequence: string,
  style: Style,
): string | undefined {
  const gapLines = gaps.map((gap) => {
    const where = printable(gap.line === undefined ? gap.path : `${gap.path}:${gap.line}`);
    const accepted = gap.override ? ` Overridden by ${gap.override.by}: ${gap.override.reason}` : "";
    return `  ${where}\n${style.wrap("    ", gapText(gap) + accepted)}`;
  });
  return titled(`${style.bold(style.warning("Not checked."))} ${consequence}`.trimEnd(), gapLines);
}

export function notesText(notes: readonly Note[], style: Style): string {
  return notes.map((note) => style.wrap(style.dim("note: "), noteText(note), style.dim)).join("\n");
}

export function titled(title: string, lines: readonly string[]): string | undefined {
  return lines.length > 0 ? [title, ...lines].join("\n") : undefined;
}
