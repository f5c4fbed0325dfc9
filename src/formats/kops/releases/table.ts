import { remembering } from "../../../core/collections.js";
import { type Dated, ReleaseTable } from "../../../core/release-table.js";
import bundled from "./table.json" with { type: "json" };

export interface Release {
  readonly kops: string;
  readonly date: string;
  /** The Kubernetes minors that it runs, such as `1.31`. */
  readonly kubernetes: { readonly oldest: string; readonly newest: string };
  readonly defaultEtcd: readonly { readonly fromKubernetes: string; readonly etcd: string }[];
  /** Exact versions, or a run of one minor's patches: `>=3.5.0 <=3.5.31`. */
  readonly supportedEtcd: readonly string[];
  readonly etcdClusterNames: readonly string[];
  readonly customImage: boolean;
  /** The tag of the etcd-manager image that it comes with. The last number is a date: `v3.0.20260707`. */
  readonly etcdManager: string;
}

export interface KopsReleases extends Dated {
  /** Oldest first, by semantic version. */
  readonly releases: readonly Release[];
}

export const kopsTable = new ReleaseTable<KopsReleases>("kops", "kOps", bundled);

/** The second number of a version. */
export function minorOf(version: string): number {
  return parseInt(version.slice(version.indexOf(".") + 1));
}

const kubernetesMinors = remembering(({ kubernetes }: Release) => ({
  oldest: minorOf(kubernetes.oldest),
  newest: minorOf(kubernetes.newest),
}));

export function runsKubernetes(release: Release, minor: number): boolean {
  const { oldest, newest } = kubernetesMinors(release);
  return oldest <= minor && minor <= newest;
}

export function defaultEtcdOf({ defaultEtcd }: Release, kubernetesMinor: number): string | undefined {
  const entry = defaultEtcd.findLast(({ fromKubernetes }) => minorOf(fromKubernetes) <= kubernetesMinor);
  return (entry ?? defaultEtcd[0])?.etcd;
}

/** Every etcd version that a release can run, oldest first. */
export const bundledEtcd = remembering((release: Release): readonly string[] =>
  release.supportedEtcd.flatMap(versionsIn),
);

function versionsIn(entry: string): string[] {
  const [, minor, last] = /^>=\S+ <=(\d+\.\d+)\.(\d+)$/.exec(entry) ?? [];
  if (minor === undefined) return [entry];
  return Array.from({ length: Number(last) + 1 }, (_, patch) => `${minor}.${patch}`);
}

export function latestBundled(release: Release, etcdMinor: number): string | undefined {
  return bundledEtcd(release).findLast((version) => minorOf(version) === etcdMinor);
}

export function someRelease(test: (release: Release) => boolean): boolean {
  return kopsTable.data.releases.some(test);
}
