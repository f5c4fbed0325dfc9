import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH_MS = 25;

/** `performance.now` would have every small run load nine of Node's modules. */
const nowMs = (): number => process.uptime() * 1000;

/** Visits each item, letting the event loop turn now and then, so that a big job does not stall a server. */
export async function eachInTurn<T>(
  items: Iterable<T>,
  visit: (item: T) => void | Promise<void>,
): Promise<void> {
  let since = nowMs();
  for (const item of items) {
    const work = visit(item);
    if (work) await work;
    if (nowMs() - since < LONGEST_STRETCH_MS) continue;
    await setImmediate();
    since = nowMs();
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
