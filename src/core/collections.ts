/** Groups in first-seen order, leaving out items whose key is undefined. */
export function groupBy<T, Key>(
  items: Iterable<T>,
  keyOf: (item: T) => Key | undefined,
): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** A `Map` or a `WeakMap`. */
type Cache<Key, Value> = Pick<Map<Key, Value>, "get" | "has"> & { set(key: Key, value: Value): unknown };

/** The value under `key`, made and stored on first use. */
export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, make: () => Value): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const made = make();
  cache.set(key, made);
  return made;
}

/** Keeps a function's answer for as long as its argument lives. */
export function remembering<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const answers = new WeakMap<Key, Value>();
  return (key) => cached(answers, key, () => make(key));
}

/**
 * Keeps a function's answers for the base and the head of the cluster being judged, as many rules ask the same.
 * A WeakMap would keep every cluster's answers long enough for them to reach the old heap.
 */
export function lastTwo<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  let last: { key: Key; value: Value } | undefined;
  let earlier: typeof last;
  return (key) => {
    if (last && last.key === key) return last.value;
    if (earlier && earlier.key === key) return earlier.value;
    const made = { key, value: make(key) };
    earlier = last;
    last = made;
    return made.value;
  };
}

/** Binary search: the first index that passes, or the length. No item may pass before one that fails. */
export function firstIndexWhere<T>(sorted: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(sorted[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
