import type { Cursor } from "../../core/cursor.js";
import {
  dependingOn,
  type Field,
  invalid,
  mapField,
  type Place,
  unlessEmpty,
  valueOf,
} from "../../core/field.js";
import type { Named } from "./spec.js";

/** A string as Go sees it: the empty one is unset. */
export function textOf(cursor: Cursor): Field<string> {
  return unlessEmpty(cursor.string());
}

export function isInt32(value: number): boolean {
  return value >= -(2 ** 31) && value < 2 ** 31;
}

export function int32Of(cursor: Cursor): Field<number> {
  return mapField(cursor.integer(), (value) => (isInt32(value) ? value : undefined));
}

/** A name as written, the same however a placeholder in it is spaced. */
export function labelOf(cursor: Cursor): string {
  const label = cursor.label() ?? "";
  return cursor.type === "unknown" ? label.replace(/\s+/g, " ").replace(/(?<=\{\{) | (?=\}\})/g, "") : label;
}

export function namedBy(name: Cursor, at: Place): Named {
  return { label: labelOf(name), name: textOf(name), at };
}

/** Keeps a placeholder that no rule needs from being reported as not checked. */
export function neededIf<T>(isNeeded: boolean, field: Field<T>): Field<T> {
  return isNeeded || field.state !== "unknown" ? field : invalid(field.at, field.text);
}

/** Makes a placeholder count as changed when a value that a rule reads together with it changes. */
export function readWith<T>(field: Field<T>, others: readonly Field<unknown>[]): Field<T> {
  if (field.state !== "unknown") return field;
  return dependingOn(field, JSON.stringify(others.map(valueOf)));
}
