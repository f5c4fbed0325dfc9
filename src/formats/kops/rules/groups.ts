import { setValue } from "../../../core/edit.js";
import { placeNamed, valueOf } from "../../../core/field.js";
import { alsoDecidedBy } from "../../../core/places.js";
import type { HeadRule, Reporter } from "../../../core/rule.js";
import { code } from "../../../core/text.js";
import { besideCluster, cluster, group } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { Etcd, Group, KopsSpec } from "../spec.js";

function certainControlPlane({ controlPlane }: KopsSpec): Group[] {
  return controlPlane.filter(({ isControlPlane }) => valueOf(isControlPlane));
}

/** The groups that an etcd cluster's members name, if those are certainly all. */
function groupsNamedBy({ members }: Etcd): Set<string | undefined> | undefined {
  const groups = members.items.map(({ instanceGroup }) => instanceGroup);
  return [members.count, ...groups].some(({ state }) => state === "unknown")
    ? undefined
    : new Set(groups.map(valueOf));
}

export const controlPlaneWithoutMember: HeadRule<KopsSpec> = {
  id: "kops/control-plane-without-member",
  scope: "head",
  severity: "error",
  summary: "A control-plane group has a member in every etcd cluster.",
  harm: "An API server talks only to the etcd members on its own machine, so it would not start.",
  remedy: "Add a member for the group to each etcd cluster, and keep their number odd.",
  upstream: "refuses",
  source: SOURCES.groups,
  examples: {
    bad: besideCluster(group("a"), { ...group("a"), ...group("b") }),
    good: besideCluster(group("a"), { ...group("a"), ...group("b", { "spec.role": "Node" }) }),
  },
  check({ base, head }, report) {
    const groups = certainControlPlane(head);
    if (groups.length === 0) return;
    const before = base && new Set(certainControlPlane(base).map(({ label }) => label));
    for (const etcd of head.etcds.items) {
      const named = groupsNamedBy(etcd);
      const { at } = etcd.members.count;
      for (const { name, isControlPlane } of groups) {
        if (!named || name.state !== "known" || named.has(name.value)) continue;
        report.problem({
          at: placeNamed(before?.has(name.value) === false ? isControlPlane.at : at, at.field),
          message: `The control-plane group ${code(name.value)} has no member in etcd cluster ${code(etcd.label)}, so its API server could not start.`,
          to: name.value,
        });
      }
    }
  },
};

export const controlPlaneSize: HeadRule<KopsSpec> = {
  id: "kops/control-plane-size",
  scope: "head",
  severity: "error",
  summary: "A control-plane group has at most one machine.",
  harm: "The group has one volume in each etcd cluster, so a second machine would have no etcd.",
  remedy: "Keep `minSize` and `maxSize` at 1, and add groups with members of their own instead.",
  upstream: "refuses",
  source: SOURCES.groups,
  examples: {
    bad: besideCluster(group("a"), group("a", { "spec.maxSize": 2 })),
    good: besideCluster(group("a"), group("a", { "spec.minSize": 0 })),
  },
  check({ head }, report) {
    for (const { label, sizes } of certainControlPlane(head))
      for (const { key, value: size } of sizes) {
        if (size.state !== "known" || size.value <= 1) continue;
        report.problem({
          at: placeNamed(size.at, `InstanceGroup[${label}].spec.${key}`),
          message: `The control-plane group ${code(label)} has ${code(`${key}: ${size.value}`)}, but only one machine can attach its etcd volumes.`,
          to: String(size.value),
          fix: setValue(size.at, 1),
        });
      }
  },
};

export const instanceGroupMissing: HeadRule<KopsSpec> = {
  id: "kops/instance-group-missing",
  scope: "head",
  severity: "error",
  summary: "The instance group that a member names exists.",
  harm: "kOps cannot place the member's volume, and the member loses its machine. This is only a warning if the group was not in Git before either. The rule is skipped if none of the cluster's groups is in Git.",
  remedy: "Restore the instance group.",
  upstream: "fails-later",
  source: SOURCES.volumes,
  examples: { bad: besideCluster(group("a"), {}), good: cluster.created() },
  check({ base, head }, report) {
    const before = new Map(base?.groupFiles.map(({ name, path }) => [name, path]));
    for (const etcd of head.etcds.items)
      for (const { label, instanceGroup, groupInGit } of etcd.members.items) {
        if (instanceGroup.state !== "known" || groupInGit === "yes") continue;
        const { at, value: to } = instanceGroup;
        const path = before.get(to);
        // Many repositories leave all of a cluster's groups to kOps' state store.
        if (path === undefined && head.groupFiles.length === 0) continue;
        const subject = `The member ${code(label)} of etcd cluster ${code(etcd.label)} names the instance group ${code(to)}`;
        if (groupInGit === "uncertain") {
          const reason = `${subject}, which was in ${code(path ?? "")}. We can no longer tell whether that group belongs to this cluster. Check its name and its \`kops.k8s.io/cluster\` label.`;
          if (path !== undefined) report.unchecked({ at, reason, to });
        } else if (path !== undefined) {
          // In a template, the member's own line may be unchanged while a group is renamed.
          const added = head.controlPlane
            .filter((group) => !before.has(group.label))
            .map(({ name }) => name.at);
          report.problem({
            at: at.via?.length ? alsoDecidedBy(at, added) : at,
            message: `${subject}, which this change removes from ${code(path)}.`,
            from: to,
            to: "removed",
          });
        } else {
          const remedy = "Correct the name, or add the group beside the others.";
          report.problem({
            at,
            unconfirmed:
              "The group may exist only in kOps' state store, which we cannot read. Add it to the repository beside the others.",
            message: `${subject}, which is not among the cluster's groups in Git.`,
            remedy,
            to,
          });
        }
      }
    if (base && head.kind === "InstanceGroup") reportUnownedGroupMove(base, head, report);
  },
};

function reportUnownedGroupMove(base: KopsSpec, head: KopsSpec, report: Reporter): void {
  const location = head.controlPlane[0]?.location;
  if (location === base.controlPlane[0]?.location) return;
  report.unchecked({
    at: head.at,
    reason: `The subnets or zones of the control-plane group ${code(head.name)} change. We did not find its Cluster, so we cannot tell whether an etcd member changes zone. Keep the group in or below its cluster's folder.`,
    to: location,
  });
}
