// How etcd's flags changed, from its flag definitions at the last tag of each minor release.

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

/** Older flags whose successor takes the same value. */
const RENAMED: Readonly<Record<string, string>> = {
  "ca-file": "trusted-ca-file",
  "peer-ca-file": "peer-trusted-ca-file",
  "log-output": "log-outputs",
  "experimental-backend-bbolt-freelist-type": "backend-bbolt-freelist-type",
};

/** The minor release of etcd 3 that first lacks a flag. */
export function removedIn(name: string): number | undefined {
  const listed = Object.entries(REMOVED_IN).find(([, names]) => names.includes(name));
  if (listed) return Number(listed[0]);
  return name.startsWith(EXPERIMENTAL) ? 7 : undefined;
}

/** The minor release of etcd 3 that first has a flag. Only additions across the 3.5 to 3.6 line are listed. */
export function addedIn(name: string): number | undefined {
  return GRADUATED.includes(name) || NEW_IN_3_6.includes(name) ? 6 : undefined;
}

/** The name that an `experimental-` flag has from 3.6 on. */
export function graduatedName(name: string): string | undefined {
  const bare = name.slice(EXPERIMENTAL.length);
  return name.startsWith(EXPERIMENTAL) && GRADUATED.includes(bare) ? bare : undefined;
}

/** The name that a flag had before it graduated in 3.6. */
export function experimentalName(name: string): string | undefined {
  return GRADUATED.includes(name) && !addedIn(EXPERIMENTAL + name) ? EXPERIMENTAL + name : undefined;
}

/** The flag that replaces a removed one, value unchanged. */
export function successorOf(name: string): string | undefined {
  return Object.hasOwn(RENAMED, name) ? RENAMED[name] : graduatedName(name);
}

/** The feature gate that replaces an `experimental-` flag from 3.6 on. */
export function gateOf(name: string): string | undefined {
  return Object.hasOwn(GATES, name) ? GATES[name] : undefined;
}
