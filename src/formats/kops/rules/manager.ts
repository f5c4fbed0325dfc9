import { uniqueBy } from "../../../core/collections.js";
import { removeField, restore } from "../../../core/edit.js";
import { differs, type Field, type Known, placeNamed, valueOf } from "../../../core/field.js";
import type { HeadRule, UpdateRule } from "../../../core/rule.js";
import { code, listOf } from "../../../core/text.js";
import { effectiveFlags, placeOfName } from "../../../etcd/flags.js";
import { clashes, etcdPairs } from "../pairs.js";
import { cluster, onEvents, onEvery, onMain } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { Etcd, KopsSpec } from "../spec.js";
import { describeChange } from "./wording.js";

export const unsupportedTuning: HeadRule<KopsSpec> = {
  id: "kops/unsupported-tuning",
  scope: "head",
  severity: "error",
  summary: "`leaderElectionTimeout` and `heartbeatInterval` are not set.",
  harm: "Only the `Legacy` provider read these fields, and kOps has removed it. kOps saves the spec, but `kops update cluster` then stops with an error.",
  remedy: "Set `ETCD_ELECTION_TIMEOUT` or `ETCD_HEARTBEAT_INTERVAL` in `manager.env`, in milliseconds.",
  upstream: "refuses",
  source: SOURCES.manager,
  examples: {
    bad: cluster.created(onEvery({ heartbeatInterval: "200ms" })),
    good: cluster.created(onEvery({ "manager.env": [{ name: "ETCD_HEARTBEAT_INTERVAL", value: "200" }] })),
  },
  check({ head }, report) {
    for (const { label, tuning } of head.etcds.items)
      for (const { key, variable, value } of tuning) {
        if (value.state !== "known") continue;
        report.problem({
          at: value.at,
          message: `The etcd cluster ${code(label)} sets ${code(key)} to ${code(value.value)}, which etcd-manager does not support.`,
          remedy: `Remove it, and set ${code(variable)} in \`manager.env\`, in milliseconds.`,
          to: value.value,
        });
      }
  },
};

/** What etcd-manager works out for each member, besides the data directory. */
const MEMBERSHIP_SETTINGS = [
  "name",
  "initial-cluster",
  "initial-cluster-state",
  "initial-cluster-token",
  "initial-advertise-peer-urls",
  "advertise-client-urls",
  "listen-peer-urls",
  "listen-client-urls",
];

const variable = (name: string, value: string) => onMain({ "manager.env": [{ name, value }] });

export const managedSettingOverridden: HeadRule<KopsSpec> = {
  id: "kops/managed-setting-overridden",
  scope: "head",
  severity: "error",
  summary:
    "`manager.env` does not replace the data directory, name or addresses that etcd-manager gives each member.",
  harm: "A variable in `manager.env` wins over etcd-manager's own value, and is the same for every member. With `ETCD_DATA_DIR`, etcd starts without the data on its volume. For a name, an address or the list of members this is only a warning: a member may then fail to join or to be restored.",
  remedy: "Remove the variable from `manager.env`.",
  upstream: "fails-later",
  source: SOURCES.process,
  examples: {
    bad: cluster.changed({}, variable("ETCD_DATA_DIR", "/var/lib/etcd")),
    good: cluster.changed({}, variable("ETCD_SNAPSHOT_COUNT", "20000")),
  },
  check({ head }, report) {
    for (const { label, flags } of head.etcds.items)
      for (const flag of effectiveFlags(flags)) {
        const isDataDirectory = flag.name === "data-dir";
        if (!isDataDirectory && !MEMBERSHIP_SETTINGS.includes(flag.name)) continue;
        const outcome = isDataDirectory
          ? "etcd would start without the data on its volume."
          : "A member may then fail to join the cluster, or to be restored from a backup.";
        report.problem({
          at: placeOfName(flag),
          severity: isDataDirectory ? "error" : "warning",
          message: `The etcd cluster ${code(label)} sets ${code(flag.written)}, which replaces the value that etcd-manager chooses for each member. ${outcome}`,
          to: flag.name,
          fix: removeField(flag.at),
        });
      }
  },
};

interface Clash {
  /** The claim to show: the one that the base did not make, if there is one. */
  readonly claim: Known<string>;
  readonly names: readonly string[];
}

/** Each value that differently named etcd clusters both claim. */
function clashesOver(
  { base, head }: { base?: KopsSpec; head: KopsSpec },
  claimsOf: (etcd: Etcd) => readonly Field<string>[],
): Clash[] {
  const claimsIn = (spec: KopsSpec | undefined): { claim: Known<string>; name: string; id: string }[] => {
    const claims = [];
    for (const etcd of spec?.etcds.items ?? [])
      for (const claim of claimsOf(etcd))
        if (claim.state === "known")
          claims.push({ claim, name: etcd.label, id: `${etcd.label} ${claim.value}` });
    return claims;
  };
  return clashes(claimsIn(head), ({ claim }) => claim.value).flatMap(([, sharing]) => {
    const names = uniqueBy(sharing, ({ name }) => name).map(({ name }) => name);
    if (names.length < 2) return [];
    const before = new Set(claimsIn(base).map(({ id }) => id));
    const { claim } = sharing.findLast(({ id }) => !before.has(id)) ?? sharing[0];
    return [{ claim, names: names.sort() }];
  });
}

export const sharedBackupStore: HeadRule<KopsSpec> = {
  id: "kops/shared-backup-store",
  scope: "head",
  severity: "error",
  summary: "Each etcd cluster has a backup store of its own.",
  harm: "The store also holds etcd-manager's control files, so a restore meant for one etcd cluster can run on the other. kOps' own validation misses this.",
  remedy: "Give each etcd cluster its own path.",
  upstream: "accepts",
  source: SOURCES.validation,
  examples: {
    bad: cluster.created(onEvery({ "backups.backupStore": "s3://backups/prod" })),
    good: cluster.created(onMain({ "backups.backupStore": "s3://backups/prod" })),
  },
  check(change, report) {
    for (const { claim, names } of clashesOver(change, ({ backups }) => [backups.store]))
      report.problem({
        at: placeNamed(claim.at, "spec.etcdClusters[*].backups.backupStore"),
        message: `The etcd clusters ${listOf(names.map(code))} share the backup store ${code(claim.value)}. A restore that is meant for one of them could run on the other.`,
        to: `${claim.value} for ${names.join()}`,
      });
  },
};

function portsOf({ metricsUrls }: Etcd): Field<string>[] {
  return metricsUrls.items.flatMap((url) => {
    const port = Number(/:(\d{1,5})(?:\/|$)/.exec(valueOf(url) ?? "")?.[1]);
    // Port 0 asks for any free one.
    return port > 0 ? [{ state: "known", value: String(port), at: url.at } as const] : [];
  });
}

const metricsOn = (port: number) => ({ "manager.listenMetricsURLs": [`http://0.0.0.0:${port}`] });

export const metricsPortClash: HeadRule<KopsSpec> = {
  id: "kops/metrics-port-clash",
  scope: "head",
  severity: "error",
  summary: "Each etcd cluster serves metrics on a port of its own.",
  harm: "The etcd clusters share their host's network, so the one that starts second cannot bind the port, and exits.",
  remedy: "Give each etcd cluster its own port.",
  upstream: "fails-later",
  source: SOURCES.manager,
  examples: {
    bad: cluster.created(onEvery(metricsOn(8081))),
    good: cluster.created({ ...onMain(metricsOn(8081)), ...onEvents(metricsOn(8082)) }),
  },
  check(change, report) {
    for (const { claim, names } of clashesOver(change, portsOf))
      report.problem({
        at: placeNamed(claim.at, "spec.etcdClusters[*].manager.listenMetricsURLs"),
        message: `The etcd clusters ${listOf(names.map(code))} serve metrics on port ${claim.value} of the same machines. Only the first to start can bind it, and the other exits.`,
        to: `${claim.value} for ${names.join()}`,
      });
  },
};

export const backupStoreChanged: UpdateRule<KopsSpec> = {
  id: "kops/backup-store-changed",
  scope: "update",
  severity: "error",
  summary: "An etcd cluster keeps its backup store.",
  harm: "If the store lacks the file `etcd-cluster-created`, etcd-manager assumes that the cluster is new, and can start an empty etcd. The default store is under `configBase`, so changing that moves the store too.",
  remedy: "Copy the whole store, with its `control` folder, to the new place. Then override this finding.",
  upstream: "accepts",
  source: SOURCES.controller,
  examples: {
    bad: cluster.changed({}, onMain({ "backups.backupStore": "s3://backups/main" })),
    good: cluster.changed(
      {},
      onMain({ "backups.backupStore": "s3://state/prod.example.com/backups/etcd/main/" }),
    ),
  },
  check(change, report) {
    for (const pair of etcdPairs(change)) {
      const [base, head] = [pair.base.backups, pair.head.backups];
      if (!differs(base.store, head.store)) continue;
      const cause = differs(base.written, head.written) ? "written" : "configBase";
      const at = placeNamed(head[cause].at, head.written.at.field);
      const subject = `The backup store of etcd cluster ${code(pair.head.label)}`;
      if (base.store.state === "absent" || head.store.state === "absent") {
        const reason = `${subject} may move. We cannot tell, because the spec has no \`configBase\`, under which the default store is kept. Set \`configBase\` to have this checked.`;
        report.unchecked({ at, reason, to: valueOf(head.store) ?? "" });
        continue;
      }
      const outcome =
        "If the new store is empty, etcd-manager assumes that the cluster is new, and can start etcd with no data.";
      report.problem({
        at,
        ...describeChange(subject, base.store, head.store, outcome),
        fix: restore(base[cause], head[cause]),
      });
    }
  },
};
