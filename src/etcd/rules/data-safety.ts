import { removeField } from "../../core/edit.js";
import { valueOf } from "../../core/field.js";
import type { HeadRule, UpdateRule } from "../../core/rule.js";
import { code } from "../../core/text.js";
import { effectiveFlags, findFlag, setFlag } from "../flags.js";
import { parseGoBoolean } from "../go-values.js";
import { describeQuota, LARGEST_ADVISED_QUOTA, QUOTA_FLAG, quotaOf } from "../quota.js";
import { flagged, kubeadm } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { EtcdView } from "../view.js";

function whenOn(name: string, outcome: string): HeadRule<EtcdView>["check"] {
  return ({ head }, report) => {
    for (const flag of effectiveFlags(head.flags)) {
      if (flag.name !== name || !parseGoBoolean(valueOf(flag.value) ?? "")) continue;
      const message = `${code(flag.written)} is on, so ${outcome}.`;
      report.problem({ at: flag.value.at, message, to: "true", fix: removeField(flag.at) });
    }
  };
}

export const forceNewCluster: HeadRule<EtcdView> = {
  id: "etcd/force-new-cluster",
  scope: "head",
  severity: "error",
  summary: "`force-new-cluster` is never committed.",
  harm: "Each time a member starts with it, that member throws out all the others and goes on alone.",
  remedy: "Remove it. During a recovery, set it by hand on one node, for one start.",
  upstream: "accepts",
  source: SOURCES.config,
  examples: {
    bad: kubeadm.changed({}, flagged({ "force-new-cluster": "true" })),
    good: kubeadm.changed({}, flagged({ "force-new-cluster": "false" })),
  },
  check: whenOn("force-new-cluster", "each member throws out all the others whenever it restarts"),
};

export const unsafeNoFsync: HeadRule<EtcdView> = {
  id: "etcd/unsafe-no-fsync",
  scope: "head",
  severity: "error",
  summary: "etcd syncs its writes to disk.",
  harm: "With `unsafe-no-fsync`, a crash or a power cut loses writes that etcd has acknowledged.",
  remedy: "Remove it. For throwaway test clusters, turn this rule off for their paths.",
  upstream: "accepts",
  source: SOURCES.config,
  examples: {
    bad: kubeadm.changed({}, flagged({ "unsafe-no-fsync": "true" })),
    good: kubeadm.changed({}, flagged({ "unsafe-no-fsync": "false" })),
  },
  check: whenOn("unsafe-no-fsync", "a crash loses writes that etcd has acknowledged"),
};

export const quotaShrink: UpdateRule<EtcdView> = {
  id: "etcd/quota-shrink",
  scope: "update",
  severity: "warning",
  summary: "The database quota does not fall.",
  harm: "A database that is over its quota refuses writes. Removing `quota-backend-bytes`, or setting it to 0, means 2 GiB.",
  remedy: "Check the database's size first, and compact and defragment it if it is near the new quota.",
  upstream: "accepts",
  source: SOURCES.quota,
  examples: {
    bad: kubeadm.changed(flagged({ [QUOTA_FLAG]: "8589934592" }), { etcd: undefined }),
    good: kubeadm.changed(flagged({ [QUOTA_FLAG]: "2147483648" }), { etcd: undefined }),
  },
  check({ base, head }, report) {
    const [before, after] = [quotaOf(base.flags), quotaOf(head.flags)];
    if (before.state !== "known" || after.state !== "known" || after.value >= before.value) return;
    const [from, to] = [describeQuota(before.value), describeQuota(after.value)];
    const flag = findFlag(head.flags, QUOTA_FLAG);
    const old = valueOf(findFlag(base.flags, QUOTA_FLAG)?.value);
    report.problem({
      at: after.at,
      message: `The database quota falls from ${from} to ${flag ? to : `the default of ${to}`}. If the database is larger, etcd refuses writes.`,
      from,
      to,
      fix: flag && (old === undefined ? removeField(flag.at) : setFlag(flag, old)),
    });
  },
};

export const quotaTooLarge: HeadRule<EtcdView> = {
  id: "etcd/quota-too-large",
  scope: "head",
  severity: "warning",
  summary: "The database quota is at most 8 GiB.",
  harm: "etcd advises no more: a larger database is slow to defragment, to snapshot and to send to a new member. A negative quota means no limit at all.",
  remedy: "Keep `quota-backend-bytes` at or under 8589934592.",
  upstream: "accepts",
  source: SOURCES.quota,
  examples: {
    bad: kubeadm.created(flagged({ [QUOTA_FLAG]: "17179869184" })),
    good: kubeadm.created(flagged({ [QUOTA_FLAG]: "8589934592" })),
  },
  check({ head }, report) {
    const quota = quotaOf(head.flags);
    if (quota.state !== "known" || quota.value <= LARGEST_ADVISED_QUOTA) return;
    const to = describeQuota(quota.value);
    report.problem({
      at: quota.at,
      message: `The database quota is ${to}, and etcd advises at most 8 GiB.`,
      to,
    });
  },
};
