import { type Field, valueOf } from "../../../core/field.js";
import type { Problem } from "../../../core/rule.js";
import { code } from "../../../core/text.js";

type Value = string | number | boolean;

export function quoted(field: Field<Value>): string {
  return field.state === "known" ? code(field.value) : "unset";
}

/** "The subject goes from `a` to unset.", with the values that identify the finding. */
export function describeChange(
  subject: string,
  base: Field<Value>,
  head: Field<Value>,
  outcome = "",
): Pick<Problem, "message" | "from" | "to"> {
  return {
    message: `${subject} goes from ${quoted(base)} to ${quoted(head)}. ${outcome}`.trimEnd(),
    from: String(valueOf(base) ?? ""),
    to: String(valueOf(head) ?? ""),
  };
}
