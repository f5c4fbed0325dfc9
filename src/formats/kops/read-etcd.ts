import { groupBy } from "../../core/collections.js";
import type { Cursor } from "../../core/cursor.js";
import {
  absent,
  differs,
  type Field,
  type Listing,
  mapField,
  mapListing,
  type Place,
} from "../../core/field.js";
import { flagsFrom } from "../../etcd/flags.js";
import { parseDuration } from "../kubernetes/duration.js";
import type { ApiVersion } from "./api-versions.js";
import { labelOf, namedBy, neededIf, readWith, textOf } from "./fields.js";
import type { Locator } from "./read-groups.js";
import { readVolume } from "./read-volume.js";
import type { Kops } from "./releases/choose.js";
import type { Backups, Etcd, Member } from "./spec.js";
import { effectiveVersionOf } from "./versions.js";

/** What reading an etcd cluster needs from the rest of the spec, and from the change. */
export interface Surroundings {
  readonly spec: Cursor;
  readonly api: ApiVersion;
  readonly kops: Kops;
  readonly kubernetes: Field<number>;
  /** The line that selects the default version. */
  readonly defaultAt: Place;
  readonly locate: Locator;
  /** The base's `spec`. Without one nothing is compared, so fewer fields are needed. */
  readonly base: Cursor | undefined;
  /** Whether either side's release freezes the version along with an image. */
  readonly imageLocks: boolean;
}

const TUNING = [
  { key: "leaderElectionTimeout", variable: "ETCD_ELECTION_TIMEOUT" },
  { key: "heartbeatInterval", variable: "ETCD_HEARTBEAT_INTERVAL" },
];

export function readEtcds(around: Surroundings): Listing<Etcd> {
  const etcds = around.spec.get("etcdClusters").items();
  const before = groupBy(around.base?.get("etcdClusters").items().items ?? [], (etcd) =>
    labelOf(etcd.get("name")),
  );
  const hasWrittenStore = etcds.items.some((etcd) => writtenStoreOf(etcd).state !== "absent");
  const configBase = neededIf(
    around.base !== undefined || hasWrittenStore,
    textOf(around.spec.get(...around.api.configBase)),
  );
  const literalVersions = etcds.items
    .map((etcd) => textOf(etcd.get("version")))
    .filter(({ state }) => state === "known");
  return mapListing(etcds, (etcd) => ({
    ...readSettings(etcd, around),
    ...readVersion(etcd, before.get(labelOf(etcd.get("name")))?.at(-1), literalVersions.slice(0, 1), around),
    backups: readBackups(etcd, configBase),
  }));
}

type VersionFields = Pick<Etcd, "version" | "effectiveVersion" | "versionOrigin" | "image" | "versionLocked">;

function readVersion(
  etcd: Cursor,
  before: Cursor | undefined,
  siblings: readonly Field<string>[],
  { kops, kubernetes, defaultAt, imageLocks }: Surroundings,
): VersionFields {
  const [version, image] = [textOf(etcd.get("version")), textOf(etcd.get("image"))];
  const previous = before && textOf(before.get("version"));
  // Where the change drops a version, that is what brings the default in.
  const decidedAt = previous && previous.state !== "absent" ? version.at : defaultAt;
  return {
    version: readWith(version, siblings),
    ...effectiveVersionOf(version, kops, kubernetes, decidedAt),
    image: readWith(image, [version]),
    versionLocked:
      imageLocks && image.state === "known" && previous !== undefined && differs(previous, version),
  };
}

function readSettings(etcd: Cursor, around: Surroundings): Omit<Etcd, keyof VersionFields | "backups"> {
  const { hasLegacyFields } = around.api;
  const manager = etcd.get("manager");
  const variables = mapListing(manager.get("env").items(), (at) => ({
    name: textOf(at.get("name")),
    value: at.get("value").string(),
    at,
  }));
  const cloud = around.api.cloudOf(around.spec.get("cloudProvider"));
  return {
    ...namedBy(etcd.get("name"), etcd),
    provider: hasLegacyFields ? textOf(etcd.get("provider")) : absent(etcd),
    managerImage: textOf(manager.get("image")),
    tuning: (hasLegacyFields ? TUNING : []).map((each) => ({
      ...each,
      value: durationOf(etcd.get(each.key)),
    })),
    members: mapListing(etcd.get("etcdMembers").items(), (member) => readMember(member, cloud, around)),
    metricsUrls: mapListing(manager.get("listenMetricsURLs").items(), textOf),
    flags: flagsFrom(variables, "environment"),
  };
}

function durationOf(cursor: Cursor): Field<string> {
  return mapField(cursor.string(), (text) => (parseDuration(text) === undefined ? undefined : text));
}

function readMember(member: Cursor, cloud: Field<string>, { api, base, locate }: Surroundings): Member {
  const exists = base !== undefined;
  const instanceGroup = member.get("instanceGroup");
  const { groupInGit, placement } = locate(instanceGroup);
  return {
    ...namedBy(member.get("name"), member),
    instanceGroup: textOf(instanceGroup),
    groupInGit,
    placement: { ...placement, zone: neededIf(exists, placement.zone) },
    volume: readVolume(member, api, cloud, exists),
  };
}

function writtenStoreOf(etcd: Cursor): Field<string> {
  return textOf(etcd.get("backups", "backupStore"));
}

function readBackups(etcd: Cursor, configBase: Field<string>): Backups {
  const written = writtenStoreOf(etcd);
  if (written.state !== "absent")
    return { written, configBase: absent(configBase.at), store: mapField(written, withoutEndSlashes) };
  const name = labelOf(etcd.get("name"));
  const store = mapField(configBase, (base) => `${withoutEndSlashes(base)}/backups/etcd/${name}`);
  return { written, configBase, store };
}

function withoutEndSlashes(path: string): string {
  return path.replace(/(?<!\/)\/+$/, "");
}
