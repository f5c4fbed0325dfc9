import { type Field, type Listing, valueOf } from "../../core/field.js";

/** The values of a list, only where every one of them is known. */
export function allValues({ items, count }: Listing<Field<string>>): string[] | undefined {
  const values = items.map(valueOf).filter((value) => value !== undefined);
  return count.state === "unknown" || values.length < items.length ? undefined : values;
}
