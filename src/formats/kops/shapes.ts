import { lastTwo, uniqueBy } from "../../core/collections.js";
import type { Cursor } from "../../core/cursor.js";
import type { Problem } from "../../core/rule.js";
import { checkShape, type Shape, type ShapeProblems } from "../../core/shape.js";
import { code } from "../../core/text.js";
import { parseDuration } from "../../kubernetes/duration.js";
import { isQuantity } from "../../kubernetes/quantity.js";
import type { ApiVersion } from "./api-versions.js";
import { isInt32 } from "./fields.js";
import { CILIUM_ETCD } from "./kinds.js";

const ANY_MAP: Shape = { fields: {}, partial: true };
const STRINGS: Shape = { listOf: "string" };

const LEGACY_FIELDS: Record<string, Shape> = {
  provider: "string",
  enableEtcdTLS: "boolean",
  enableTLSAuth: "boolean",
  leaderElectionTimeout: "string",
  heartbeatInterval: "string",
};

const MANAGER: Shape = {
  fields: {
    image: "string",
    env: { listOf: { fields: { name: "string", value: "string" } } },
    backupInterval: "string",
    backupRetentionDays: "integer",
    discoveryPollInterval: "string",
    listenMetricsURLs: STRINGS,
    listenClientHTTPURLs: STRINGS,
    logLevel: "integer",
  },
};

function memberFields(api: ApiVersion): Record<string, Shape> {
  return {
    name: "string",
    instanceGroup: "string",
    volumeType: "string",
    [api.iops]: "integer",
    volumeThroughput: "integer",
    volumeSize: "integer",
    [api.kmsKey]: "string",
    encryptedVolume: "boolean",
  };
}

/** `EtcdClusterSpec`, from `pkg/apis/kops/<version>/cluster.go`. */
const etcdShape = lastTwo((api: ApiVersion): Shape => ({
  fields: {
    name: "string",
    etcdMembers: { listOf: { fields: memberFields(api) } },
    version: "string",
    image: "string",
    backups: { fields: { backupStore: "string", image: "string" } },
    manager: MANAGER,
    memoryRequest: "string-or-number",
    cpuRequest: "string-or-number",
    ...(api.hasLegacyFields ? LEGACY_FIELDS : {}),
  },
}));

/** Every key under `etcdClusters`, and the types of the other fields that rules read. */
export function checkCluster(spec: Cursor, api: ApiVersion): ShapeProblems {
  const etcds = spec.get("etcdClusters");
  const problems = checkShape(etcds, { listOf: etcdShape(api) });
  const others = wrongTypesAmong([
    [spec.get("kubernetesVersion"), "string"],
    [spec.get("cloudProvider"), api.cloudShape],
    [spec.get(...api.configBase), "string"],
    [spec.get(...CILIUM_ETCD), "boolean"],
  ]);
  const malformed = etcds.items().items.flatMap((etcd) => malformedIn(etcd, api));
  return {
    wrongTypes: [...problems.wrongTypes, ...malformed, ...others],
    unknownKeys: problems.unknownKeys.map((problem) => ifMisplaced(problem, api)),
    repeatedKeys: problems.repeatedKeys,
  };
}

/** A member's key at the wrong depth is an indentation mistake, and the nearest spelling would mislead. */
function ifMisplaced(problem: Problem, api: ApiVersion): Problem {
  const { field } = problem.at;
  const key = field.slice(field.lastIndexOf("].") + 2);
  if (!Object.hasOwn(memberFields(api), key)) return problem;
  return {
    ...problem,
    message: `${code(key)} is not a known key here. It belongs on each of \`etcdMembers\`.`,
    fix: [],
  };
}

export function checkGroup(spec: Cursor): Problem[] {
  return wrongTypesAmong([
    [spec.get("role"), "string"],
    [spec.get("minSize"), "integer"],
    [spec.get("maxSize"), "integer"],
    [spec.get("subnets"), STRINGS],
    [spec.get("zones"), STRINGS],
  ]);
}

function wrongTypesAmong(fields: readonly (readonly [Cursor, Shape])[]): Problem[] {
  const problems = fields.flatMap(([cursor, shape]) => wrongTypesAt(cursor, shape));
  return uniqueBy(problems, ({ at }) => at.field);
}

/** A field can also be missing because something above it is no map. */
function wrongTypesAt(cursor: Cursor, shape: Shape): Problem[] {
  const { node, parent } = cursor;
  if (node || !parent) return checkShape(cursor, shape).wrongTypes;
  return parent.type === "mapping" ? [] : wrongTypesAt(parent, ANY_MAP);
}

/** A Go type that is narrower than the YAML type in which it is written. */
interface GoType {
  readonly name: string;
  refuses(cursor: Cursor): boolean;
}

function textual(name: string, fits: (text: string) => boolean): GoType {
  return { name, refuses: (cursor) => cursor.type === "string" && !fits(cursor.label() ?? "") };
}

function whole(name: string, fits: (value: number) => boolean): GoType {
  return {
    name,
    refuses(cursor) {
      const field = cursor.integer();
      return field.state === "known" && !fits(field.value);
    },
  };
}

const DURATION = textual("a duration such as `90s` or `24h`", (text) => parseDuration(text) !== undefined);
// Kubernetes reads missing digits as zero, so a bare `Mi` loads.
const QUANTITY = textual("a quantity such as `200m` or `512Mi`", (text) =>
  isQuantity(text.trim().replace(/^(?=[.a-z])/i, "0")),
);
const INT32 = whole("a 32-bit whole number", isInt32);
const UINT32 = whole("a 32-bit whole number from 0 up", (value) => value >= 0 && value < 2 ** 32);

function malformedIn(etcd: Cursor, api: ApiVersion): Problem[] {
  const problems: Problem[] = [];
  const check = (type: GoType, parent: Cursor, keys: readonly string[]): void => {
    for (const key of parent.node ? keys : []) {
      const at = parent.get(key);
      if (!at.node || !type.refuses(at)) continue;
      const to = at.label() ?? "";
      problems.push({ at, message: `${code(at.field)} must be ${type.name}, but it is ${code(to)}.`, to });
    }
  };
  const manager = etcd.get("manager");
  check(QUANTITY, etcd, ["memoryRequest", "cpuRequest"]);
  if (api.hasLegacyFields) check(DURATION, etcd, ["leaderElectionTimeout", "heartbeatInterval"]);
  check(DURATION, manager, ["backupInterval", "discoveryPollInterval"]);
  check(UINT32, manager, ["backupRetentionDays"]);
  check(INT32, manager, ["logLevel"]);
  for (const member of etcd.get("etcdMembers").items().items)
    check(INT32, member, ["volumeSize", api.iops, "volumeThroughput"]);
  return problems;
}
