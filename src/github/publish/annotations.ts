import type { Finding, Report, Unchecked } from "../../core/report.js";
import { printable } from "../../core/text.js";
import { cutToBytes } from "../../report/budget.js";

export interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
  readonly start_column?: number;
  readonly end_column?: number;
  readonly annotation_level: "failure" | "warning" | "notice";
  readonly title: string;
  readonly message: string;
}

const MOST_MESSAGE_BYTES = 8000;

/** Worst first. A finding in the base has no line in the head, so it gets none. */
export function annotationsOf({ findings, unchecked, blocking }: Report): Annotation[] {
  const inHead = findings.filter((finding) => finding.side !== "base");
  return [
    ...inHead.filter(({ override }) => !override).map((finding) => ofFinding(finding, blocking)),
    ...unchecked.flatMap(ofGap),
    ...inHead.filter(({ override }) => override).map((finding) => ofFinding(finding, blocking)),
  ];
}

function ofFinding(finding: Finding, blocking: boolean): Annotation {
  const { path, line, column, endColumn, rule, severity, message, remedy, override } = finding;
  const level = severity === "error" ? (blocking ? "failure" : "warning") : severity;
  const hasColumns = column !== undefined && endColumn !== undefined && endColumn > column;
  return {
    path,
    start_line: line,
    end_line: line,
    ...(hasColumns && { start_column: column, end_column: endColumn - 1 }),
    annotation_level: override ? "notice" : level,
    title: override ? `${rule} (overridden)` : rule,
    message: messageOf(message, remedy),
  };
}

function ofGap({ path, line, reason, override }: Unchecked): Annotation[] {
  if (line === undefined) return [];
  const level = override ? "notice" : "warning";
  const place = { path, start_line: line, end_line: line };
  return [{ ...place, annotation_level: level, title: "Not checked", message: messageOf(reason) }];
}

function messageOf(...paragraphs: readonly string[]): string {
  return cutToBytes(paragraphs.map(printable).join("\n\n"), MOST_MESSAGE_BYTES);
}
