import { groupBy } from "../../core/collections.js";
import type { Cursor } from "../../core/cursor.js";
import {
  absent,
  dependingOn,
  differs,
  type Field,
  known,
  type Listing,
  mapField,
  mapListing,
  type Place,
  valueOf,
} from "../../core/field.js";
import { flagsFrom } from "../../etcd/flags.js";
import type { EtcdFlag } from "../../etcd/view.js";
import { parseDuration } from "../../kubernetes/duration.js";
import type { ApiVersion } from "./api-versions.js";
import { labelOf, namedBy, neededIf, readWith, textOf } from "./fields.js";
import type { Locator } from "./read-groups.js";
import { readVolume } from "./read-volume.js";
import type { Kops } from "./releases/choose.js";
import type { Backups, Etcd, Member } from "./spec.js";
import { effectiveVersionOf } from "./versions.js";

/** What reading an etcd cluster needs from the rest of the spec, and from the change. */
export interface ClusterContext {
  readonly spec: Cursor;
  readonly api: ApiVersion;
  readonly kops: Kops;
  readonly kubernetes: Field<number>;
  /** The line that selects the default version. */
  readonly defaultAt: Place;
  readonly locate: Locator;
  /** The base's `spec`. What it lacks is not compared, so fewer of its fields are needed. */
  readonly base: Cursor | undefined;
  /** Whether either side's release freezes the version along with an image. */
  readonly imageLocks: boolean;
}

const TUNING = [
  { key: "leaderElectionTimeout", variable: "ETCD_ELECTION_TIMEOUT" },
  { key: "heartbeatInterval", variable: "ETCD_HEARTBEAT_INTERVAL" },
];

const METRICS_URLS = "listen-metrics-urls";

const URL_LISTS = [
  { key: "listenMetricsURLs", name: METRICS_URLS },
  { key: "listenClientHTTPURLs", name: "listen-client-http-urls" },
];

export function readEtcds(context: ClusterContext): Listing<Etcd> {
  const etcds = context.spec.get("etcdClusters").items();
  const before = groupBy(context.base?.get("etcdClusters").items().items ?? [], (etcd) =>
    labelOf(etcd.get("name")),
  );
  const hasWrittenStore = etcds.items.some((etcd) => writtenStoreOf(etcd).state !== "absent");
  const configBase = textOf(context.spec.get(...context.api.configBase));
  const literalVersions = etcds.items
    .map((etcd) => textOf(etcd.get("version")))
    .filter(({ state }) => state === "known");
  const cloud = context.api.cloudOf(context.spec.get("cloudProvider"));
  return mapListing(etcds, (etcd) => {
    const { label, name } = namedBy(etcd.get("name"), etcd);
    const past = before.get(label)?.at(-1);
    const members = readMembers(etcd, past, cloud, context);
    const backups = readBackups(etcd, neededIf(past !== undefined || hasWrittenStore, configBase));
    // Spreading several objects into one takes many times as long.
    return Object.assign(
      { label, name, at: etcd, members, backups },
      readVersion(etcd, past, literalVersions.slice(0, 1), context),
      readSettings(etcd, context.api),
    );
  });
}

type VersionFields = Pick<Etcd, "version" | "effectiveVersion" | "versionOrigin" | "image" | "versionLocked">;

function readVersion(
  etcd: Cursor,
  before: Cursor | undefined,
  siblings: readonly Field<string>[],
  { kops, kubernetes, defaultAt, imageLocks }: ClusterContext,
): VersionFields {
  const version = textOf(etcd.get("version"));
  const image = textOf(etcd.get("image"));
  const previous = before && textOf(before.get("version"));
  // Where the change drops a version, that is what brings the default in.
  const decidedAt = previous && previous.state !== "absent" ? version.at : defaultAt;
  const { effectiveVersion, versionOrigin } = effectiveVersionOf(version, kops, kubernetes, decidedAt);
  return {
    version: readWith(version, siblings),
    effectiveVersion,
    versionOrigin,
    image: readWith(image, [version]),
    versionLocked:
      imageLocks && image.state === "known" && previous !== undefined && differs(previous, version),
  };
}

type Settings = Pick<Etcd, "provider" | "managerImage" | "tuning" | "metricsUrls" | "typedFlags" | "flags">;

function readSettings(etcd: Cursor, { hasLegacyFields }: ApiVersion): Settings {
  const manager = etcd.get("manager");
  const variables = mapListing(manager.get("env").items(), (at) => ({
    name: textOf(at.get("name")),
    value: at.get("value").string(),
    at,
  }));
  const flags = flagsFrom(variables, "environment", [METRICS_URLS]);
  return {
    provider: hasLegacyFields ? textOf(etcd.get("provider")) : absent(etcd),
    managerImage: textOf(manager.get("image")),
    tuning: (hasLegacyFields ? TUNING : []).map(({ key, variable }) => ({
      key,
      variable,
      value: durationOf(etcd.get(key)),
    })),
    metricsUrls: metricsUrlsOf(manager, flags),
    typedFlags: URL_LISTS.flatMap(({ key, name }) => flagOfUrlList(manager.get(key), name)),
    flags,
  };
}

function metricsUrlsOf(manager: Cursor, flags: Listing<EtcdFlag>): Listing<Field<string>> {
  // Even an empty variable replaces the one that kOps makes of the field.
  const variable = flags.items.findLast(({ name }) => name === METRICS_URLS)?.value;
  if (!variable) return mapListing(manager.get("listenMetricsURLs").items(), textOf);
  if (variable.state !== "known") return { items: [variable], count: known(1, variable.at) };
  const items = variable.value.split(",").map((url) => known(url.trim(), variable.at));
  return { items, count: known(items.length, variable.at) };
}

function flagOfUrlList(list: Cursor, name: string): EtcdFlag[] {
  const urls = list.items().items.map((url) => valueOf(textOf(url)));
  if (urls.length === 0 || urls.includes(undefined)) return [];
  return [
    { name, written: `manager.${list.key}`, via: "environment", value: known(urls.join(), list), at: list },
  ];
}

function durationOf(cursor: Cursor): Field<string> {
  return mapField(cursor.string(), (text) => (parseDuration(text) === undefined ? undefined : text));
}

function readMembers(
  etcd: Cursor,
  before: Cursor | undefined,
  cloud: Field<string>,
  { api, locate }: ClusterContext,
): Listing<Member> {
  // The two sides share the node of an etcd cluster that the change leaves alone.
  const isUnchanged = before?.node === etcd.node;
  const earlier = isUnchanged ? undefined : before?.get("etcdMembers").items().items;
  const existing = new Set(earlier?.map((member) => labelOf(member.get("name"))));
  return mapListing(etcd.get("etcdMembers").items(), (member) => {
    const named = namedBy(member.get("name"), member);
    const exists = isUnchanged || existing.has(named.label);
    const instanceGroup = member.get("instanceGroup");
    const { groupInGit, placement } = locate(instanceGroup);
    // Tied to the member, or two members could swap their placeholder zones unnoticed.
    const zone = neededIf(exists, readWith(placement.zone, [named.name]));
    return {
      label: named.label,
      name: named.name,
      at: member,
      instanceGroup: textOf(instanceGroup),
      groupInGit,
      placement: zone === placement.zone ? placement : { ...placement, zone },
      volume: readVolume(member, api, cloud, exists),
    };
  });
}

function writtenStoreOf(etcd: Cursor): Field<string> {
  return textOf(etcd.get("backups", "backupStore"));
}

function readBackups(etcd: Cursor, configBase: Field<string>): Backups {
  const written = writtenStoreOf(etcd);
  if (written.state !== "absent")
    return { written, configBase: absent(configBase.at), store: mapField(written, withoutEndSlashes) };
  const below = `/backups/etcd/${labelOf(etcd.get("name"))}`;
  const store =
    configBase.state === "unknown"
      ? dependingOn(configBase, below)
      : mapField(configBase, (base) => withoutEndSlashes(base) + below);
  return { written, configBase, store };
}

function withoutEndSlashes(path: string): string {
  return path.replace(/(?<!\/)\/+$/, "");
}
