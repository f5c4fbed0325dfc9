import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 5;

type Truthy<T> = Exclude<T, undefined | null | false | 0 | "">;

/** Resolves with the condition's first truthy value. The time limit only keeps a failure from hanging. */
export async function until<T>(
  condition: () => T | Promise<T>,
  what = condition.toString(),
  timeoutMs = 60_000,
): Promise<Truthy<T>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(POLL_MS)) {
    const value = await condition();
    if (value) return value as Truthy<T>;
  }
  throw new Error(`Gave up waiting for ${what}`);
}
