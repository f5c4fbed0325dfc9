import { digestOf } from "../../core/digest.js";
import type { Placeholder } from "../../core/node.js";
import { spanOf } from "../../core/span.js";
import { reachedThrough } from "../traced/text.js";
import { unify } from "./convert.js";
import { attempt, evaluate } from "./evaluate.js";
import { booleanOf } from "./operands.js";
import { leniently, type Scope } from "./scope.js";
import type { Expression, ExpressionOf } from "./syntax.js";
import { inputsAmong, NOT_KNOWN, operate, shortened, shown } from "./unknown.js";
import {
  dict,
  isString,
  linesDeciding,
  list,
  measured,
  type Primitive,
  result,
  type Value,
  weightOf,
} from "./value.js";

/** A condition as `true` or `false`, or else as an unknown. */
export function decide(expression: Expression, scope: Scope): Primitive | Placeholder {
  const value = evaluate(expression, scope);
  if (value.kind === "scalar" && typeof value.value === "boolean") return value;
  const operation = { name: "if", at: expression.at, operands: [value], text: () => shown(value) };
  return operate(scope, operation, () => result(booleanOf(value), expression.at, [value])) as
    Primitive | Placeholder;
}

export function choose(expression: ExpressionOf<"conditional">, scope: Scope): Value {
  const { whenTrue, whenFalse } = expression;
  const condition = decide(expression.condition, scope);
  if (condition.kind === "placeholder") {
    const lenient = leniently(scope);
    return eitherOf(condition, ...unified(evaluate(whenTrue, lenient), evaluate(whenFalse, lenient), scope));
  }
  const taken = evaluate(condition.value === true ? whenTrue : whenFalse, scope);
  // The other branch has a say in the type, unless it fails. It cannot make a string into anything else.
  const other = isString(taken) ? undefined : attempt(condition.value === true ? whenFalse : whenTrue, scope);
  return reachedThrough(other ? unified(taken, other.value, scope)[0] : taken, linesDeciding(condition));
}

function unified(one: Value, other: Value, { host }: Scope): readonly [Value, Value] {
  host.budget.step(one, weightOf(one) + weightOf(other));
  try {
    return unify([one, other]) as [Value, Value];
  } catch (error) {
    if (error === NOT_KNOWN) return [one, other];
    throw error;
  }
}

/** Whatever both branches have in common stays known. */
function eitherOf(condition: Placeholder, one: Value, other: Value): Value {
  if (digestOf(one) === digestOf(other)) return one;
  if (
    one.kind === "sequence" &&
    other.kind === "sequence" &&
    one.type !== "set" &&
    !one.open &&
    !other.open
  ) {
    const items = one.items.map((item, index) => eitherOf(condition, item, other.items[index] ?? item));
    if (items.length === other.items.length) return list(items, one, one.type);
  }
  if (one.kind === "mapping" && other.kind === "mapping" && !one.open && !other.open) {
    const { entries } = other;
    if (
      one.entries.length === entries.length &&
      one.entries.every(({ key }, index) => key === entries[index]?.key)
    ) {
      const members = one.entries.map((entry, index) => ({
        ...entry,
        value: eitherOf(condition, entry.value, entries[index]?.value ?? entry.value),
      }));
      return dict(members, one, one.type);
    }
  }
  const inputs = inputsAmong([condition, one, other]);
  return {
    kind: "conditional",
    condition,
    text: shortened(`${condition.text} ? ${shown(one)} : ${shown(other)}`),
    branches: [one, other].map((node, index) => ({ guard: `${condition.token}:${index}`, node })),
    inputs: () => inputs,
    advice: condition.advice,
    ...spanOf(condition),
    via: condition.via,
    ...measured([one, other], condition),
  };
}
