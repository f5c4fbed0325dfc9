import type { Cursor } from "../../core/cursor.js";
import { absent, type Field, mapField, valueOf, withDefault } from "../../core/field.js";
import type { ApiVersion } from "./api-versions.js";
import { int32Of, neededIf, readWith, textOf } from "./fields.js";
import type { Volume } from "./spec.js";

// From pkg/model/master_volumes.go, where zero also means unset.
const DEFAULT_SIZE = 20;
const DEFAULT_TYPES = new Map([
  ["aws", "gp3"],
  ["gce", "pd-ssd"],
  ["azure", "StandardSSD_LRS"],
]);
const LEAST_IOPS = new Map([
  ["gp3", 3000],
  ["io1", 100],
  ["io2", 100],
]);
const LEAST_THROUGHPUT = new Map([["gp3", 125]]);

/** The clouds on which kOps will not change a volume's type. */
export const FIXED_TYPE_CLOUDS = ["gce", "openstack"];

export function readVolume(member: Cursor, api: ApiVersion, cloud: Field<string>, exists: boolean): Volume {
  const provider = valueOf(cloud) ?? "";
  const isAws = provider === "aws";
  const size = withDefault(
    mapField(int32Of(member.get("volumeSize")), (value) => value || DEFAULT_SIZE),
    DEFAULT_SIZE,
  );
  const writtenType = textOf(member.get("volumeType"));
  const defaultType = DEFAULT_TYPES.get(provider);
  const type = defaultType === undefined ? writtenType : withDefault(writtenType, defaultType);
  const iops = int32Of(member.get(api.iops));
  const throughput = int32Of(member.get("volumeThroughput"));
  const encrypted = withDefault(member.get("encryptedVolume").boolean(), false);
  const kmsKey = textOf(member.get(api.kmsKey));

  const hasRates = iops.state !== "absent" || throughput.state !== "absent";
  const isRated = isAws && hasRates;
  const rated = <T>(field: Field<T>): Field<T> =>
    isRated ? readWith(field, [size, type, iops, throughput]) : field;
  return {
    cloud: neededIf(exists || hasRates, readWith(cloud, [size, type, iops, throughput, encrypted, kmsKey])),
    size: neededIf(exists || isRated, rated(size)),
    type: neededIf(isRated || (exists && FIXED_TYPE_CLOUDS.includes(provider)), rated(type)),
    iops: neededIf(isAws, rated(atLeast(iops, type, LEAST_IOPS))),
    throughput: neededIf(isAws, rated(atLeast(throughput, type, LEAST_THROUGHPUT))),
    encrypted: neededIf(exists && isAws, encrypted),
    kmsKey: neededIf(exists && isAws, kmsKey),
  };
}

/** Absent for a type of volume that has no such figure. */
function atLeast(
  figure: Field<number>,
  type: Field<string>,
  floors: ReadonlyMap<string, number>,
): Field<number> {
  if (type.state === "unknown") return figure;
  const floor = floors.get(valueOf(type) ?? "");
  if (floor === undefined) return absent(figure.at);
  return mapField(withDefault(figure, floor), (value) => Math.max(value, floor));
}
