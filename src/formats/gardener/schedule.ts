import { createRequire } from "node:module";
import type { Origin } from "./spec.js";
import { clock, DAY, lengthOf, timeOfDay, type Window } from "./window.js";

export type Job = "snapshot" | "defragmentation";

/** Minutes after midnight, UTC. The two are equal when the time is known exactly. */
export interface Slot {
  readonly earliest: number;
  readonly latest: number;
}

/** When a job of an etcd created with this window runs, as Gardener's `DetermineSchedule` has it. */
export function slotOf(job: Job, window: Window, { uid, createdAt }: Origin): Slot | undefined {
  if (window.begin === 0 && window.end === DAY - 1)
    return createdAt === undefined ? undefined : slot(Math.floor(createdAt / 60), 0);
  const begin = Math.floor(window.begin / 60);
  const [first, choices] = job === "snapshot" ? [begin - 75, 60] : [begin, Math.floor(lengthOf(window) / 60)];
  if (choices === 0) return undefined;
  return uid === undefined ? slot(first, choices - 1) : slot(first + (crc32(uid) % choices), 0);
}

/** An import would load zlib for every small run. */
function crc32(text: string): number {
  return (createRequire(import.meta.url)("node:zlib") as typeof import("node:zlib")).crc32(text);
}

/** A cron where the time is known, and otherwise the range that it falls in. */
export function describeSlot({ earliest, latest }: Slot, everyDays = 1): string {
  if (earliest === latest)
    return `${earliest % 60} ${Math.floor(earliest / 60)} ${everyDays === 1 ? "*" : `*/${everyDays}`} * *`;
  const days = everyDays === 1 ? "daily" : `every ${everyDays} days`;
  return `${days} between ${clock(earliest * 60)} and ${clock(latest * 60)} UTC`;
}

function slot(first: number, spread: number): Slot {
  return { earliest: timeOfDay(first * 60) / 60, latest: timeOfDay((first + spread) * 60) / 60 };
}
