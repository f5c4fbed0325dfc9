import type { Finding, Report, Unchecked } from "../core/report.js";
import type { Severity } from "../core/rule.js";
import { printable } from "../core/text.js";
import { headline } from "./headline.js";
import { findingLines, gapText } from "./wording.js";

type Properties = Readonly<Record<string, string | number | undefined>>;

/** An annotation for each finding and unchecked item, as GitHub Actions reads them from a job's output. */
export function renderWorkflowCommands(report: Report): string {
  const gapLevel = report.policy.unchecked === "fail" ? "error" : "warning";
  const commands = [
    ...report.findings.map(findingCommand),
    ...report.unchecked.map((gap) => gapCommand(gap, gapLevel)),
  ];
  return `${[...commands, headline(report)].join("\n")}\n`;
}

export function renderWorkflowError(title: string, message: string): string {
  return command("error", { title }, [message]);
}

function findingCommand(finding: Finding): string {
  const { rule, severity, path, line, column, endColumn, side } = finding;
  // A line of the base would mark the wrong line of the head. GitHub's last column is inclusive.
  const lastColumn = column && endColumn && Math.max(column, endColumn - 1);
  const position = side === "base" ? {} : { line, col: column, endColumn: lastColumn };
  return command(severity, { file: path, ...position, title: rule }, findingLines(finding));
}

function gapCommand(gap: Unchecked, level: Severity): string {
  return command(level, { file: gap.path, line: gap.line, title: "Not checked" }, [gapText(gap)]);
}

function command(level: Severity, properties: Properties, lines: readonly string[]): string {
  const written = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${printable(escaped(String(value), /[%\r\n:,]/g))}`],
  );
  return `::${level} ${written.join(",")}::${escaped(lines.map(printable).join("\n"), /[%\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
