import type { Field } from "../core/field.js";
import type { Fact } from "../core/report.js";
import { counted } from "../core/text.js";

/** How many of a cluster's members must be up for it to accept a write. */
export function quorumOf(members: number): number {
  return Math.floor(members / 2) + 1;
}

export function failuresTolerated(members: number): number {
  return Math.max(0, members - quorumOf(members));
}

/** "no failure", "1 failure", "2 failures". */
export function describeTolerance(members: number): string {
  const failures = failuresTolerated(members);
  return failures === 0 ? "no failure" : counted(failures, "failure");
}

export function membersFact(count: Field<number>): Fact {
  if (count.state !== "known") return { value: "unknown" };
  return { value: String(count.value), detail: `tolerates ${describeTolerance(count.value)}` };
}
