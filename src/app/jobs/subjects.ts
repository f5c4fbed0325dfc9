import { hash } from "../../core/hash.js";
import { findPull, listOpenPulls, type Pull } from "../../github/publish/pulls.js";
import type { Stamp } from "../../github/publish/stamp.js";
import type { Target } from "../../github/publish/target.js";
import type { CommitJob } from "../queue/job.js";
import type { Group } from "./merge-queue.js";

/** One way in which a commit may be merged. A check belongs to the commit, so it answers for all of them. */
export type Subject = Pull | Group;

export interface OpenPulls {
  readonly pulls: readonly Pull[];
  /** Whether the API seems not to show yet what the event told of. */
  readonly isLagging: boolean;
}

export function isPull(subject: Subject): subject is Pull {
  return "number" in subject;
}

export async function readOpenPulls(target: Target, { sha, pull: told }: CommitJob): Promise<OpenPulls> {
  const listed = await listOpenPulls(target);
  if (!told) return { pulls: listed, isLagging: false };
  const agrees = (pull: Pull | undefined): boolean =>
    told.isOpen
      ? pull?.isOpen === true && pull.headSha === sha && pull.baseRef === told.baseRef
      : !pull?.isOpen;
  if (agrees(listed.find(({ number }) => number === told.number))) return { pulls: listed, isLagging: false };

  // The list can trail the pull request itself.
  const live = await findPull(target, told.number);
  const pulls = [...listed.filter(({ number }) => number !== told.number), ...(live?.isOpen ? [live] : [])];
  if (agrees(live) || told.updatedAt === undefined) return { pulls, isLagging: false };
  const hasMovedOn = (live?.updatedAt ?? "") > told.updatedAt && live?.headSha !== told.previousSha;
  return { pulls, isLagging: !hasMovedOn };
}

export function subjectsOn(sha: string, pulls: readonly Pull[], group?: Group): Subject[] {
  const sharing = pulls.filter((pull) => pull.headSha === sha).sort((a, b) => a.number - b.number);
  return group ? [...sharing, group] : sharing;
}

/** The fields of a stamp that say whom a run answers for. */
export function stampOf(
  subjects: readonly Subject[],
  perBase: boolean,
): Pick<Stamp, "targets" | "queue" | "entry"> {
  const group = subjects.find((subject): subject is Group => !isPull(subject));
  const targets = subjects.map((subject) => [isPull(subject) ? subject.number : "group", subject.baseRef]);
  return { targets: digest([targets, perBase]), queue: group?.baseRef, entry: group?.lastPull?.toString() };
}

export function groupIn(stamp: Stamp | undefined): Group | undefined {
  if (stamp?.queue === undefined) return undefined;
  return { baseRef: stamp.queue, lastPull: stamp.entry === undefined ? undefined : Number(stamp.entry) };
}

export function digest(value: unknown): string {
  return hash(JSON.stringify(value)).slice(0, 16);
}
