import { digestOf, unknownTextsIn } from "./digest.js";
import { absent, type Field, invalid, known, type Listing, type Place, type Unknown } from "./field.js";
import type { Entry, Mapping, Node, Placeholder, Scalar, Span } from "./node.js";
import { spanOf } from "./span.js";

export type ValueType =
  "absent" | "null" | "string" | "integer" | "float" | "boolean" | "mapping" | "sequence" | "unknown";

/** A position in a document, written or not, from which formats read typed fields. It never throws. */
export class Cursor implements Place {
  private constructor(
    readonly node: Node | undefined,
    readonly parent: Cursor | undefined,
    /** The key in the parent mapping, or the index in the parent sequence. */
    readonly step: string | number,
    readonly entry: Entry | undefined,
    /** Where the node is, or else its nearest written ancestor. */
    private readonly span: Span,
  ) {}

  static root(node: Node): Cursor {
    return new Cursor(node, undefined, "", undefined, node);
  }

  get path(): string {
    return this.span.path;
  }

  get line(): number {
    return this.span.line;
  }

  get column(): number {
    return this.span.column;
  }

  get endColumn(): number | undefined {
    return this.span.endLine === this.span.line ? this.span.endColumn : undefined;
  }

  get key(): string {
    return String(this.step);
  }

  get field(): string {
    if (!this.parent) return "";
    const above = this.parent.field;
    if (typeof this.step === "number")
      return `${above}[${this.get("name").label() ?? this.label() ?? this.step}]`;
    return above === "" ? this.step : `${above}.${this.step}`;
  }

  /** `unknown` stands for whatever a template leaves open. */
  get type(): ValueType {
    const { node } = this;
    if (!node) return "absent";
    if (node.kind === "placeholder" || node.kind === "conditional") return "unknown";
    if (node.kind !== "scalar") return node.kind;
    if (node.value === null) return "null";
    if (typeof node.value === "number") return Number.isInteger(node.value) ? "integer" : "float";
    return typeof node.value === "string" ? "string" : "boolean";
  }

  /** The key itself rather than its value, for a finding about the key. */
  get keyPlace(): Place {
    return this.entry && this.parent
      ? new Cursor(this.node, this.parent, this.step, this.entry, keySpan(this.parent, this.entry))
      : this;
  }

  /** Descends by keys. Below something unknown or of the wrong type, every field is unknown. */
  get(...keys: readonly string[]): Cursor {
    let cursor = this.child(keys[0] ?? "");
    for (let index = 1; index < keys.length; index += 1) cursor = cursor.child(keys[index] ?? "");
    return keys.length === 0 ? this : cursor;
  }

  /** Known when anything but null is written here. */
  present(): Field<true> {
    const { node } = this;
    // Only the condition decides whether it is there, so an edit inside is no change to this field.
    if (node?.kind === "conditional")
      return this.unknown(node.text, node.branches.map(({ guard }) => guard).join());
    return this.unwritten() ?? known(true, this);
  }

  string(): Field<string> {
    return this.scalar(({ value }) => (typeof value === "string" ? value : undefined));
  }

  /** A scalar of any type as written, so that an unquoted `1.30` stays `1.30`. */
  text(): Field<string> {
    return this.scalar(({ text }) => text);
  }

  integer(): Field<number> {
    return this.scalar(({ value }) =>
      typeof value === "number" && Number.isInteger(value) ? value : undefined,
    );
  }

  boolean(): Field<boolean> {
    return this.scalar(({ value }) => (typeof value === "boolean" ? value : undefined));
  }

  /** A name to show or to pair by: a scalar's text, or a placeholder as written. */
  label(): string | undefined {
    const { node } = this;
    if (node?.kind === "scalar") return node.value === null || node.text === "" ? undefined : node.text;
    return node?.kind === "placeholder" || node?.kind === "conditional" ? node.text : undefined;
  }

  /** An opaque value that is equal for equal content, for rules that only ask whether anything changed. */
  content(): Field<string> {
    const { node } = this;
    if (!node || this.type === "null") return this.unwritten() ?? absent(this);
    const [open] = unknownTextsIn(node);
    return open !== undefined ? this.unknown(open, digestOf(node)) : known(digestOf(node), this);
  }

  items(): Listing<Cursor> {
    const { node } = this;
    if (node?.kind !== "sequence") return { items: [], count: this.unwritten() ?? invalid(this) };
    const items = node.items.map((item, index) => new Cursor(item, this, index, undefined, item));
    if (!node.open) return { items, count: known(items.length, this) };
    // Rules that count are skipped for an open list, so a literal item that comes or goes must show here.
    const names = items.map((item) => item.get("name").label() ?? item.label() ?? "").sort();
    return {
      items,
      count: this.unknown(node.open.text, `${node.open.token} beside ${JSON.stringify(names)}`),
    };
  }

  /** The values of a mapping, each with its `key`. Of a repeated key, only the last. */
  entries(): Listing<Cursor> {
    const { node } = this;
    if (node?.kind !== "mapping") return { items: [], count: this.unwritten() ?? invalid(this) };
    const items = effectiveEntries(node).map((entry) => this.atEntry(entry));
    if (!node.open) return { items, count: known(items.length, this) };
    const keys = JSON.stringify(items.map(({ key }) => key).sort());
    return { items, count: this.unknown(node.open.text, `${node.open.token} beside ${keys}`) };
  }

  /** Each occurrence of a key after its first. */
  repeatedEntries(): Cursor[] {
    if (this.node?.kind !== "mapping" || effectiveEntries(this.node) === this.node.entries) return [];
    const seen = new Set<string>();
    return this.node.entries
      .filter(({ key }) => seen.has(key) || !seen.add(key))
      .map((entry) => this.atEntry(entry));
  }

  private child(key: string): Cursor {
    const { node } = this;
    const entry = node?.kind === "mapping" ? entryIn(node, key) : undefined;
    if (entry) return this.atEntry(entry);
    const below = node?.kind === "mapping" ? narrowed(node.open, key) : node && descend(node, key);
    return new Cursor(below, this, key, undefined, below ?? this.span);
  }

  private atEntry(entry: Entry): Cursor {
    const { value } = entry;
    const showsKey =
      value.kind === "mapping" || value.kind === "sequence" || (value.kind === "scalar" && value.text === "");
    return new Cursor(value, this, entry.key, entry, showsKey ? keySpan(this, entry) : value);
  }

  private scalar<T>(convert: (scalar: Scalar) => T | undefined): Field<T> {
    const unwritten = this.unwritten();
    if (unwritten) return unwritten;
    const value = this.node?.kind === "scalar" ? convert(this.node) : undefined;
    return value === undefined ? invalid(this, this.label()) : known(value, this);
  }

  private unwritten(): Exclude<Field<never>, { state: "known" }> | undefined {
    const { node } = this;
    if (!node) return this.isBelowWrongType() ? invalid(this) : absent(this);
    if (node.kind === "placeholder" || node.kind === "conditional")
      return this.unknown(node.text, digestOf(node));
    return node.kind === "scalar" && node.value === null ? absent(this) : undefined;
  }

  private isBelowWrongType(): boolean {
    const { parent } = this;
    if (!parent) return false;
    if (!parent.node) return parent.isBelowWrongType();
    const { type } = parent;
    return type !== "mapping" && type !== "null" && type !== "unknown";
  }

  private unknown(text: string, token: string): Unknown {
    return { state: "unknown", cause: "template", text, token, at: this };
  }
}

function keySpan(parent: Cursor, { key, line, column }: Entry): Span {
  return {
    path: parent.node?.path ?? parent.path,
    line,
    column,
    endLine: line,
    endColumn: column + key.length,
  };
}

/** The last entry of each key. Most maps are short and repeat none, which is quickest seen without an index. */
function effectiveEntries(mapping: Mapping): readonly Entry[] {
  const { entries } = mapping;
  if (entries.length <= 16 && entries.every((entry) => entryIn(mapping, entry.key) === entry)) return entries;
  return [...new Map(entries.map((entry) => [entry.key, entry])).values()];
}

function entryIn({ entries }: Mapping, key: string): Entry | undefined {
  for (let index = entries.length - 1; index >= 0; index -= 1) {
    if (entries[index]?.key === key) return entries[index];
  }
  return undefined;
}

function narrowed(open: Placeholder | undefined, key: string): Placeholder | undefined {
  if (!open?.tokenUnder) return open;
  // Keys further down, such as `extraArgs`, are common to other components, and would only widen it again.
  return {
    ...open,
    token: open.tokenUnder(key),
    tokenUnder: key.startsWith("etcd") ? undefined : open.tokenUnder,
  };
}

function descend(node: Node, key: string): Node | undefined {
  if (node.kind === "placeholder") return narrowed(node, key);
  if (node.kind === "mapping") return entryIn(node, key)?.value ?? narrowed(node.open, key);
  if (node.kind !== "conditional") return undefined;
  // A key that no branch has is absent whichever way the condition goes.
  const branches = node.branches.flatMap(({ guard, node: branch }) => {
    const below = descend(branch, key);
    return below ? [{ guard, node: below }] : [];
  });
  const first = branches[0]?.node;
  if (!first) return undefined;
  return { kind: "conditional", text: node.text, branches, ...spanOf(first) };
}
