import compare from "semver/functions/compare.js";
import parse from "semver/functions/parse.js";

/** An etcd release, as a spec or an installer's table names it. */
export interface EtcdVersion {
  readonly major: number;
  readonly minor: number;
  readonly patch: number;
  /** The semantic version, with any image revision as its pre-release part: `3.4.3-1`. */
  readonly full: string;
  /** As the spec spells it, so that a fix can write it back: `v3.4.3-1`. */
  readonly written?: string;
}

/** Reads a full semantic version, with or without a leading `v`. */
export function parseEtcdVersion(text: string): EtcdVersion | undefined {
  const parsed = parse(text);
  if (!parsed) return undefined;
  return {
    major: parsed.major,
    minor: parsed.minor,
    patch: parsed.patch,
    full: parsed.version,
    written: text,
  };
}

/** Negative when `a` is the lower. Image revisions count: `3.4.3-0` < `3.4.3-1` < `3.4.3-10` < `3.4.3`. */
export function compareEtcdVersions(a: EtcdVersion, b: EtcdVersion): number {
  return (
    a.major - b.major ||
    a.minor - b.minor ||
    a.patch - b.patch ||
    (a.full === b.full ? 0 : compare(a.full, b.full))
  );
}

/** Negative, zero or positive as a version is before, in or after the release series 3.`minor`. */
export function compareToSeries(version: EtcdVersion, minor: number): number {
  return version.major - 3 || version.minor - minor;
}

/** `3.5` for `3.5.21-0`. */
export function seriesOf({ major, minor }: EtcdVersion): string {
  return `${major}.${minor}`;
}
