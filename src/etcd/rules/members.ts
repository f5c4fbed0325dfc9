import { groupBy } from "../../core/collections.js";
import { valueOf } from "../../core/field.js";
import type { HeadRule, UpdateRule } from "../../core/rule.js";
import { code, counted } from "../../core/text.js";
import { flagValue } from "../flags.js";
import { hostOf } from "../hosts.js";
import { failuresTolerated, quorumOf } from "../quorum.js";
import { controlPlane, flagged, kops, kubeadm, members } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { EtcdView } from "../view.js";

const MOST_MEMBERS = 7;

export const duplicateMemberName: HeadRule<EtcdView> = {
  id: "etcd/duplicate-member-name",
  scope: "head",
  severity: "warning",
  summary: "`initial-cluster` gives each host a name of its own.",
  harm: "etcd reads a repeated name as one member with several URLs, so the cluster has fewer members than it seems to.",
  remedy: "Give each host a name of its own.",
  upstream: "accepts",
  source: SOURCES.urlsMap,
  examples: {
    bad: kubeadm.created(flagged({ "initial-cluster": "a=https://10.0.0.1:2380,a=https://10.0.0.2:2380" })),
    good: kubeadm.created(flagged({ "initial-cluster": "a=https://10.0.0.1:2380,a=https://10.0.0.1:7001" })),
  },
  check({ head }, report) {
    const initial = flagValue(head.flags, "initial-cluster");
    if (initial.state !== "known") return;
    const peers = initial.value.split(",").flatMap((peer) => {
      const at = peer.indexOf("=");
      return at < 0 ? [] : [{ name: peer.slice(0, at).trim(), host: hostOf(peer.slice(at + 1)) }];
    });
    for (const [name, named] of groupBy(peers, (peer) => peer.name)) {
      const hosts = [...new Set(named.map((peer) => peer.host))].sort();
      if (hosts.length < 2) continue;
      report.problem({
        at: initial.at,
        message: `In \`initial-cluster\`, ${code(name)} names ${hosts.length} hosts (${code(hosts.join(", "))}). etcd treats them as one member, so the cluster is smaller than it looks.`,
        to: `${name}=${hosts.join()}`,
      });
    }
  },
};

export const faultToleranceReduced: UpdateRule<EtcdView> = {
  id: "etcd/fault-tolerance-reduced",
  scope: "update",
  severity: "warning",
  summary: "The cluster survives as many failures as before.",
  harm: "etcd works only while more than half of its members are up. A smaller cluster stops accepting writes after fewer failures.",
  remedy: "If you mean to shrink the cluster, take an etcd snapshot first.",
  upstream: "accepts",
  source: SOURCES.faq,
  examples: {
    bad: controlPlane.changed({}, { "spec.replicas": 1 }),
    good: controlPlane.changed({}, { "spec.replicas": 5 }),
  },
  check({ base, head }, report) {
    const [from, to] = [valueOf(base.memberCount), valueOf(head.memberCount)];
    if (from === undefined || to === undefined || failuresTolerated(to) >= failuresTolerated(from)) return;
    report.problem({
      at: head.memberCount.at,
      message: `etcd goes from ${counted(from, "member")} to ${to}. It could lose ${counted(failuresTolerated(from), "member")} and keep working, and now it ${failuresTolerated(to) === 0 ? "stops if any member fails" : `can lose only ${failuresTolerated(to)}`}.`,
      from: String(from),
      to: String(to),
    });
  },
};

export const tooManyMembers: HeadRule<EtcdView> = {
  id: "etcd/too-many-members",
  scope: "head",
  severity: "warning",
  summary: "etcd has at most seven members.",
  harm: "Every write waits for more than half of the members, so more of them make etcd slower.",
  remedy: "Use three or five members.",
  upstream: "accepts",
  source: SOURCES.faq,
  examples: {
    bad: controlPlane.created({ "spec.replicas": 9 }),
    good: controlPlane.created({ "spec.replicas": 7 }),
  },
  check({ head }, report) {
    const count = valueOf(head.memberCount);
    if (count === undefined || count <= MOST_MEMBERS) return;
    report.problem({
      at: head.memberCount.at,
      message: `etcd has ${counted(count, "member")}, so each write waits for ${quorumOf(count)} of them. etcd advises at most ${MOST_MEMBERS} members.`,
      to: String(count),
    });
  },
};

export const quorumLoss: UpdateRule<EtcdView> = {
  id: "etcd/quorum-loss",
  scope: "update",
  severity: "error",
  summary: "More than half of the existing members stay in the cluster.",
  harm: "If half of the members or more go at once, etcd loses its quorum. It then accepts no writes, not even the one that would remove those members, and has to be restored from a backup. Cluster API removes one member at a time, so the rule does not apply there.",
  remedy:
    "Remove or replace one member in each pull request, and take it out of etcd with `etcdctl member remove` before its machine is deleted.",
  upstream: "accepts",
  source: SOURCES.reconfiguration,
  examples: {
    bad: kops.changed(members("a", "b", "c"), members("a")),
    good: kops.changed(members("a", "b", "c"), members("c", "b", "a")),
  },
  check({ base, head }, report) {
    if (!base.memberNames || !head.memberNames) return;
    if (base.memberNames.every((name, index) => name === head.memberNames?.[index])) return;
    const [before, after] = [new Set(base.memberNames), new Set(head.memberNames)];
    const gone = [...before].filter((name) => !after.has(name)).sort();
    const staying = before.size - gone.length;
    if (gone.length === 0 || staying >= quorumOf(before.size)) return;
    report.problem({
      at: head.memberCount.at,
      message: `Removing ${code(gone.join(", "))} leaves ${staying} of ${counted(before.size, "member")}, but etcd needs ${quorumOf(before.size)} to accept a write. The cluster would stop, and would have to be restored from a backup.`,
      from: [...before].sort().join(),
      to: [...after].sort().join(),
    });
  },
};
