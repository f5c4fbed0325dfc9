import { digestOf, unknownsIn } from "./digest.js";
import {
  absent,
  dependingOn,
  type Field,
  invalid,
  known,
  type Listing,
  type Place,
  type SideName,
  type Unknown,
} from "./field.js";
import type {
  Conditional,
  Entry,
  Input,
  Mapping,
  Node,
  Origin,
  Placeholder,
  ScalarValue,
  Span,
} from "./node.js";
import { spanOf } from "./span.js";

export type ValueType =
  "absent" | "null" | "string" | "integer" | "float" | "boolean" | "mapping" | "sequence" | "unknown";

/** What holds for every value of one document. */
export interface Provenance {
  readonly side: SideName;
  /** The lines that bring the whole document in, such as a link to its file. */
  readonly via?: readonly Span[];
}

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
    readonly provenance: Provenance,
  ) {}

  static root(node: Node, provenance: Provenance = { side: "head" }): Cursor {
    return new Cursor(node, undefined, "", undefined, node, provenance);
  }

  get side(): SideName {
    return this.provenance.side;
  }

  /** An alias, a values file or a patch puts a value away from its key, so each such key decides it too. */
  get via(): readonly Span[] {
    const { node, entry, parent } = this;
    const isAway = node && entry && (node.path !== entry.path || node.line < entry.line);
    // If a later layer removes the key, the lines that bring in that layer decide it too.
    const own = (node ?? this.removal)?.via;
    const above = parent ? parent.via : (this.provenance.via ?? []);
    if (!own && !isAway && !entry?.via) return above;
    return [...(own ?? []), ...(isAway ? [keySpan(entry)] : []), ...(entry?.via ?? []), ...above];
  }

  get override(): Placeholder | undefined {
    return this.node?.kind === "scalar" ? this.node.override : undefined;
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
    return typeOf(this.node);
  }

  /** The key itself rather than its value, for a finding about the key. */
  get keyPlace(): Place {
    return this.entry && this.parent
      ? new Cursor(this.node, this.parent, this.step, this.entry, keySpan(this.entry), this.provenance)
      : this;
  }

  /** Descends by keys. Below something unknown or of the wrong type, every field is unknown. */
  get(...keys: readonly string[]): Cursor {
    if (keys.length === 0) return this;
    let cursor = this.child(keys[0] ?? "");
    for (let index = 1; index < keys.length; index += 1) cursor = cursor.child(keys[index] ?? "");
    return cursor;
  }

  /** Known when anything but null is written here. */
  present(): Field<true> {
    const { node } = this;
    // Only the condition decides whether it is there, so an edit inside is no change to this field.
    if (node?.kind === "conditional")
      return this.unknown(node, node.branches.map(({ guard }) => guard).join());
    return this.unwritten() ?? known(true, this);
  }

  string(): Field<string> {
    const value = this.scalarValue;
    return typeof value === "string" ? known(value, this) : this.otherwise();
  }

  /** A scalar of any type as written, so that an unquoted `1.30` stays `1.30`. */
  text(): Field<string> {
    const { node } = this;
    return node?.kind === "scalar" && node.value !== null ? known(node.text, this) : this.otherwise();
  }

  integer(): Field<number> {
    const value = this.scalarValue;
    return typeof value === "number" && Number.isInteger(value) ? known(value, this) : this.otherwise();
  }

  boolean(): Field<boolean> {
    const value = this.scalarValue;
    return typeof value === "boolean" ? known(value, this) : this.otherwise();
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
    const [open] = unknownsIn(node);
    return open ? this.unknown(open, digestOf(node)) : known(digestOf(node), this);
  }

  items(): Listing<Cursor> {
    const { node } = this;
    if (node?.kind !== "sequence") return { items: [], count: this.unwritten() ?? invalid(this) };
    const items = node.items.map(
      (item, index) => new Cursor(item, this, index, undefined, item, this.provenance),
    );
    if (!node.open) return { items, count: known(items.length, this) };
    // Rules that count are skipped for an open list, so adding or removing a literal item must change the token.
    const names = items.map((item) => item.get("name").label() ?? item.label() ?? "").sort();
    return { items, count: dependingOn(this.unknown(node.open, node.open.token), JSON.stringify(names)) };
  }

  /** The values of a mapping, each with its `key`. Of a repeated key, only the last. */
  entries(): Listing<Cursor> {
    const { node } = this;
    if (node?.kind !== "mapping") return { items: [], count: this.unwritten() ?? invalid(this) };
    const items = effectiveEntries(node).map((entry) => this.atEntry(entry));
    return { items, count: node.open ? this.unknown(node.open, node.open.token) : known(items.length, this) };
  }

  /** Each occurrence of a key after its first. */
  repeatedEntries(): Cursor[] {
    if (this.node?.kind !== "mapping" || effectiveEntries(this.node) === this.node.entries) return [];
    const seen = new Set<string>();
    return this.node.entries
      .filter(({ key }) => seen.has(key) || !seen.add(key))
      .map((entry) => this.atEntry(entry));
  }

  private get removal(): Origin | undefined {
    const above = this.parent?.node;
    return above?.kind === "mapping" ? above.removed?.get(this.key) : undefined;
  }

  private child(key: string): Cursor {
    const { node } = this;
    if (node?.kind !== "mapping") {
      const below = node && descend(node, key);
      return new Cursor(below, this, key, undefined, below ?? this.span, this.provenance);
    }
    const entry = entryIn(node, key);
    if (entry) return this.atEntry(entry);
    const below = narrowed(node.open, key);
    const removal = node.removed?.get(key);
    const value = removal ? undefined : below;
    return new Cursor(value, this, key, undefined, removal ?? below ?? this.span, this.provenance);
  }

  private atEntry(entry: Entry): Cursor {
    const { value } = entry;
    const showsKey =
      value.kind === "mapping" || value.kind === "sequence" || (value.kind === "scalar" && value.text === "");
    return new Cursor(value, this, entry.key, entry, showsKey ? keySpan(entry) : value, this.provenance);
  }

  private get scalarValue(): ScalarValue | undefined {
    return this.node?.kind === "scalar" ? this.node.value : undefined;
  }

  /** The field where there is no value of the wanted type. */
  private otherwise(): Exclude<Field<never>, { state: "known" }> {
    return this.unwritten() ?? invalid(this, this.label());
  }

  private unwritten(): Exclude<Field<never>, { state: "known" }> | undefined {
    const { node } = this;
    if (!node) return this.isBelowWrongType() ? invalid(this) : absent(this);
    if (node.kind === "placeholder" || node.kind === "conditional") return this.unknown(node, digestOf(node));
    return node.kind === "scalar" && node.value === null ? absent(this) : undefined;
  }

  private isBelowWrongType(): boolean {
    const { parent } = this;
    if (!parent) return false;
    if (!parent.node) return parent.isBelowWrongType();
    const { type } = parent;
    return type !== "mapping" && type !== "null" && type !== "unknown";
  }

  private unknown(source: Placeholder | Conditional, token: string): Unknown {
    return unknownFrom(source, token, this);
  }
}

export function unknownFrom(source: Placeholder | Conditional, token: string, at: Place): Unknown {
  const inputs = (): Input[] => [...unknownsIn(source)].flatMap((each) => each.inputs?.() ?? []);
  const { text, advice } = source;
  return { state: "unknown", cause: "template", text, token, at, inputs, advice };
}

export function typeOf(node: Node | undefined): ValueType {
  if (!node) return "absent";
  if (node.kind === "placeholder" || node.kind === "conditional") return "unknown";
  if (node.kind !== "scalar") return node.kind;
  if (node.value === null) return "null";
  if (typeof node.value === "number") return Number.isInteger(node.value) ? "integer" : "float";
  return typeof node.value === "string" ? "string" : "boolean";
}

export function keySpan({ key, path, line, column }: Entry): Span {
  return { path, line, column, endLine: line, endColumn: column + key.length };
}

/** The last entry of each key. Most maps are short and repeat none, which is quickest seen without an index. */
export function effectiveEntries(mapping: Mapping): readonly Entry[] {
  const { entries } = mapping;
  if (entries.length <= 16 && entries.every((entry) => entryIn(mapping, entry.key) === entry)) return entries;
  return [...new Map(entries.map((entry) => [entry.key, entry])).values()];
}

function entryIn({ entries }: Mapping, key: string): Entry | undefined {
  for (let index = entries.length - 1; index >= 0; index -= 1) {
    const entry = entries[index];
    // Keys are slices of their file, which are slow to compare.
    if (entry?.key.length === key.length && entry.key === key) return entry;
  }
  return undefined;
}

function narrowed(open: Placeholder | undefined, key: string): Placeholder | undefined {
  return open?.under?.(key) ?? open;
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
  return { ...node, branches, ...spanOf(first) };
}
