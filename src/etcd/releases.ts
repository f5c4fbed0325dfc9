import { compareToSeries, type EtcdVersion } from "./version.js";

export const RELEASES_DATE = "August 2026";

/** The latest patch of 3.0, 3.1 and so on, from etcd's release tags. Every lower patch exists too. */
const LATEST_PATCHES: readonly number[] = [17, 20, 32, 27, 45, 33, 14, 1];

export const NEWEST_MINOR = LATEST_PATCHES.length - 1;

/** The latest release of etcd 3.`minor`, such as `3.5.33`. */
export function latestRelease(minor: number): string | undefined {
  const patch = LATEST_PATCHES[minor];
  return patch === undefined ? undefined : `3.${minor}.${patch}`;
}

export function isNewerThanKnown(version: EtcdVersion): boolean {
  if (compareToSeries(version, NEWEST_MINOR) > 0) return true;
  return version.major === 3 && version.patch > (LATEST_PATCHES[version.minor] ?? 0);
}
