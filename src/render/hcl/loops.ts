import { groupBy } from "../../core/collections.js";
import { keySpan } from "../../core/cursor.js";
import { isUnknown } from "../../core/digest.js";
import type { Span } from "../../core/node.js";
import { code } from "../../core/text.js";
import { reachedThrough } from "../traced/text.js";
import { decide } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { stringOf, wrongType } from "./operands.js";
import { leniently, type Scope, underUnknown } from "./scope.js";
import type { ExpressionOf, Loop } from "./syntax.js";
import { derived, EvaluationError, NOT_KNOWN, operate, shown, undecided } from "./unknown.js";
import { dict, type Element, list, member, placeOf, result, type Value } from "./value.js";

/** The elements of a collection in Terraform's order. Undefined if it is unknown, or is not a collection. */
export function elementsOf(collection: Value, { host }: Scope): Element[] | undefined {
  if ((collection.kind !== "sequence" && collection.kind !== "mapping") || collection.open) return undefined;
  const via = collection.via ?? [];
  if (collection.kind === "mapping") {
    for (const { key } of collection.entries) host.budget.step(collection, 1 + key.length / 500);
    return collection.entries.map((entry) => ({
      key: result(entry.key, keySpan(entry), []),
      value: reachedThrough(entry.value, via),
    }));
  }
  host.budget.step(collection, collection.items.length);
  return collection.items.map((item, index) => {
    const value = reachedThrough(item, via);
    return {
      key: collection.type === "set" ? value : result(index, value, []),
      value,
    };
  });
}

/** The same where order does not matter, as for the copies of a block. */
export function unorderedElementsOf(collection: Value, scope: Scope): readonly Element[] | undefined {
  if (collection.kind !== "placeholder") return elementsOf(collection, scope);
  scope.host.budget.step(collection, collection.elements?.length ?? 0);
  return collection.elements;
}

/** Stands for any element of a collection that is unknown. */
export function anyElementOf(collection: Value, at: Span, { host }: Scope): Element {
  const part = (name: string, text: string): Value =>
    derived(host, { name, at, operands: [collection], text: () => text });
  return {
    key: part("each key", `keys(${shown(collection)})[*]`),
    value: part("each value", `${shown(collection)}[*]`),
  };
}

export function scopeFor({ keyName, valueName }: Loop, { key, value }: Element, scope: Scope): Scope {
  const lookUp: Scope["lookUp"] = (name, at) =>
    name === valueName ? value : name === keyName ? key : scope.lookUp(name, at);
  const { host, attempt, callOwn, mayBeSkipped } = scope;
  return { host, attempt, callOwn, mayBeSkipped, lookUp };
}

export function evaluateFor(loop: ExpressionOf<"for">, scope: Scope): Value {
  const { at } = loop;
  const collection = evaluate(loop.collection, scope);
  const elements = elementsOf(collection, scope);
  const filters: Value[] = [];
  const rows = (elements ?? [anyElementOf(collection, at, scope)]).flatMap((element) => {
    const inner = scopeFor(loop, element, elements ? scope : underUnknown(scope));
    const filter = loop.filter && decide(loop.filter, inner);
    if (filter) filters.push(filter);
    if (filter?.kind === "scalar" && filter.value === false) return [];
    const own = filter?.kind === "placeholder" ? leniently(inner) : inner;
    return [{ filter, key: loop.key && evaluate(loop.key, own), value: evaluate(loop.value, own) }];
  });

  // Terraform checks a filter even where there is nothing to apply it to.
  if (scope.attempt && loop.filter && elements?.length === 0)
    evaluate(loop.filter, {
      ...scopeFor(loop, anyElementOf(collection, at, scope), scope),
      attempt: { mayStillFail: false },
    });

  // A known collection counts only through what the loop takes from it.
  const operands = [
    ...(elements ? [] : [collection]),
    ...rows.flatMap(({ filter, key, value }) => [filter ?? [], key ?? [], value].flat()),
  ];
  const name = loop.key ? (loop.isGrouped ? "for grouped" : "for object") : "for";
  const text = (): string => `[for ${loop.valueName} in ${shown(collection)} : …]`;
  const operation = { name, at, operands, text };
  return operate(scope, operation, () => {
    if (collection.kind === "scalar") wrongType(collection, "a list or a map");
    if (!elements || filters.some(({ kind }) => kind === "placeholder")) throw NOT_KNOWN;
    const place = placeOf(at, [collection, ...filters]);
    // Two keys that turn out equal are an error, so there are as many elements as rows.
    if (!loop.isGrouped && rows.some(({ key }) => key && isUnknown(key)))
      return {
        ...undecided(scope, operation),
        elements: rows.map(({ key, value }) => ({ key: key ?? value, value })),
      };
    if (!loop.key)
      return list(
        rows.map(({ value }) => value),
        place,
      );
    const members = [...groupBy(rows, ({ key }) => stringOf(key))].map(([key, group]) => {
      if (!loop.isGrouped && group.length > 1)
        throw new EvaluationError(`the key ${code(key)} is made twice`);
      const values = group.map(({ value }) => value);
      return member(key, loop.isGrouped ? list(values, place) : group[0].value, group[0].key);
    });
    return dict(members, place);
  });
}
