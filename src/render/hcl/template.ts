import { isUnknown } from "../../core/digest.js";
import type { TracedText } from "../../core/traced-text.js";
import { choice, through } from "../traced/text.js";
import { decide } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { anyElementOf, elementsOf, scopeFor } from "./loops.js";
import { stringOf, wrongType } from "./operands.js";
import { leniently, type Scope } from "./scope.js";
import type { ExpressionOf, TemplatePart } from "./syntax.js";
import { chargedToBudget, textValue, tracedOf } from "./text.js";
import { NOT_KNOWN, operate, shown } from "./unknown.js";
import { linesDeciding, type Unknown, type Value } from "./value.js";

export function evaluateTemplate({ parts, at }: ExpressionOf<"template">, scope: Scope): Value {
  const operands: Value[] = [];
  const print = (inner: readonly TemplatePart[], own: Scope): TracedText =>
    inner.flatMap((part) => printPart(part, own));

  const printPart = (part: TemplatePart, own: Scope): TracedText => {
    const { host } = own;
    if (part.kind === "text") return chargedToBudget(part.runs, at, host);
    if (part.kind === "interpolation") {
      const value = evaluate(part.value, own);
      operands.push(value);
      const operation = { name: "print", at: part.value.at, operands: [value], text: () => shown(value) };
      const printed = operate(own, operation, () => {
        if (!isUnknown(value)) stringOf(value);
        return value;
      });
      return through(tracedOf(printed, host), [part.value.at]);
    }
    const decided = (text: TracedText, by: Value): TracedText => {
      host.budget.step(at, text.length * 2);
      return through(text, linesDeciding(by));
    };
    const lenient = leniently(own);
    if (part.kind === "if") {
      const condition = decide(part.condition, own);
      if (condition.kind === "scalar")
        return decided(print(condition.value === true ? part.whenTrue : part.whenFalse, own), condition);
      return [choice(condition, [print(part.whenTrue, lenient), print(part.whenFalse, lenient)])];
    }
    const collection = evaluate(part.collection, own);
    const elements = elementsOf(collection, own);
    if (elements)
      return decided(
        elements.flatMap((element) =>
          through(print(part.body, scopeFor(part, element, own)), [element.value]),
        ),
        collection,
      );
    const operation = {
      name: "for",
      at: part.collection.at,
      operands: [collection],
      text: () => shown(collection),
    };
    const condition = operate(own, operation, () => {
      if (collection.kind === "scalar") wrongType(collection, "a list or a map");
      throw NOT_KNOWN;
    }) as Unknown;
    const element = anyElementOf(collection, part.collection.at, own);
    return [choice(condition, [print(part.body, scopeFor(part, element, lenient)), []])];
  };

  return textValue(print(parts, scope), at, operands);
}
