import type { Stage } from "./spec.js";

/** The Kubernetes minors that Gardener v1.149 supports. */
export const SUPPORTED_MINORS = { major: 1, oldest: 32, newest: 36 } as const;

export interface KubernetesVersion {
  readonly major: number;
  readonly minor: number;
  /** Unset where Gardener picks the newest supported patch. */
  readonly patch?: number;
}

export function parseVersion(text: string | undefined): KubernetesVersion | undefined {
  const [, major, minor, patch] =
    /^v?(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9})(?:[-+].*)?)?$/.exec(text ?? "") ?? [];
  if (major === undefined) return undefined;
  return {
    major: Number(major),
    minor: Number(minor),
    patch: patch === undefined ? undefined : Number(patch),
  };
}

/** Patches count only when both have one. */
export function compareVersions(a: KubernetesVersion, b: KubernetesVersion): number {
  const patches = a.patch === undefined || b.patch === undefined ? 0 : a.patch - b.patch;
  return a.major - b.major || a.minor - b.minor || patches;
}

/** `1.33` for `1.33.4`; other text as it is. */
export function minorOf(text: string): string {
  const version = parseVersion(text);
  return version ? `${version.major}.${version.minor}` : text;
}

export function lacksPatch(text: string): boolean {
  return /^\d+(\.\d+)?$/.test(text);
}

/** The last listed stage that has begun, as in Gardener's `CurrentLifecycleClassification`. */
export function stageAt(stages: readonly Stage[], now: Date): Stage {
  return stages.findLast(({ from = -Infinity }) => from < now.getTime()) ?? { classification: "unavailable" };
}
