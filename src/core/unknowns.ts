import { uniqueBy } from "./collections.js";
import { Cursor } from "./cursor.js";
import type { Unknown } from "./field.js";
import type { Sides } from "./format.js";
import type { Gap } from "./run-rules.js";
import { code } from "./text.js";

/** The placeholders that a change adds, edits or takes away. One that both sides have is no change. */
export function changedUnknowns({ base, head }: Sides<unknown>): Gap[] {
  if (head === undefined) return [];
  const [before, after] = [unknownsIn(base), unknownsIn(head)];
  const added = [...after].filter(([key]) => !before.has(key)).map(([, unknown]) => unknown);
  const addedFields = new Set(added.map(({ at }) => at.field));
  const dropped = [...before]
    .filter(([key, { at }]) => !after.has(key) && !addedFields.has(at.field))
    .map(([, unknown]) => unknown);
  const news = base === undefined ? "" : "and either that or something that goes with it changed, ";
  return [
    ...oncePerPlaceholder(added).map(({ at, text }) => ({
      at,
      reason: `${code(at.field)} depends on ${code(text)}, ${news}so the rules that need it were skipped.`,
    })),
    ...oncePerPlaceholder(dropped).map(({ at, text }) => ({
      at,
      reason: `${code(at.field)} depended on ${code(text)} before this change, so the old and new value could not be compared.`,
    })),
  ];
}

/** Every field below a placeholder is unknown through it, and naming one of them is enough. */
function oncePerPlaceholder(unknowns: readonly Unknown[]): Unknown[] {
  const outermostFirst = unknowns.toSorted((one, other) => one.at.field.length - other.at.field.length);
  return uniqueBy(outermostFirst, ({ at, text }) => `${at.path}\0${at.line}\0${text}`);
}

/** The fields of a spec that a template leaves open, by field and token. */
export function unknownsIn(spec: unknown): Map<string, Unknown> {
  const found = new Map<string, Unknown>();
  const seen = new Set<object>();
  const visit = (value: unknown): void => {
    if (typeof value !== "object" || value === null || value instanceof Cursor) return;
    if ("state" in value && "at" in value) {
      if (isTemplateUnknown(value)) found.set(`${value.at.field}\0${value.token}`, value);
      else if ("value" in value) visit(value.value);
    } else if (!seen.has(value)) {
      seen.add(value);
      for (const child of value instanceof Map || value instanceof Set
        ? value.values()
        : Object.values(value))
        visit(child);
    }
  };
  visit(spec);
  return found;
}

function isTemplateUnknown(field: object): field is Unknown {
  return "cause" in field && field.cause === "template";
}
