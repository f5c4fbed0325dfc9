import { type Place, valueOf } from "../../core/field.js";
import type { ClusterSpec, Credential } from "./spec.js";

export const KEY_ROTATION = "rotate-etcd-encryption-key";
const NO_ROLLOUT = "-without-workers-rollout";

/** One operation that an annotation asks for. */
export interface Request {
  readonly operation: string;
  readonly when: "now" | "inWindow";
  readonly at: Place;
}

export interface Rotation {
  readonly target: Credential | "all";
  /** `whole` starts and completes by itself. */
  readonly step: "start" | "complete" | "whole";
  readonly rollsWorkers: boolean;
}

const TARGETS: Readonly<Record<string, Rotation["target"]>> = {
  credentials: "all",
  ca: "certificateAuthorities",
  "serviceaccount-key": "serviceAccountKey",
};

const ROTATIONS = new Map<string, Rotation>([
  ...Object.entries(TARGETS).flatMap(([name, target]): [string, Rotation][] => [
    [`rotate-${name}-start`, { target, step: "start", rollsWorkers: true }],
    [`rotate-${name}-start${NO_ROLLOUT}`, { target, step: "start", rollsWorkers: false }],
    [`rotate-${name}-complete`, { target, step: "complete", rollsWorkers: true }],
  ]),
  [KEY_ROTATION, { target: "etcdEncryptionKey", step: "whole", rollsWorkers: false }],
  [`${KEY_ROTATION}-start`, { target: "etcdEncryptionKey", step: "start", rollsWorkers: false }],
  [`${KEY_ROTATION}-complete`, { target: "etcdEncryptionKey", step: "complete", rollsWorkers: false }],
]);

export function rotationOf(operation: string): Rotation | undefined {
  return ROTATIONS.get(operation);
}

export function requestsOf({ operations }: ClusterSpec): Request[] {
  return (["now", "inWindow"] as const).flatMap((when) =>
    (valueOf(operations[when]) ?? []).map((operation) => ({ operation, when, at: operations[when].at })),
  );
}

/** Those that the same annotation of the base certainly did not hold. */
export function newRequests(base: ClusterSpec, head: ClusterSpec): Request[] {
  const before = new Set(requestsOf(base).map(({ when, operation }) => `${when} ${operation}`));
  return requestsOf(head).filter(
    ({ when, operation }) => base.operations[when].state !== "unknown" && !before.has(`${when} ${operation}`),
  );
}

export function isBarredWhileAsleep(operation: string): boolean {
  const rotation = rotationOf(operation);
  return rotation
    ? rotation.target !== "certificateAuthorities"
    : /^(rotate-)?rollout-workers/.test(operation);
}

/** Whether two rotations may not share an annotation. */
export function clashTogether(a: Rotation, b: Rotation): boolean {
  if (a.step === "complete" || b.step === "complete") return false;
  if (a.target === "etcdEncryptionKey" || b.target === "etcdEncryptionKey")
    return a.target === b.target && a.step !== b.step;
  return (
    a.rollsWorkers !== b.rollsWorkers && (a.target === b.target || a.target === "all" || b.target === "all")
  );
}

/** Whether one may not be asked for now with the other in the maintenance window. */
export function clashAcross(a: Rotation, b: Rotation): boolean {
  return (a.target === "all") !== (b.target === "all") && (a.step === "complete") === (b.step === "complete");
}
