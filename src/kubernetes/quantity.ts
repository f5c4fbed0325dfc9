import type { Cursor } from "../core/cursor.js";
import { type Field, invalid, mapField } from "../core/field.js";
import { fractionOf } from "./decimal.js";

/** A Kubernetes resource quantity. */
export interface Quantity {
  /** As written: `25Gi`. */
  readonly text: string;
  /** Billionths of the unit, rounded away from zero as Kubernetes does. */
  readonly nanos: bigint;
}

const QUANTITY = /^([+-]?)(\d+(?:\.\d*)?|\.\d+)(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;
const LONGEST = 100;
/** Each stands for a thousand times the one before; the gap is for no suffix. */
const DECIMAL_SUFFIXES = "num kMGTPE";
const BINARY_SUFFIXES = " KMGTPE";

function matchQuantity(text: string): RegExpExecArray | null {
  return text.length <= LONGEST ? QUANTITY.exec(text) : null;
}

export function isQuantity(text: string): boolean {
  return matchQuantity(text) !== null;
}

export function parseQuantity(text: string): Quantity | undefined {
  const match = matchQuantity(text);
  if (!match) return undefined;
  const [, sign, digits = "", binary = " ", decimal = " ", exponent = "0"] = match;
  const { numerator, denominator } = fractionOf(digits);
  const power = 3 * DECIMAL_SUFFIXES.indexOf(decimal) + Number(exponent);
  const above = numerator * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary)) * tenTo(Math.max(power, 0));
  const below = denominator * tenTo(Math.max(-power, 0));
  const nanos = (above + below - 1n) / below;
  return { text, nanos: sign === "-" ? -nanos : nanos };
}

/** For a quantity that the source itself states, such as a default. */
export function quantity(text: string): Quantity {
  const parsed = parseQuantity(text);
  if (!parsed) throw new Error(`${text} is not a quantity`);
  return parsed;
}

/** A number counts by its value, as it reaches the API server as JSON: `0x10` is 16. */
export function readQuantity(cursor: Cursor): Field<Quantity> {
  const { node } = cursor;
  if (node?.kind === "scalar" && typeof node.value === "boolean") return invalid(cursor, node.text);
  const number = node?.kind === "scalar" && typeof node.value === "number" ? String(node.value) : undefined;
  return mapField(cursor.text(), (text) => parseQuantity(number ?? text));
}

/** What a size such as `25GB` or `25 gi` was meant to be. */
export function respelledQuantity(text: string): string | undefined {
  const [, digits, prefix, binary] = /^(\d+(?:\.\d+)?) ?([kmgtp])(?:(i)b?|b)$/i.exec(text) ?? [];
  if (!digits || !prefix) return undefined;
  const letter = prefix.toUpperCase();
  return binary ? `${digits}${letter}i` : `${digits}${letter.replace("K", "k")}`;
}

/** The shortest spelling of a size, so that a plan shows no change from `25Gi` to `25600Mi`. */
export function canonicalSize({ nanos, text }: Quantity): string {
  const spellings = ["", "k", "Ki", "M", "Mi", "G", "Gi", "T", "Ti", "P", "Pi"].flatMap((suffix) => {
    const unit = quantity(`1${suffix}`).nanos;
    return nanos % unit === 0n ? [{ count: nanos / unit, suffix }] : [];
  });
  const shortest = spellings.at(-1);
  return shortest && nanos > 0n ? `${String(shortest.count)}${shortest.suffix}` : text;
}

function tenTo(power: number): bigint {
  return 10n ** BigInt(power);
}
