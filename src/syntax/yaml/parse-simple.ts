import type { Entry, Mapping, Node, Scalar, Sequence } from "../../core/node.js";
import { LIMITS } from "../limits.js";
import { type Collection, withDeferredChildren } from "./deferred.js";
import { Budget, type DocumentText, indentOf } from "./document-text.js";
import { END, type End, LineReader, NOT_SIMPLE } from "./line-reader.js";
import { type Merge, withMerges } from "./merge-keys.js";
import { flowValue } from "./parse-flow.js";
import { type Anchors, parseGeneral } from "./parse-general.js";
import type { ParsedPart } from "./parsed-parts.js";
import { skimSection } from "./skim.js";
import { PLAIN_KEY, WORD, wordIn } from "./words.js";
import { attempt, ReadError } from "../../core/read-error.js";

const UNUSUAL = /^(---|\.\.\.)|[^ -~\u00a1-\u167f\u2030-\u2fff\u3001-\ufefe\uff00-\ufffd]/;
const KEY = /(?:[\w./$\ue000][\w./$\-\ue000\ue001]{0,500}|"[^"\\]{0,500}"|'[^']{0,500}'):(?= |$)/y;
const ONE_WORD = new RegExp(`${WORD}$`, "y");
const KEY_AND_WORD = new RegExp(`${PLAIN_KEY} ${WORD}$`, "y");
const DASH_AND_WORD = new RegExp(`- ${WORD}$`, "y");
const PLAIN_START = /[^-?:,[\]{}#&*!|>'"%@`]|-[^ ]/y;
const FLOW_STARTS = new Set("[{\"'");
/** Thrown where the general parser must read the whole document, and not only one part of it. */
const GIVE_UP = new Error("needs the general parser");
const MOST_SHARED_LINES = 10_000;
/** That of a value under `spec`. With one depth alone, no line is skimmed twice. */
const SECTION_DEPTH = 2;

/**
 * The fast path. It reads the everyday subset of YAML and JSON line by line, and hands each entry or item
 * with anything else in it to the general parser. So the tree is the general parser's, at a fraction of its
 * time and memory. It reports no errors: where a text may be invalid, it gives undefined.
 */
export function parseSimple(text: DocumentText, budget: Budget, fewestDeferred?: number): Node | undefined {
  const { spent } = budget;
  try {
    // Parts that are kept for the file's other version would hold on to all that is deferred.
    const own = text.lines.length > MOST_SHARED_LINES ? { ...text, parts: undefined } : text;
    return new BlockParser(new LineReader(own, budget, fewestDeferred)).document();
  } catch (error) {
    if (error !== NOT_SIMPLE && error !== GIVE_UP) throw error;
    budget.spent = spent;
    return undefined;
  }
}

/** It holds on to the section's text alone, and not to the lines of the file. */
function parserOfSection(path: string, firstLine: number, written: string): () => Collection {
  return () => {
    const text = { path, firstLine, lines: written.split("\n"), isPlain: true };
    return new BlockParser(new LineReader(text, new Budget())).document() as Collection;
  };
}

function holdsOneWrittenKey({ entries: [first, second], line, column }: Mapping): boolean {
  return first?.line === line && first.column === column && first.key !== "" && !second;
}

/** Whether an entry or an item at this indent certainly ends before a row. */
function endsBefore(lines: readonly string[], row: number, indent: number): boolean {
  if (row >= lines.length) return true;
  const line = lines[row] ?? "";
  const column = indentOf(line);
  return column <= indent && column < line.length && line[column] !== "#";
}

class BlockParser {
  private readonly anchors: Anchors = new Map();
  /** The rows before this one hold no character that the fast path might misread, or were handed over. */
  private screened: number;
  private lastHandedOver = -1;
  /** Where the entry or item that was read last ends. */
  private end: End = { endLine: 0, endColumn: 0 };

  constructor(private readonly reader: LineReader) {
    this.screened = reader.row;
  }

  document(): Node {
    const { reader } = this;
    if (reader.nextContent() === END) throw NOT_SIMPLE;
    this.screen();
    const isBracketed = "[{".includes(reader.character);
    const node = this.block(END);
    if (reader.nextContent() !== END) throw NOT_SIMPLE;
    this.screen(isBracketed);
    return node;
  }

  private screen(mayIndentWithTabs = false): void {
    const { row, text } = this.reader;
    if (text.isPlain) this.screened = row;
    for (; this.screened < row; this.screened += 1) {
      const line = text.lines[this.screened] ?? "";
      if (UNUSUAL.test(mayIndentWithTabs ? line.replace(/^[ \t]+/, " ") : line)) throw NOT_SIMPLE;
    }
  }

  private block(parentIndent: number): Node {
    const { reader } = this;
    return reader.atDash() || reader.matchEnd(KEY) !== END ? this.collection() : this.inline(parentIndent);
  }

  private collection(): Collection {
    const { reader } = this;
    const { row, heldValues } = reader;
    const skimmed = reader.depth === SECTION_DEPTH ? this.skimmed() : undefined;
    if (skimmed) return skimmed;
    const node = reader.atDash() ? this.sequence() : this.mapping();
    // An alias could not be resolved if the collection were parsed again by itself.
    if (!reader.isWorthDeferring(heldValues) || (this.anchors.size > 0 && this.lastHandedOver >= row))
      return node;
    return reader.defer(node, heldValues, BlockParser.readAgain);
  }

  /** The collection that starts this line, with its children put off, if it can be checked without parsing it. */
  private skimmed(): Collection | undefined {
    const { reader } = this;
    const { row, line, column, depth } = reader;
    const { path, lines, isPlain, fewestSkimmedLines } = reader.text;
    if (!isPlain || fewestSkimmedLines === undefined || column !== indentOf(reader.current)) return undefined;
    const section = skimSection(lines, row, depth, fewestSkimmedLines);
    // The parser names the line on which a limit is passed.
    if (!section || reader.budget.spent + section.values > LIMITS.values) return undefined;
    const { written, lastRow, values } = section;
    const kind = reader.atDash() ? "sequence" : "mapping";
    reader.skip(values, lastRow);
    const span = {
      path,
      line,
      column: column + 1,
      endLine: reader.line,
      endColumn: reader.current.length + 1,
    };
    this.screened = reader.row += 1;
    return withDeferredChildren({ kind, flow: false, ...span }, parserOfSection(path, line, written));
  }

  private static readonly readAgain = (reader: LineReader): Collection => {
    const parser = new BlockParser(reader);
    return reader.atDash() ? parser.sequence() : parser.mapping();
  };

  private mapping(): Mapping {
    const { reader } = this;
    const indent = reader.column;
    const start = reader.enter();
    const own: Entry[] = [];
    const merges: Merge[] = [];
    do {
      const short = this.shortEntry(indent);
      if (short) {
        own.push(short);
        continue;
      }
      const isMergeKey = reader.current.startsWith("<<: ", indent);
      const part = this.part(indent, "entry");
      if ("key" in part) own.push(part);
      else if (part.kind !== "mapping") throw GIVE_UP;
      else if (isMergeKey) merges.push({ after: own.length, entries: part.entries });
      else if (holdsOneWrittenKey(part)) own.push(...part.entries);
      else throw GIVE_UP;
    } while (reader.nextContent() === indent);
    return reader.mapping(withMerges(own, merges, reader.text), false, start, this.end);
  }

  private sequence(): Sequence {
    const { reader } = this;
    const indent = reader.column;
    const start = reader.enter();
    const items: Node[] = [];
    do {
      const short = this.shortItem(indent);
      if (short) {
        items.push(short);
        continue;
      }
      const part = this.part(indent, "item");
      if ("key" in part) items.push(part.value);
      else if (part.kind === "sequence" && part.items.length === 1) items.push(...part.items);
      else throw GIVE_UP;
    } while (reader.nextContent() === indent && reader.atDash());
    return reader.sequence(items, false, start, this.end);
  }

  /** Most lines of a spec are a key or a dash and one word. These read them with a fraction of the calls of `part`. */
  private shortEntry(indent: number): Entry | undefined {
    const { reader } = this;
    if (!this.isShort(KEY_AND_WORD, indent)) return undefined;
    const colon = reader.current.indexOf(":", indent);
    const key = wordIn(reader.current, indent, colon);
    const value = this.lastWord(colon + 2);
    return { key, path: value.path, line: value.line, column: indent + 1, value };
  }

  private shortItem(indent: number): Scalar | undefined {
    return this.isShort(DASH_AND_WORD, indent) ? this.lastWord(indent + 2) : undefined;
  }

  /** A text that is not plain must be screened, and a line that is indented further may continue the word. */
  private isShort(pattern: RegExp, indent: number): boolean {
    const { reader } = this;
    const { text, row } = reader;
    return (
      text.isPlain === true && reader.matchEnd(pattern) !== END && endsBefore(text.lines, row + 1, indent)
    );
  }

  private lastWord(start: number): Scalar {
    const { reader } = this;
    const { current } = reader;
    reader.column = start;
    const word = reader.take(wordIn(current, start, current.length), "plain", current.length);
    this.screened = reader.row += 1;
    return (this.end = word);
  }

  /** One entry or item. From the general parser it comes as a collection that holds it. */
  private part(indent: number, of: "entry" | "item"): Entry | Node {
    const { reader } = this;
    const { row, line, depth } = reader;
    const { spent } = reader.budget;
    const { lines, parts } = reader.text;
    const known = parts?.find(lines, row, line, indent + 1, depth);
    if (known) return this.reuse(known);
    try {
      const key = of === "entry" ? this.key() : "";
      if (of === "item") reader.column = indent + 1;
      const value = (this.end = this.value(indent, of));
      const entry = { key, path: reader.text.path, line, column: indent + 1, value };
      if (reader.nextContent() > indent) throw NOT_SIMPLE;
      this.screen();
      // What the general parser read may define or use an anchor.
      if (this.lastHandedOver < row)
        parts?.keep({ entry, lines, row, nextRow: reader.row, depth, values: reader.budget.spent - spent });
      return entry;
    } catch (error) {
      if (error !== NOT_SIMPLE) throw error;
      [reader.row, reader.depth, reader.budget.spent] = [row, depth, spent];
      return (this.end = this.handOver(indent, of));
    }
  }

  private reuse({ entry, nextRow, values }: ParsedPart): Entry {
    const { reader } = this;
    this.screen();
    reader.budget.spend(values, entry.line);
    reader.row = this.screened = nextRow;
    this.end = entry.value;
    return entry;
  }

  private handOver(indent: number, of: "entry" | "item"): Node {
    const { reader } = this;
    const { row, line: firstLine, text, budget } = reader;
    // Handing over a part around one already handed over would define anchors out of order.
    if (this.screened < row || this.lastHandedOver >= row) throw GIVE_UP;
    this.lastHandedOver = row;
    const first = " ".repeat(indent) + reader.current.slice(indent);
    const belongs = (next: number): boolean =>
      next > indent || (next === indent && of === "entry" && reader.atDash());
    do reader.row += 1;
    while (belongs(reader.nextContent()));
    const lines = [first, ...text.lines.slice(row + 1, reader.row)];
    const node = attempt(() =>
      parseGeneral({ ...text, firstLine, lines }, budget, this.anchors, reader.depth - 1),
    );
    if (node instanceof ReadError) throw node.kind === "limit" ? node : GIVE_UP;
    if (node.line !== firstLine || node.column !== indent + 1 || !("flow" in node) || node.flow)
      throw GIVE_UP;
    budget.spent -= 1;
    this.screened = reader.row;
    return node;
  }

  private key(): string {
    const { reader } = this;
    const start = reader.column;
    const end = reader.matchEnd(KEY);
    if (end === END) throw NOT_SIMPLE;
    const quotes = reader.character === '"' || reader.character === "'" ? 1 : 0;
    reader.column = end;
    return wordIn(reader.current, start + quotes, end - 1 - quotes);
  }

  /** What follows a key's colon or an item's dash. */
  private value(indent: number, of: "entry" | "item"): Node {
    const { reader } = this;
    const { line } = reader;
    const column = reader.column + 1;
    reader.skipSpaces();
    if (!reader.atLineEnd()) return of === "item" ? this.block(indent) : this.inline(indent);
    reader.row += 1;
    const next = reader.nextContent();
    this.screen();
    const isList = next !== END && reader.atDash();
    if (isList && (next > indent || (next === indent && of === "entry"))) return this.collection();
    if (next <= indent)
      return reader.scalar("", "plain", { line, column }, { endLine: line, endColumn: column });
    if (reader.matchEnd(KEY) === END && !reader.current.startsWith("<<: ", next)) throw NOT_SIMPLE;
    return this.collection();
  }

  /** A value that starts here and is the last thing on its line. */
  private inline(parentIndent: number): Node {
    const { reader } = this;
    if (reader.character === "|") return this.literal(parentIndent);
    const node = FLOW_STARTS.has(reader.character) ? flowValue(reader, parentIndent) : this.plain();
    const end = reader.column;
    reader.skipSpaces();
    if (!reader.atLineEnd() || (reader.column === end && reader.character === "#")) throw NOT_SIMPLE;
    reader.row += 1;
    return node;
  }

  private plain(): Scalar {
    const { reader } = this;
    if (reader.matchEnd(ONE_WORD) !== END)
      return reader.take(reader.current.slice(reader.column), "plain", reader.current.length);
    const comment = reader.current.indexOf(" #", reader.column);
    const text = reader.current.slice(reader.column, comment < 0 ? undefined : comment).trimEnd();
    if (reader.matchEnd(PLAIN_START) === END || text.includes(": ") || text.endsWith(":")) throw NOT_SIMPLE;
    return reader.take(text, "plain", reader.column + text.length);
  }

  private literal(parentIndent: number): Scalar {
    const { reader } = this;
    const { line, column } = reader;
    const header = reader.current.slice(column);
    reader.row += 1;
    const indent = indentOf(reader.current);
    if (!/^\|-?$/.test(header) || indent <= Math.max(parentIndent, 0) || indent === reader.current.length)
      throw NOT_SIMPLE;
    const lines: string[] = [];
    for (; !reader.isDone; reader.row += 1) {
      const spaces = indentOf(reader.current);
      if (spaces > 0 && spaces === reader.current.length) throw NOT_SIMPLE;
      if (spaces < indent && reader.current !== "") break;
      lines.push(reader.current.slice(indent));
    }
    while (lines.at(-1) === "") lines.pop();
    const end = {
      endLine: line + lines.length,
      endColumn: indent + (lines.at(-1)?.trimEnd().length ?? 0) + 1,
    };
    return reader.scalar(
      lines.join("\n") + (header === "|" ? "\n" : ""),
      "block",
      { line, column: column + 1 },
      end,
    );
  }
}
