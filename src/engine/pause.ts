import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH_MS = 25;

/** Visits each item, letting the event loop turn now and then, so that a big job does not stall a server. */
export async function eachInTurn<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - since < LONGEST_STRETCH_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}
