import { type Cursor, effectiveEntries, typeOf, type ValueType } from "./cursor.js";
import { removeField, renameKey, setValue } from "./edit.js";
import type { Node } from "./node.js";
import type { Problem } from "./rule.js";
import { code, nearestName } from "./text.js";

type ScalarShape = "string" | "integer" | "number" | "boolean" | "string-or-number" | "any";

/** The types that a part of a document must have. Null and placeholders fit every shape. */
export type Shape =
  | ScalarShape
  | { readonly listOf: Shape }
  | { readonly mapOf: Shape }
  /** With `partial`, keys that are not listed are allowed. */
  | { readonly fields: Readonly<Record<string, Shape>>; readonly partial?: boolean };

/** Ready to report, under whichever rules a format has for them. */
export interface ShapeProblems {
  readonly wrongTypes: Problem[];
  readonly unknownKeys: Problem[];
  readonly repeatedKeys: Problem[];
}

const FITS: Record<
  Exclude<ScalarShape, "any"> | "mapping" | "sequence",
  { types: ValueType[]; name: string }
> = {
  string: { types: ["string"], name: "a string" },
  integer: { types: ["integer"], name: "a whole number" },
  number: { types: ["integer", "float"], name: "a number" },
  boolean: { types: ["boolean"], name: "true or false" },
  "string-or-number": { types: ["string", "integer", "float"], name: "a string or a number" },
  mapping: { types: ["mapping"], name: "a map" },
  sequence: { types: ["sequence"], name: "a list" },
};

const READ_AS: Partial<Record<ValueType, string>> = {
  string: "a string",
  integer: "a number",
  float: "a number",
  boolean: "a boolean",
  mapping: "a map",
  sequence: "a list",
};

export function checkShape(cursor: Cursor, shape: Shape): ShapeProblems {
  const problems = { wrongTypes: [], unknownKeys: [], repeatedKeys: [] };
  if (cursor.node && !plainlyFits(cursor.node, shape)) visit(cursor, shape, problems);
  return problems;
}

/** Nearly every spec fits, which its tree shows without a cursor for each value. False only means that we must look. */
function plainlyFits(node: Node, shape: Shape): boolean {
  if (shape === "any") return true;
  if (typeof shape === "string") return FITS[shape].types.includes(typeOf(node));
  if ("listOf" in shape)
    return node.kind === "sequence" && node.items.every((item) => plainlyFits(item, shape.listOf));
  if (node.kind !== "mapping" || effectiveEntries(node).length < node.entries.length) return false;
  return node.entries.every(({ key, value }) => {
    if ("mapOf" in shape) return plainlyFits(value, shape.mapOf);
    return Object.hasOwn(shape.fields, key) ? plainlyFits(value, shape.fields[key] ?? "any") : shape.partial;
  });
}

function visit(cursor: Cursor, shape: Shape, problems: ShapeProblems): void {
  const { type } = cursor;
  if (shape === "any" || type === "absent" || type === "null" || type === "unknown") return;
  const wanted = typeof shape === "string" ? shape : "listOf" in shape ? "sequence" : "mapping";
  if (!FITS[wanted].types.includes(type)) {
    problems.wrongTypes.push(wrongType(cursor, wanted));
    return;
  }
  if (typeof shape === "string") return;
  if ("listOf" in shape) {
    for (const item of cursor.items().items) visit(item, shape.listOf, problems);
    return;
  }
  for (const repeated of cursor.repeatedEntries()) {
    const message = `${code(repeated.key)} is written more than once in ${code(cursor.field || "the document")}.`;
    problems.repeatedKeys.push({ at: repeated.keyPlace, message, to: "repeated" });
  }
  for (const entry of cursor.entries().items) {
    if ("mapOf" in shape) visit(entry, shape.mapOf, problems);
    else if (Object.hasOwn(shape.fields, entry.key)) visit(entry, shape.fields[entry.key] ?? "any", problems);
    else if (!shape.partial) problems.unknownKeys.push(unknownKey(entry, Object.keys(shape.fields)));
  }
}

function wrongType(cursor: Cursor, wanted: keyof typeof FITS): Problem {
  const text = cursor.node?.kind === "scalar" ? cursor.node.text : undefined;
  const found = READ_AS[cursor.type] ?? cursor.type;
  const reading = text === undefined ? `it is ${found}` : `YAML reads ${code(text)} as ${found}`;
  const meant = text === undefined ? undefined : retyped(text, wanted);
  return {
    at: cursor,
    message: `${code(cursor.field)} must be ${FITS[wanted].name}, but ${reading}.`,
    to: text ?? found,
    fix: meant === undefined ? [] : setValue(cursor, meant),
  };
}

function retyped(text: string, wanted: keyof typeof FITS): string | number | boolean | undefined {
  if (wanted === "string") return text;
  if (wanted === "boolean") return text === "true" || text === "false" ? text === "true" : undefined;
  return (wanted === "integer" || wanted === "number") && /^-?[1-9]\d{0,14}$|^0$/.test(text)
    ? Number(text)
    : undefined;
}

function unknownKey(entry: Cursor, keys: readonly string[]): Problem {
  const nearest = nearestName(entry.key, keys);
  const hint = nearest ? ` The nearest known key is ${code(nearest.name)}.` : "";
  const isTaken = nearest && entry.parent?.get(nearest.name).type !== "absent";
  const fix = nearest?.close ? (isTaken ? removeField(entry) : renameKey(entry, nearest.name)) : [];
  return {
    at: entry.keyPlace,
    message: `${code(entry.key)} is not a known key here.${hint}`,
    to: "unknown",
    fix,
  };
}
