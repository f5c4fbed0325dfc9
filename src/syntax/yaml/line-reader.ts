import type { Entry, Mapping, Node, Scalar, Sequence, Span } from "../../core/node.js";
import { resolvePlain } from "../../core/plain-scalar.js";
import { type Collection, FEWEST_DEFERRED_VALUES, withDeferredChildren } from "./deferred.js";
import { Budget, type DocumentText, indentOf } from "./document-text.js";
import { LIMITS } from "../limits.js";

/** Thrown where the fast path gives way to the general parser. One instance serves, as a stack trace is costly. */
export const NOT_SIMPLE = new Error("not simple");

export const END = -1;
const HASH = "#".charCodeAt(0);

export type End = Pick<Span, "endLine" | "endColumn">;
export type Start = Pick<Span, "line" | "column">;

/** The fast path's place in a document, and the makers of its nodes. Its row and column count from 0. */
export class LineReader {
  column = 0;
  depth = 0;
  current = "";
  private currentRow = 0;
  private indent = 0;
  private deferredValues = 0;

  constructor(
    readonly text: DocumentText,
    readonly budget: Budget,
    private readonly fewestDeferred = FEWEST_DEFERRED_VALUES,
  ) {
    this.row = 0;
  }

  get row(): number {
    return this.currentRow;
  }

  set row(row: number) {
    this.currentRow = row;
    this.current = row < this.text.lines.length ? (this.text.lines[row] ?? "") : "";
    this.indent = indentOf(this.current);
  }

  get character(): string {
    return this.column < this.current.length ? this.current.charAt(this.column) : "";
  }

  get line(): number {
    return this.text.firstLine + this.currentRow;
  }

  get isDone(): boolean {
    return this.currentRow >= this.text.lines.length;
  }

  /** Moves past blank lines and comments, and gives the indent of what follows. */
  nextContent(): number {
    for (; !this.isDone; this.row += 1) {
      this.column = this.indent;
      if (!this.atLineEnd()) return this.column;
    }
    return END;
  }

  skipSpaces(): void {
    this.column = indentOf(this.current, this.column);
  }

  atLineEnd(): boolean {
    return this.column >= this.current.length || this.current.charCodeAt(this.column) === HASH;
  }

  atDash(): boolean {
    const { current, column } = this;
    if (column >= current.length || current[column] !== "-") return false;
    return column + 1 === current.length || current[column + 1] === " ";
  }

  /** Where a sticky pattern that matches here ends. */
  matchEnd(pattern: RegExp): number {
    pattern.lastIndex = this.column;
    return pattern.test(this.current) ? pattern.lastIndex : END;
  }

  /** The values read so far, without those that were dropped again. */
  get heldValues(): number {
    return this.budget.spent - this.deferredValues;
  }

  /** Whether the collection that has just ended, and began at this count of held values, is large. A root is always read. */
  isWorthDeferring(heldBefore: number): boolean {
    return this.depth > 0 && this.heldValues - heldBefore >= this.fewestDeferred;
  }

  /** Drops the children of the collection that has just ended. `read` must give it again from a reader at its start. */
  defer<Kind extends Collection>(node: Kind, heldBefore: number, read: (reader: LineReader) => Kind): Kind {
    const { depth, fewestDeferred } = this;
    const text = { ...this.text, parts: undefined };
    const [row, column] = [node.line - text.firstLine, node.column - 1];
    this.deferredValues += this.heldValues - heldBefore;
    return withDeferredChildren(node, () => {
      const reader = new LineReader(text, new Budget(), fewestDeferred);
      [reader.row, reader.column, reader.depth] = [row, column, depth];
      return read(reader);
    });
  }

  /** Counts the values of a section that is not parsed now, and moves to its last row. */
  skip(values: number, lastRow: number): void {
    this.budget.spend(values, this.line);
    this.deferredValues += values;
    this.row = lastRow;
  }

  /** Starts a collection, which `mapping` or `sequence` ends. */
  enter(): Start {
    this.depth += 1;
    if (this.depth >= LIMITS.depth) throw NOT_SIMPLE;
    this.budget.spend(1, this.line);
    return { line: this.line, column: this.column + 1 };
  }

  mapping(entries: readonly Entry[], flow: boolean, { line, column }: Start, end: End): Mapping {
    this.depth -= 1;
    const { path } = this.text;
    const { endLine, endColumn } = end;
    return { kind: "mapping", entries: compact(entries), flow, path, line, column, endLine, endColumn };
  }

  sequence(items: readonly Node[], flow: boolean, { line, column }: Start, end: End): Sequence {
    this.depth -= 1;
    const { path } = this.text;
    const { endLine, endColumn } = end;
    return { kind: "sequence", items: compact(items), flow, path, line, column, endLine, endColumn };
  }

  scalar(text: string, style: Scalar["style"], { line, column }: Start, { endLine, endColumn }: End): Scalar {
    this.budget.spend(1, line);
    const value = style === "plain" ? resolvePlain(text) : text;
    return { kind: "scalar", value, text, style, path: this.text.path, line, column, endLine, endColumn };
  }

  /** The scalar from here to a column of this line, moving past it. */
  take(text: string, style: Scalar["style"], end: number): Scalar {
    const { line } = this;
    const column = this.column + 1;
    this.column = end;
    this.budget.spend(1, line);
    const value = style === "plain" ? resolvePlain(text) : text;
    return {
      kind: "scalar",
      value,
      text,
      style,
      path: this.text.path,
      line,
      column,
      endLine: line,
      endColumn: end + 1,
    };
  }
}

/** A list that was grown keeps room for 17 items, which over all the short ones is a third of a tree's memory. */
function compact<T>(items: readonly T[]): T[] {
  return items.slice();
}
