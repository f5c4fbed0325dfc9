import { groupBy, lastTwo } from "../../core/collections.js";
import type { Listing } from "../../core/field.js";
import type { KopsSpec, Named } from "./spec.js";

export interface Pair<T> {
  readonly base: T;
  readonly head: T;
}

/**
 * Of a repeated name in the head the last counts, as in kOps. One that the base repeats pairs with nothing,
 * since kOps never built either.
 */
function paired<T extends Named>(base: Listing<T>, head: Listing<T>): Pair<T>[] {
  const before = byLabel(base);
  const pairs: Pair<T>[] = [];
  byLabel(head).forEach((duplicates, label) => {
    const earlier = before.get(label);
    if (earlier?.length === 1) pairs.push({ base: earlier[0], head: duplicates.at(-1) ?? duplicates[0] });
  });
  return pairs;
}

function byLabel<T extends Named>({ items }: Listing<T>): Map<string, [T, ...T[]]> {
  return groupBy(items, ({ label }) => label || undefined);
}

/** Several rules ask for the same pairs. */
function remembered<T>(pairsOf: (change: Pair<KopsSpec>) => readonly T[]): typeof pairsOf {
  const forHead = lastTwo((head: KopsSpec) => lastTwo((base: KopsSpec) => pairsOf({ base, head })));
  return ({ base, head }) => forHead(head)(base);
}

export const etcdPairs = remembered(({ base, head }) => paired(base.etcds, head.etcds));

export const memberPairs = remembered((change) =>
  etcdPairs(change).flatMap((etcd) =>
    paired(etcd.base.members, etcd.head.members).map(({ base, head }) => ({ base, head, etcd: etcd.head })),
  ),
);

/** The distinct names of a list, if they are certainly all that it has. */
export function allNames({ items, count }: Listing<Named>): Set<string> | undefined {
  if (count.state === "unknown") return undefined;
  const names = new Set<string>();
  for (const { name } of items) {
    if (name.state === "unknown") return undefined;
    if (name.state === "known") names.add(name.value);
  }
  return names;
}

/** Whether two lists have the same items in the same order, as they do in most changes. */
export function haveSameLabels(base: Listing<Named>, head: Listing<Named>): boolean {
  return (
    base.items.length === head.items.length &&
    base.items.every(({ label, name }, index) => {
      const other = head.items[index];
      return label === other?.label && name.state === other.name.state;
    })
  );
}

/** The items of one list that the other certainly lacks. */
export function missingFrom<T extends Named>(other: Listing<Named>, own: Listing<T>): T[] {
  const names = haveSameLabels(other, own) ? undefined : allNames(other);
  return names ? own.items.filter(({ name }) => name.state === "known" && !names.has(name.value)) : [];
}

/** Each set of two or more items that share a key. */
export function clashes<T>(
  items: readonly T[],
  keyOf: (item: T) => string | undefined,
): [string, [T, ...T[]]][] {
  const groups = groupBy(items, keyOf);
  return groups.size === items.length ? [] : [...groups].filter(([, sharing]) => sharing.length > 1);
}
