import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH_MS = 25;

/** Visits each item, letting the event loop turn now and then, so that a big job does not stall a server. */
export async function eachInTurn<T>(
  items: Iterable<T>,
  visit: (item: T) => void | Promise<void>,
): Promise<void> {
  // `performance` takes a small run a millisecond to load, and a clock that jumps does no harm here.
  let since = Date.now();
  for (const item of items) {
    const work = visit(item);
    if (work) await work;
    if (Date.now() - since < LONGEST_STRETCH_MS) continue;
    await setImmediate();
    since = Date.now();
  }
}

/** Starts the work on a group of items together, and takes the results in order before it starts on the next. */
export async function inGroups<T, Result>(
  items: readonly T[],
  size: number,
  work: (item: T) => Promise<Result>,
  take: (result: Result) => void,
): Promise<void> {
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await setImmediate();
    for (const result of await Promise.all(items.slice(start, start + size).map(work))) take(result);
  }
}
