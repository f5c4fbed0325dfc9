import { BYTES_PER_LINE, BYTES_PER_VALUE, noteAllocation } from "../../core/heap-watch.js";
import { LIMITS, overLimit } from "../limits.js";
import type { ParsedParts } from "./parsed-parts.js";

/** Consecutive lines of a file. */
export interface DocumentText {
  readonly path: string;
  readonly firstLine: number;
  readonly lines: readonly string[];
  /** Known to hold printable ASCII alone, with no conflict marker, so no line need be searched. */
  readonly isPlain?: boolean;
  /** For a tool that does not read YAML with go-yaml 2: a map's own keys win over a `<<` that follows them. */
  readonly ownKeysWin?: boolean;
  /** What has been parsed of other versions of this file. */
  readonly parts?: ParsedParts;
  /** For a text of which little will be read: a section of this many lines may be parsed only when it is needed. */
  readonly fewestSkimmedLines?: number;
}

/** Counts values across the documents of one file. */
export class Budget {
  spent = 0;

  spend(values: number, line: number): void {
    this.spent += values;
    if (this.spent > LIMITS.values) throw overLimit("values", line);
    noteAllocation(values * BYTES_PER_VALUE);
  }

  /** A key is read as a value is, but does not count as one. */
  refundKey(): void {
    this.spent -= 1;
  }
}

/** The number of leading spaces. */
export function indentOf(line: string, from = 0): number {
  let column = from;
  while (column < line.length && line.charCodeAt(column) === 32) column += 1;
  return column;
}

export function hasContent(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}

/** Cuts at document markers, as Kubernetes' tools do before they parse. Empty documents are left out. */
export function splitDocuments(text: DocumentText): DocumentText[] {
  const { firstLine, lines, isPlain } = text;
  noteAllocation(lines.length * BYTES_PER_LINE);
  const documents: DocumentText[] = [];
  // Files joined with `cat` keep a byte order mark in front of each part.
  const all = isPlain ? lines : lines.map((line) => (line.startsWith("\ufeff") ? line.slice(1) : line));
  let start = 0;
  const finish = (end: number): void => {
    const own = all.slice(start, end);
    if (own[0] !== undefined && isMarker(own[0])) own[0] = `   ${own[0].slice(3)}`;
    if (own.some((line) => hasContent(line) && !/^%(YAML|TAG) /.test(line)))
      documents.push({ ...text, firstLine: firstLine + start, lines: own });
    if (documents.length > LIMITS.documents) throw overLimit("documents", firstLine + start);
    start = end;
  };
  all.forEach((line, row) => {
    if (isMarker(line)) finish(row);
  });
  // What follows the file's last line feed is no line.
  finish(lines.length - Number(lines.at(-1) === ""));
  return documents;
}

function isMarker(line: string): boolean {
  return line.length >= 3 && (line[0] === "-" || line[0] === ".") && /^(---|\.\.\.)(\s|$)/.test(line);
}
