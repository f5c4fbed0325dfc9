import { uniqueBy } from "../core/collections.js";
import type { Finding } from "../core/report.js";
import { printable } from "../core/text.js";
import { fixDiff } from "./fix-diff.js";
import { fixOf, placesOf, type FindingGroup } from "./groups.js";
import { printableLine } from "./prose.js";
import { columnsOf, type Style } from "./text-style.js";
import { UPSTREAM, valueChange } from "./wording.js";

/** One problem as a compiler would show it: the message, each line with a marker, and what to do. */
export function findingText(group: FindingGroup, style: Style): string {
  const [finding] = group;
  const { rule, severity, message, remedy, steps = [], upstream, override } = finding;
  const margin = " ".repeat(String(group.reduce((last, { line }) => Math.max(last, line), 0)).length);
  const aside = (label: string, prose: string | undefined): string[] =>
    prose ? [style.wrap(`${margin} ${style.gutter("=")} ${style.bold(`${label}:`)} `, prose)] : [];
  const fix = fixDiff(fixOf(group)).map((line) => `${margin}   ${paintDiffLine(line, style)}`);
  return [
    style.bold(style[severity](`${severity}[${rule}]`)),
    style.wrap(`${margin} `, message, style.bold),
    ...placesOf(group).flatMap((place) => placeLines(place, margin, style)),
    ...aside("change", valueChange(finding)),
    ...aside("overridden", override && `by ${override.by}: ${override.reason}`),
    ...aside("note", UPSTREAM[upstream]),
    ...aside("help", remedy),
    ...steps.map((step, index) => style.wrap(`${margin}   ${index + 1}. `, step)),
    ...(fix.length > 0 ? [`${margin} ${style.gutter("=")} ${style.bold("fix:")}`, ...fix] : []),
  ].join("\n");
}

/** A problem in brief, for lists. */
export function findingSummary(group: FindingGroup, indent: string, style: Style): string {
  const [{ rule, severity, message, path, line }] = group;
  const more = group.length > 1 ? ` and ${group.length - 1} more` : "";
  const where = style.dim(printable(`${path}:${line}${more}`));
  return `${indent}${style[severity](`${severity}[${rule}]`)} ${where}\n${style.wrap(`${indent}  `, message)}`;
}

export function paintDiffLine(line: string, style: Style): string {
  if (/^(--- a\/|\+\+\+ b\/|@@|#)/.test(line)) return style.dim(line);
  return line.startsWith("-") ? style.error(line) : line.startsWith("+") ? style.good(line) : line;
}

function placeLines(place: FindingGroup, margin: string, style: Style): string[] {
  const [{ path, line, column, side, cluster }] = place;
  const address = [path, line, column].filter((part) => part !== undefined).join(":");
  const context = [cluster, side === "base" ? "in the base" : ""].filter(Boolean).join(", ");
  const lines = uniqueBy(place, (finding) => `${finding.line}:${finding.column ?? ""}`);
  return [
    `${margin}${style.gutter("-->")} ${printable(address)}${context && style.dim(` (${printable(context)})`)}`,
    ...lines.sort((a, b) => a.line - b.line).flatMap((finding) => markedLine(finding, margin, style)),
  ];
}

function markedLine(finding: Finding, margin: string, style: Style): string[] {
  const { line, column, endColumn, sourceLine, severity, field } = finding;
  const number = style.gutter(`${String(line).padStart(margin.length)} |`);
  const label = style.dim(printable(field));
  if (sourceLine === undefined) return field === "" ? [] : [`${number} ${label}`];
  const source = printableLine(sourceLine).trimEnd();
  const start = column === undefined ? source.length - source.trimStart().length : column - 1;
  const marked = source.slice(start, endColumn === undefined ? undefined : endColumn - 1);
  const marker = style.bold(style[severity]("^".repeat(Math.max(1, columnsOf(marked)))));
  const offset = " ".repeat(columnsOf(source.slice(0, start)));
  return [`${number} ${source}`, `${margin} ${style.gutter("|")} ${offset}${marker}${field && ` ${label}`}`];
}
