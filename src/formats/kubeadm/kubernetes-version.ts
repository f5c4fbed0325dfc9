import compare from "semver/functions/compare.js";
import parse from "semver/functions/parse.js";

/** A Kubernetes release, or just its minor where a label such as `stable-1.33` gives no more. */
export interface KubernetesVersion {
  readonly major: number;
  readonly minor: number;
  readonly exact?: { readonly patch: number; readonly full: string };
  readonly written: string;
}

const BUCKET = /^(?:release|ci|ci-cross)\//;
const LABEL = /^(?:stable|latest)(?:-([1-9])(?:\.([1-9]\d?))?)?$/;

/** A full semantic version, with or without a leading `v`. */
export function parseRelease(written: string): KubernetesVersion | undefined {
  const parsed = parse(written);
  if (!parsed) return undefined;
  const { major, minor, patch, version } = parsed;
  return { major, minor, exact: { patch, full: version }, written };
}

/** A release or a label, as kubeadm's `kubernetesVersion` allows. */
export function parseReleaseOrLabel(written: string): KubernetesVersion | undefined {
  const bare = written.replace(BUCKET, "");
  const [, major, minor] = LABEL.exec(bare) ?? [];
  if (minor !== undefined) return { major: Number(major), minor: Number(minor), written };
  const release = parseRelease(bare);
  return release && { ...release, written };
}

export function isLabel(written: string): boolean {
  return LABEL.test(written.replace(BUCKET, ""));
}

/** The minor of a 1.x release. Any other major lies beyond every minor, on its own side. */
export function minorOf({ major, minor }: KubernetesVersion): number {
  return (major - 1) * 1000 + minor;
}

/** Certain only: two labels of one minor may be the same release. */
export function isLower(a: KubernetesVersion, b: KubernetesVersion): boolean {
  return a.exact && b.exact ? compare(a.exact.full, b.exact.full) < 0 : minorOf(a) < minorOf(b);
}

/** The pull requests that cross several minor releases one at a time. */
export function minorSteps(from: KubernetesVersion, to: KubernetesVersion): string[] | undefined {
  const distance = minorOf(to) - minorOf(from);
  if (Math.abs(distance) > 20) return undefined;
  return Array.from({ length: Math.abs(distance) }, (_, index) => {
    const minor = from.minor + Math.sign(distance) * (index + 1);
    return minor === to.minor
      ? `Move to Kubernetes ${to.exact?.full ?? `${to.major}.${minor}`}.`
      : `Move to the latest Kubernetes ${from.major}.${minor}, and wait until every control plane node runs it.`;
  });
}
