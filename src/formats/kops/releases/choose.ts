import type { Field, Known, Place } from "../../../core/field.js";
import { bundledEtcd, kopsTable, minorOf, type Release, runsKubernetes, someRelease } from "./table.js";

const stableReleases = kopsTable.derive(({ releases }) => releases.filter(isStable));

/** The kOps that one side is judged by. */
export interface Kops {
  /** The pinned or assumed release. Undefined where none is pinned and Kubernetes is older than all listed. */
  readonly name?: string;
  readonly pinned: boolean;
  /** The pin is the other side's. */
  readonly isFromOtherSide?: boolean;
  /** The listed release whose facts are used. Undefined for one that is older than the table. */
  readonly release?: Release;
  /** False where the table lacks it, so that `release` is only the nearest one. */
  readonly listed: boolean;
  /** Assumed while a placeholder hides the Kubernetes version, so it could be any. */
  readonly mayBeAny?: boolean;
  /** The pin, where this change moves it. */
  readonly movedAt?: Place;
}

export function pinnedKops({ value: pin }: Known<string>): Kops {
  const { releases } = kopsTable.data;
  const [major = 0, minor = 0, patch] = pin.split(".").map((part) => parseInt(part));
  const ofMinor = major === 1 ? releases.filter(({ kops }) => minorOf(kops) === minor) : [];
  const exact = patch === undefined ? ofMinor.findLast(isStable) : ofMinor.find(({ kops }) => kops === pin);
  if (exact) return { name: exact.kops, pinned: true, release: exact, listed: true };
  const isNewer = major > 1 || (major === 1 && releases.every(({ kops }) => minorOf(kops) < minor));
  // A pre-release is judged as the release that it led to, and a later patch as the last one listed.
  const nearest =
    ofMinor.find(({ kops }) => pin.startsWith(`${kops}-`)) ?? (isNewer ? releases : ofMinor).at(-1);
  return { name: pin, pinned: true, release: nearest, listed: false };
}

/** What the two sides of a cluster ask of a kOps release. */
export interface Requirements {
  readonly hasImage: boolean;
  readonly kubernetesMinors: readonly number[];
  /** As written, without a leading `v`. */
  readonly etcdVersions: readonly string[];
  readonly etcdClusterNames: readonly string[];
}

/** The newest stable release that runs this Kubernetes, unless the cluster needs what only a pre-release has. */
export function assumedKops(kubernetes: Field<number>, needs: Requirements): Kops {
  const newest = kopsTable.data.releases.at(-1);
  const assume = (release: Release | undefined, listed: boolean): Kops => ({
    name: release?.kops,
    pinned: false,
    release,
    listed,
  });
  if (newest && kubernetes.state === "known" && kubernetes.value > minorOf(newest.kubernetes.newest))
    return assume(newest, false);
  const candidates = needsPreRelease(needs) ? kopsTable.data.releases : stableReleases();
  if (kubernetes.state !== "known")
    return {
      ...assume(candidates.at(-1), true),
      mayBeAny: !needs.hasImage && kubernetes.state === "unknown",
    };
  const runsIt = (release: Release): boolean => runsKubernetes(release, kubernetes.value);
  const fitting = needs.hasImage
    ? (candidates.findLast((release) => release.customImage && runsIt(release)) ?? candidates.at(-1))
    : candidates.findLast(runsIt);
  // Whoever runs a Kubernetes that only a pre-release knows may well have the final release, which we lack.
  return assume(fitting, fitting !== undefined && (needs.hasImage || stableReleases().some(runsIt)));
}

function needsPreRelease({
  hasImage,
  kubernetesMinors,
  etcdVersions,
  etcdClusterNames,
}: Requirements): boolean {
  const onlyPreRelease = (has: (release: Release) => boolean): boolean =>
    stableReleases().findLast(has) === undefined && someRelease(has);
  const hasSeriesOf = (version: string) => (release: Release) =>
    bundledEtcd(release).some((each) => minorOf(each) === minorOf(version));
  return (
    (hasImage && onlyPreRelease(({ customImage }) => customImage)) ||
    kubernetesMinors.some((minor) => onlyPreRelease((release) => runsKubernetes(release, minor))) ||
    etcdVersions.some(
      (version) =>
        onlyPreRelease((release) => bundledEtcd(release).includes(version)) ||
        onlyPreRelease(hasSeriesOf(version)),
    ) ||
    etcdClusterNames.some((name) => onlyPreRelease((release) => release.etcdClusterNames.includes(name)))
  );
}

function isStable({ kops }: Release): boolean {
  return !kops.includes("-");
}

export function honoursImage({ release }: Kops): boolean {
  return release?.customImage ?? false;
}

/** Whether an etcd cluster's binaries come from its `image` rather than from kOps. */
export function runsImage(kops: Kops, image: Field<string>): boolean {
  return image.state !== "absent" && honoursImage(kops);
}

/** `kOps 1.36.2`, with how sure that is. */
export function describeKops({ name, pinned, release }: Kops): string {
  if (name === undefined) return "kOps";
  if (!pinned) return `kOps ${name} (assumed)`;
  return release && release.kops !== name
    ? `kOps ${name} (checked as ${release.kops}, the nearest release that we know)`
    : `kOps ${name}`;
}
