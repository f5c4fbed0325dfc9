// How etcd's flags changed, from its flag definitions at every tag from 3.4.0 on.
import { compareToSeries, type EtcdVersion } from "./version.js";

const EXPERIMENTAL = "experimental-";

const REMOVED_IN: Readonly<Record<number, readonly string[]>> = {
  4: ["ca-file", "peer-ca-file"],
  5: [
    "debug",
    "log-output",
    "log-package-levels",
    "experimental-backend-bbolt-freelist-type",
    "next-cluster-version-compatible",
  ],
  6: [
    "enable-v2",
    "experimental-enable-v2v3",
    "proxy",
    "proxy-failure-wait",
    "proxy-refresh-interval",
    "proxy-dial-timeout",
    "proxy-write-timeout",
    "proxy-read-timeout",
  ],
  7: ["discovery", "discovery-proxy"],
};

/** Flags that lost the `experimental-` prefix in 3.6. */
const GRADUATED: readonly string[] = [
  "bootstrap-defrag-threshold-megabytes",
  "compact-hash-check-time",
  "compaction-batch-limit",
  "compaction-sleep-interval",
  "corrupt-check-time",
  "distributed-tracing-address",
  "distributed-tracing-instance-id",
  "distributed-tracing-sampling-rate",
  "distributed-tracing-service-name",
  "downgrade-check-time",
  "enable-distributed-tracing",
  "memory-mlock",
  "peer-skip-client-san-verification",
  "snapshot-catchup-entries",
  "warning-apply-duration",
  "warning-unary-request-duration",
  "watch-progress-notify-interval",
];

const GATES: Readonly<Record<string, string>> = {
  "experimental-initial-corrupt-check": "InitialCorruptCheck",
  "experimental-compact-hash-check-enabled": "CompactHashCheck",
  "experimental-enable-lease-checkpoint": "LeaseCheckpoint",
  "experimental-enable-lease-checkpoint-persist": "LeaseCheckpointPersist",
  "experimental-stop-grpc-service-on-defrag": "StopGRPCServiceOnDefrag",
  "experimental-txn-mode-write-with-shared-buffer": "TxnModeWriteWithSharedBuffer",
};

const NEW_IN_3_6: readonly string[] = [
  "feature-gates",
  "log-format",
  "max-learners",
  "experimental-warning-unary-request-duration",
  "discovery-token",
  "discovery-endpoints",
  "discovery-dial-timeout",
  "discovery-request-timeout",
  "discovery-keepalive-time",
  "discovery-keepalive-timeout",
  "discovery-insecure-transport",
  "discovery-insecure-skip-tls-verify",
  "discovery-cert",
  "discovery-key",
  "discovery-cacert",
  "discovery-user",
  "discovery-password",
];

const NEW_IN_3_5: readonly string[] = [
  "backend-bbolt-freelist-type",
  "client-cert-file",
  "client-key-file",
  "enable-log-rotation",
  "experimental-bootstrap-defrag-threshold-megabytes",
  "experimental-distributed-tracing-address",
  "experimental-distributed-tracing-instance-id",
  "experimental-distributed-tracing-service-name",
  "experimental-downgrade-check-time",
  "experimental-enable-distributed-tracing",
  "experimental-memory-mlock",
  "experimental-txn-mode-write-with-shared-buffer",
  "log-rotation-config-json",
  "peer-client-cert-file",
  "peer-client-key-file",
  "raft-read-timeout",
  "raft-write-timeout",
  "self-signed-cert-validity",
  "socket-reuse-address",
  "socket-reuse-port",
  "v2-deprecation",
];

/** Flags that came with a patch release: the first patch that has one, by minor release. Later minors all have it. */
const FIRST_PATCHES: Readonly<Record<string, Readonly<Record<number, number>>>> = {
  "auth-token-ttl": { 4: 10 },
  "experimental-compact-hash-check-enabled": { 5: 5 },
  "experimental-compact-hash-check-time": { 5: 5 },
  "experimental-compaction-sleep-interval": { 5: 16 },
  "experimental-distributed-tracing-sampling-rate": { 5: 11 },
  "experimental-enable-lease-checkpoint-persist": { 4: 20, 5: 2 },
  "experimental-snapshot-catchup-entries": { 5: 14 },
  "experimental-stop-grpc-service-on-defrag": { 5: 14 },
  "experimental-warning-apply-duration": { 4: 16 },
  "experimental-watch-progress-notify-interval": { 4: 11 },
  "listen-client-http-urls": { 4: 25, 5: 8 },
  "max-concurrent-streams": { 4: 20, 5: 5 },
  "next-cluster-version-compatible": { 4: 31 },
  "tls-max-version": { 4: 25, 5: 8 },
  "tls-min-version": { 4: 25, 5: 8 },
  "unsafe-no-fsync": { 4: 10 },
};

/** Older flags whose successor takes the same value. */
const RENAMED: Readonly<Record<string, string>> = {
  "ca-file": "trusted-ca-file",
  "peer-ca-file": "peer-trusted-ca-file",
  "log-output": "log-outputs",
  "experimental-backend-bbolt-freelist-type": "backend-bbolt-freelist-type",
};

const REMOVALS = new Map(
  Object.entries(REMOVED_IN).flatMap(([minor, names]) => names.map((name) => [name, Number(minor)] as const)),
);

/** The minor release of etcd 3 that first lacks a flag. */
export function removedIn(name: string): number | undefined {
  return REMOVALS.get(name) ?? (name.startsWith(EXPERIMENTAL) ? 7 : undefined);
}

/** The minor release of etcd 3 that brought a flag, for those that came with 3.5.0 or 3.6.0. */
export function addedIn(name: string): number | undefined {
  if (NEW_IN_3_5.includes(name)) return 5;
  return GRADUATED.includes(name) || NEW_IN_3_6.includes(name) ? 6 : undefined;
}

/** If a flag is newer than a version, the next release that has it: `3.6` or `3.5.8`. */
export function releaseNeededFor(name: string, version: EtcdVersion): string | undefined {
  const added = addedIn(name);
  if (added !== undefined) return compareToSeries(version, added) < 0 ? `3.${added}` : undefined;
  const firsts = Object.entries((Object.hasOwn(FIRST_PATCHES, name) && FIRST_PATCHES[name]) || {});
  const [minor, patch] = firsts.find(([each]) => compareToSeries(version, Number(each)) <= 0) ?? [];
  if (minor === undefined || patch === undefined) return undefined;
  return (compareToSeries(version, Number(minor)) || version.patch - patch) < 0
    ? `3.${minor}.${patch}`
    : undefined;
}

/** Whether a flag is known to be removed before a version, or added after it. */
export function lacksFlag(version: EtcdVersion, name: string): boolean {
  const removed = removedIn(name);
  return (
    (removed !== undefined && compareToSeries(version, removed) >= 0) ||
    releaseNeededFor(name, version) !== undefined
  );
}

/** The name that an `experimental-` flag has from 3.6 on. */
export function graduatedName(name: string): string | undefined {
  const bare = name.slice(EXPERIMENTAL.length);
  return name.startsWith(EXPERIMENTAL) && GRADUATED.includes(bare) ? bare : undefined;
}

/** The `experimental-` name of a flag that has a plain one from 3.6 on. */
export function experimentalName(name: string): string | undefined {
  return GRADUATED.includes(name) ? EXPERIMENTAL + name : undefined;
}

/** The flag that replaces a removed one, value unchanged. */
export function successorOf(name: string): string | undefined {
  return Object.hasOwn(RENAMED, name) ? RENAMED[name] : graduatedName(name);
}

/** The feature gate that replaces an `experimental-` flag from 3.6 on. */
export function gateOf(name: string): string | undefined {
  return Object.hasOwn(GATES, name) ? GATES[name] : undefined;
}
