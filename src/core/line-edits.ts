import { groupBy, uniqueBy } from "./collections.js";
import type { TextEdit } from "./edit.js";
import type { LineEdit } from "./report.js";

/** The same edits as replacements of whole lines; undefined if they overlap or do not fit the text. */
export function toLineEdits(
  edits: readonly TextEdit[],
  linesOf: (path: string) => readonly string[] | undefined,
): LineEdit[] | undefined {
  const distinct = uniqueBy(edits, (edit) =>
    JSON.stringify([edit.path, edit.line, edit.column, edit.endLine, edit.endColumn, edit.text]),
  );
  const result: LineEdit[] = [];
  for (const [path, ofFile] of groupBy(distinct, (edit) => edit.path)) {
    const lines = linesOf(path);
    for (const touching of runsOf(ofFile)) {
      const edit = lines && applied(path, lines, touching);
      if (!edit) return undefined;
      result.push(edit);
    }
  }
  return result;
}

export function applyLineEdits(lines: readonly string[], edits: readonly LineEdit[]): string[] {
  return edits
    .toSorted((one, other) => other.line - one.line)
    .reduce(
      (edited, { line, before, after }) => edited.toSpliced(line - 1, before.length, ...after),
      [...lines],
    );
}

/** An edit that ends at the start of a line does not touch that line. */
function lastLineOf({ line, endLine, endColumn }: TextEdit): number {
  return endColumn === 1 && endLine > line ? endLine - 1 : endLine;
}

/** Edits in order, with those that share a line together. */
function runsOf(edits: readonly TextEdit[]): TextEdit[][] {
  const runs: TextEdit[][] = [];
  let reach = 0;
  for (const edit of edits.toSorted((one, other) => one.line - other.line || one.column - other.column)) {
    if (edit.line > reach) runs.push([]);
    runs.at(-1)?.push(edit);
    reach = Math.max(reach, lastLineOf(edit));
  }
  return runs;
}

function applied(path: string, lines: readonly string[], edits: readonly TextEdit[]): LineEdit | undefined {
  const line = edits[0]?.line ?? 0;
  const last = Math.max(...edits.map(lastLineOf));
  if (line < 1 || last > lines.length) return undefined;
  const before = lines.slice(line - 1, last);
  const offsetOf = (row: number, column: number): number =>
    before.slice(0, row - line).reduce((sum, each) => sum + each.length + 1, 0) +
    Math.min(column - 1, before[row - line]?.length ?? 0);
  const old = `${before.join("\n")}\n`;
  let [text, from] = ["", 0];
  for (const edit of edits) {
    const quote = edit.isKey && /["']/.test(old.charAt(offsetOf(edit.line, edit.column))) ? 1 : 0;
    const start = offsetOf(edit.line, edit.column + quote);
    if (start < from) return undefined;
    text += old.slice(from, start) + edit.text;
    from = offsetOf(edit.endLine, edit.endColumn + quote);
  }
  return { path, line, before, after: (text + old.slice(from)).split("\n").slice(0, -1) };
}
