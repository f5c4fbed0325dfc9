// Rules read few of a spec's sections. A long one that is plainly valid needs no tree until something looks inside it.
import { LIMITS } from "../limits.js";
import { indentOf } from "./document-text.js";
import { PLAIN_KEY, WORD } from "./words.js";

/** A shorter section is parsed sooner than it is checked and put off. */
export const FEWEST_SKIMMED_LINES = 40;

const QUOTED = String.raw`"[ !#-[\]-~]*"`;
const OTHER_LINE = new RegExp(`^(?! *(?:#.*|- ${WORD}|(?:- )?${PLAIN_KEY}(?: ${WORD}| ${QUOTED})?)?$)`, "m");

/** A map or a list in block style, which has been checked but not parsed. */
export interface Section {
  readonly written: string;
  /** The row of its last value. */
  readonly lastRow: number;
  /** The scalars, maps and lists in it, itself included. */
  readonly values: number;
}

/**
 * The collection that starts a row, if it is long, each of its values is a word or a quoted string that ends its line,
 * and its indents are sound. The lines must be printable ASCII.
 */
export function skimSection(
  lines: readonly string[],
  row: number,
  depth: number,
  fewestLines: number,
): Section | undefined {
  const lastRow = lastRowOf(lines, row);
  if (lastRow - row + 1 < fewestLines) return undefined;
  const own = lines.slice(row, lastRow + 1);
  const written = own.join("\n");
  const values = OTHER_LINE.test(written) ? undefined : countValues(own, depth);
  return values === undefined ? undefined : { written, lastRow, values };
}

/** A line's indent, doubled, and one more for an item, since a list may stand at the indent of its own key. */
function levelOf(line: string): number | undefined {
  const indent = indentOf(line);
  if (indent === line.length || line[indent] === "#") return undefined;
  return 2 * indent + Number(line[indent] === "-");
}

const isList = (level: number): boolean => level % 2 === 1;

function lastRowOf(lines: readonly string[], row: number): number {
  const first = levelOf(lines[row] ?? "") ?? 0;
  let last = row;
  for (let next = row + 1; next < lines.length; next += 1) {
    const level = levelOf(lines[next] ?? "");
    if (level === undefined) continue;
    if (level < first) break;
    last = next;
  }
  return last;
}

/** Undefined unless each line goes on with a collection that is open, or opens one under the key above it. */
function countValues(lines: readonly string[], depth: number): number | undefined {
  const open: number[] = [];
  let values = 0;
  let isUnderKey = true;
  for (const line of lines) {
    const level = levelOf(line);
    if (level === undefined) continue;
    if (isUnderKey) {
      if (level <= (open.at(-1) ?? -1)) return undefined;
      open.push(level);
      values += 1;
    } else {
      while ((open.at(-1) ?? 0) > level) open.pop();
      if (open.at(-1) !== level) return undefined;
    }
    isUnderKey = line.endsWith(":");
    // An item that starts with a key is a map, two columns to the right of its dash.
    if (isList(level) && (isUnderKey || line.includes(": "))) {
      open.push(level + 3);
      values += 1;
    }
    if (!isUnderKey) values += 1;
    if (depth + open.length >= LIMITS.depth) return undefined;
  }
  return isUnderKey ? undefined : values;
}
