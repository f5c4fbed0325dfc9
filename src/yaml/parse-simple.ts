import type { Entry, Mapping, Node, Scalar, Sequence, Span } from "../core/node.js";
import { resolvePlain } from "../core/plain-scalar.js";
import { type Budget, type DocumentText, indentOf } from "./document-text.js";
import { LIMITS } from "./limits.js";

const UNUSUAL = /^(---|\.\.\.)|[^ -~\u00a1-\u167f\u2030-\u2fff\u3001-\ufefe\uff00-\ufffd]/;
const KEY = /(?:[\w./$\ue000][\w./$\-\ue000\ue001]{0,500}|"[^"\\]{0,500}"|'[^']{0,500}'):(?= |$)/y;
const PLAIN_START = /[^-?:,[\]{}#&*!|>'"%@`]|-[^ ]/y;
const FLOW_PLAIN = /-?[\w./$\ue000][\w./$@+=\-\ue000\ue001]*/y;
const END = -1;

class NotSimple extends Error {}
const NOT_SIMPLE = new NotSimple();

/**
 * Reads the everyday subset of YAML and JSON, many times faster than the general parser and to the same tree.
 * It judges nothing: at anything unusual, sound or not, it gives undefined.
 */
export function parseSimple(text: DocumentText, budget: Budget): Node | undefined {
  if (text.lines.some((line) => UNUSUAL.test(line))) return undefined;
  const { spent } = budget;
  try {
    return new SimpleParser(text, budget).document();
  } catch (error) {
    if (error !== NOT_SIMPLE) throw error;
    budget.spent = spent;
    return undefined;
  }
}

class SimpleParser {
  private row = 0;
  private column = 0;
  private depth = 0;

  constructor(
    private readonly text: DocumentText,
    private readonly budget: Budget,
  ) {}

  document(): Node {
    if (this.nextContent() === END) throw NOT_SIMPLE;
    const node = this.block(END);
    if (this.nextContent() !== END) throw NOT_SIMPLE;
    return node;
  }

  private get current(): string {
    return this.text.lines[this.row] ?? "";
  }

  private get line(): number {
    return this.text.firstLine + this.row;
  }

  /** Moves past blank lines and comments, and gives the indent of what follows. */
  private nextContent(): number {
    for (; this.row < this.text.lines.length; this.row += 1) {
      this.column = indentOf(this.current);
      if (!this.atLineEnd()) return this.column;
    }
    return END;
  }

  private atLineEnd(): boolean {
    return this.column >= this.current.length || this.current[this.column] === "#";
  }

  private atDash(): boolean {
    return this.current[this.column] === "-" && (this.current[this.column + 1] ?? " ") === " ";
  }

  private matchEnd(pattern: RegExp): number {
    pattern.lastIndex = this.column;
    return pattern.test(this.current) ? pattern.lastIndex : END;
  }

  private block(parentIndent: number): Node {
    if (this.atDash()) return this.sequence();
    return this.matchEnd(KEY) === END ? this.inline(parentIndent) : this.mapping();
  }

  private mapping(): Mapping {
    const { line, column: indent } = this.enter();
    const entries: Entry[] = [];
    let value: Node;
    do {
      const end = this.matchEnd(KEY);
      if (end === END) throw NOT_SIMPLE;
      const quotes = this.current[indent] === '"' || this.current[indent] === "'" ? 1 : 0;
      const [key, keyLine] = [this.current.slice(indent + quotes, end - 1 - quotes), this.line];
      this.column = end;
      value = this.value(indent, "entry");
      entries.push({ key, line: keyLine, column: indent + 1, value });
    } while (this.continuesAt(indent));
    return this.mappingOf(entries, false, line, indent, value);
  }

  private sequence(): Sequence {
    const { line, column: indent } = this.enter();
    const items: Node[] = [];
    let item: Node;
    do {
      this.column = indent + 1;
      item = this.value(indent, "item");
      items.push(item);
    } while (this.continuesAt(indent) && this.atDash());
    return this.sequenceOf(items, false, line, indent, item);
  }

  private continuesAt(indent: number): boolean {
    const next = this.nextContent();
    if (next > indent) throw NOT_SIMPLE;
    return next === indent;
  }

  /** What follows a key's colon or an item's dash. */
  private value(indent: number, of: "entry" | "item"): Node {
    const { line, column } = this;
    this.column = indentOf(this.current, column);
    if (!this.atLineEnd()) return of === "item" ? this.block(indent) : this.inline(indent);
    this.row += 1;
    const next = this.nextContent();
    const isList = next !== END && this.atDash();
    if (isList && (next > indent || (next === indent && of === "entry"))) return this.sequence();
    return next > indent ? this.mapping() : this.scalarOf("", "plain", line, column, line, column);
  }

  /** A value that starts here and is the last thing on its line. */
  private inline(parentIndent: number): Node {
    const first = this.current[this.column] ?? "";
    if (first === "|") return this.literal(parentIndent);
    const node = "[{\"'".includes(first) ? this.flowValue(parentIndent) : this.plain();
    const end = this.column;
    this.column = indentOf(this.current, end);
    if (!this.atLineEnd() || (this.column === end && end < this.current.length)) throw NOT_SIMPLE;
    this.row += 1;
    return node;
  }

  private plain(): Scalar {
    const comment = this.current.indexOf(" #", this.column);
    const text = this.current.slice(this.column, comment < 0 ? undefined : comment).trimEnd();
    if (this.matchEnd(PLAIN_START) === END || text.includes(": ") || text.endsWith(":")) throw NOT_SIMPLE;
    return this.take(text, "plain", this.column + text.length);
  }

  private quoted(): Scalar {
    const { current, column } = this;
    const quote = current[column];
    let end = column + 1;
    while (end < current.length && current[end] !== quote)
      end += quote === '"' && current[end] === "\\" ? 2 : 1;
    if (end >= current.length) throw NOT_SIMPLE;
    const inner = current.slice(column + 1, end);
    return this.take(quote === '"' && inner.includes("\\") ? unescaped(inner) : inner, "quoted", end + 1);
  }

  private literal(parentIndent: number): Scalar {
    const { line, column } = this;
    const header = this.current.slice(column);
    const first = this.text.lines[this.row + 1] ?? "";
    const indent = indentOf(first);
    if (!/^\|-?$/.test(header) || indent <= Math.max(parentIndent, 0) || indent === first.length)
      throw NOT_SIMPLE;
    const lines: string[] = [];
    for (this.row += 1; this.row < this.text.lines.length; this.row += 1) {
      const spaces = indentOf(this.current);
      if (spaces > 0 && spaces === this.current.length) throw NOT_SIMPLE;
      if (spaces < indent && this.current !== "") break;
      lines.push(this.current.slice(indent));
    }
    while (lines.at(-1) === "") lines.pop();
    const text = lines.join("\n") + (header === "|" ? "\n" : "");
    return this.scalarOf(
      text,
      "block",
      line,
      column,
      line + lines.length,
      indent + (lines.at(-1)?.trimEnd().length ?? 0),
    );
  }

  private flowValue(parentIndent: number): Node {
    const first = this.current[this.column];
    if (first === "[" || first === "{") return this.flowCollection(parentIndent, first === "[" ? "]" : "}");
    if (first === '"' || first === "'") return this.quoted();
    const end = this.matchEnd(FLOW_PLAIN);
    if (end === END) throw NOT_SIMPLE;
    return this.take(this.current.slice(this.column, end), "plain", end);
  }

  private flowCollection(parentIndent: number, closer: "]" | "}"): Node {
    const { line, column } = this.enter();
    const items: Node[] = [];
    const entries: Entry[] = [];
    this.column += 1;
    while (this.nextInFlow(parentIndent) !== closer) {
      if (items.length + entries.length > 0) this.passInFlow(",", parentIndent);
      const node = this.flowValue(parentIndent);
      if (closer === "]") items.push(node);
      else entries.push(this.flowEntry(node, parentIndent));
    }
    this.column += 1;
    const end = { endLine: this.line, endColumn: this.column + 1 };
    return closer === "]"
      ? this.sequenceOf(items, true, line, column, end)
      : this.mappingOf(entries, true, line, column, end);
  }

  private flowEntry(key: Node, parentIndent: number): Entry {
    if (key.kind !== "scalar") throw NOT_SIMPLE;
    this.budget.refundKey();
    this.passInFlow(key.style === "plain" ? ": " : ":", parentIndent);
    return { key: key.text, line: key.line, column: key.column, value: this.flowValue(parentIndent) };
  }

  private passInFlow(expected: string, parentIndent: number): void {
    if (!this.current.startsWith(expected, this.column)) throw NOT_SIMPLE;
    this.column += expected.length;
    this.nextInFlow(parentIndent);
  }

  private nextInFlow(parentIndent: number): string | undefined {
    this.column = indentOf(this.current, this.column);
    while (this.column >= this.current.length) {
      this.row += 1;
      this.column = indentOf(this.current);
      if (this.row >= this.text.lines.length || this.column <= parentIndent) throw NOT_SIMPLE;
    }
    return this.current[this.column];
  }

  private enter(): { line: number; column: number } {
    this.depth += 1;
    if (this.depth >= LIMITS.depth) throw NOT_SIMPLE;
    this.budget.spend(1, this.line);
    return { line: this.line, column: this.column };
  }

  private take(text: string, style: Scalar["style"], end: number): Scalar {
    const node = this.scalarOf(text, style, this.line, this.column, this.line, end);
    this.column = end;
    return node;
  }

  private scalarOf(
    text: string,
    style: Scalar["style"],
    line: number,
    start: number,
    endLine: number,
    end: number,
  ): Scalar {
    this.budget.spend(1, line);
    const value = style === "plain" ? resolvePlain(text) : text;
    return {
      kind: "scalar",
      value,
      text,
      style,
      path: this.text.path,
      line,
      column: start + 1,
      endLine,
      endColumn: end + 1,
    };
  }

  private mappingOf(
    entries: Entry[],
    flow: boolean,
    line: number,
    start: number,
    { endLine, endColumn }: End,
  ): Mapping {
    this.depth -= 1;
    return {
      kind: "mapping",
      entries,
      flow,
      path: this.text.path,
      line,
      column: start + 1,
      endLine,
      endColumn,
    };
  }

  private sequenceOf(
    items: Node[],
    flow: boolean,
    line: number,
    start: number,
    { endLine, endColumn }: End,
  ): Sequence {
    this.depth -= 1;
    return {
      kind: "sequence",
      items,
      flow,
      path: this.text.path,
      line,
      column: start + 1,
      endLine,
      endColumn,
    };
  }
}

type End = Pick<Span, "endLine" | "endColumn">;

function unescaped(inner: string): string {
  try {
    return JSON.parse(`"${inner}"`) as string;
  } catch {
    throw NOT_SIMPLE;
  }
}
