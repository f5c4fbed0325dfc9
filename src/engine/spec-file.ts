import { cached } from "../core/collections.js";
import { Cursor } from "../core/cursor.js";
import { digestOf } from "../core/digest.js";
import type { Document, DocumentSettings } from "../core/document.js";
import type { Node, Placeholder } from "../core/node.js";
import { code } from "../core/text.js";
import type { DocumentText } from "../yaml/document-text.js";
import { parseFile, wholeFile } from "../yaml/parse-file.js";
import { attempt, ReadError } from "../yaml/read-error.js";
import { mayHoldTags } from "../yaml/template/scan.js";
import type { Values } from "../yaml/template/values.js";
import { carriedBy, groupOf, listedIn, recognise, type Recognised } from "./recognise.js";
import { mayBeSpec, plainlyIsSpec } from "./sniff.js";

export type SpecDocument = Document & Recognised;

/** A part of a file that cannot be read. */
export interface Fault {
  readonly error: ReadError;
  /** Equal on two sides only if that part and its values are. */
  readonly source: string;
}

export function faultsOnlyIn(own: readonly Fault[], other: readonly Fault[]): Fault[] {
  const sources = new Set(other.map(({ source }) => source));
  return own.filter(({ source }) => !sources.has(source));
}

/** An object that no format reads, kept in case it is a spec with a slip in its `kind` or `apiVersion`. */
export interface Stranger {
  readonly root: Cursor;
  readonly kind?: string;
  readonly group?: string;
}

export interface SpecFile {
  readonly documents: SpecDocument[];
  readonly faults: Fault[];
  readonly strangers: Stranger[];
}

/** One way to fill a template. */
export interface Variant {
  readonly name: string;
  readonly values: Values;
  /** Equal on two sides only if the files that the values come from are. */
  readonly source: string;
  readonly settings: DocumentSettings;
}

export function readSpecFile(path: string, text: string, variants: readonly Variant[]): SpecFile {
  const file: SpecFile = { documents: [], faults: [], strangers: [] };
  for (const variant of variants)
    readText(wholeFile(path, text), { path, variant, file, objectsByKind: new Map() });
  return file;
}

interface Reading {
  readonly path: string;
  readonly variant: Variant;
  readonly file: SpecFile;
  readonly objectsByKind: Map<string | undefined, Cursor[]>;
  readonly condition?: Placeholder;
  /** For text that has no lines of its own, such as a quoted string: where all of it is said to be. */
  readonly pinnedTo?: Node;
  readonly isCarried?: boolean;
}

function readText(text: DocumentText, reading: Reading): void {
  const { variant, file, pinnedTo } = reading;
  const fault = (error: ReadError, part: DocumentText): void => {
    const placed = pinnedTo ? new ReadError(error.kind, pinnedTo.line, error.message) : error;
    file.faults.push({ error: placed, source: sourceOf(part, variant) });
  };
  const parsed = attempt(() => parseFile(text, variant.values));
  if (parsed instanceof ReadError) {
    fault(parsed, text);
    return;
  }
  for (const { root, text: part, condition = reading.condition } of parsed) {
    if (!(root instanceof ReadError))
      readObject(pinnedTo ? movedTo(root, pinnedTo) : root, part, { ...reading, condition });
    // A neighbour that is beyond the template reader hides nothing of ours.
    else if (root.kind !== "template" || mayBeSpec(part.lines.join("\n"))) fault(root, part);
  }
}

function readObject(node: Node, part: DocumentText, reading: Reading, isListed = false): void {
  const { path, variant, file, condition } = reading;
  const root = Cursor.root(node);
  const kind = root.get("kind").label();
  cached(reading.objectsByKind, kind, () => []).push(root);
  const recognised = recognise(root);
  if (recognised) {
    file.documents.push({
      format: recognised.format,
      definition: recognised.definition,
      version: recognised.version,
      path,
      root,
      kind: recognised.definition.kind,
      variant: variant.name,
      settings: variant.settings,
      condition,
      standalone: !isListed && !reading.isCarried && !condition,
      neighbours: (kinds) => kinds.flatMap((each) => reading.objectsByKind.get(each) ?? []),
      get source() {
        return isListed ? digestOf(node) : sourceOf(part, variant);
      },
    });
    return;
  }
  const list = listedIn(root);
  if (list) {
    readList(list, part, reading);
    return;
  }
  const carried = reading.isCarried ? [] : carriedBy(root);
  for (const holder of carried) readCarried(holder, part, reading);
  if (carried.length > 0) return;
  const hidden = hiddenBy(root, part);
  if (hidden)
    file.faults.push({ error: new ReadError("template", root.line, hidden), source: digestOf(node) });
  else
    file.strangers.push({
      root,
      kind: root.type === "mapping" ? kind : undefined,
      group: groupOf(root.get("apiVersion")),
    });
}

/** Why an object that is not recognised may hold a spec, or a part of a cluster, all the same. */
function hiddenBy(root: Cursor, part: DocumentText): string | undefined {
  if (root.type === "unknown") {
    const name = root.label() ?? "";
    return /master|control.?plane|etcd|instance.?group|\bigs?\b/i.test(name.replaceAll("_", " "))
      ? `${code(name)} makes a whole document`
      : undefined;
  }
  return root.get("kind").type === "unknown" && plainlyIsSpec(part.lines.join("\n"))
    ? "its kind depends on a condition"
    : undefined;
}

function readList(list: Cursor, part: DocumentText, reading: Reading): void {
  const { items, count } = list.items();
  for (const { node } of items) if (node) readObject(node, part, reading, true);
  if (count.state === "unknown" && count.cause === "template" && plainlyIsSpec(part.lines.join("\n"))) {
    reading.file.faults.push({
      error: new ReadError("template", list.line, "a template makes the list's items"),
      source: count.token,
    });
  }
}

function readCarried(holder: Cursor, part: DocumentText, reading: Reading): void {
  const { node } = holder;
  if (!node || (node.kind !== "scalar" && node.kind !== "placeholder" && node.kind !== "conditional")) return;
  const header = node.line - part.firstLine;
  if (node.path === part.path && part.lines[header]?.[node.column - 1] === "|") {
    // The lines as written are an indented document, so every position comes out true.
    const lines = part.lines.slice(header + 1, node.endLine - part.firstLine + 1);
    readText({ path: part.path, firstLine: node.line + 1, lines }, { ...reading, isCarried: true });
  } else if (node.kind !== "conditional") {
    readText(wholeFile(part.path, node.text), { ...reading, isCarried: true, pinnedTo: node });
  }
}

function movedTo(node: Node, to: Node): Node {
  const span = { line: to.line, column: to.column, endLine: to.endLine, endColumn: to.endColumn };
  const move = (child: Node): Node => movedTo(child, to);
  if (node.kind === "scalar") return { ...node, ...span, style: "computed" };
  if (node.kind === "sequence") return { ...node, ...span, flow: true, items: node.items.map(move) };
  if (node.kind !== "mapping") return { ...node, ...span };
  const entries = node.entries.map(({ key, value }) => ({
    key,
    line: to.line,
    column: to.column,
    value: move(value),
  }));
  return { ...node, ...span, flow: true, entries };
}

function sourceOf({ lines, isPlain }: DocumentText, variant: Variant): string {
  const text = lines.join("\n").trim();
  return !isPlain && mayHoldTags(text) ? `${text}\0${variant.source}` : text;
}
