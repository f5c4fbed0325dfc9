import { placeNamed, valueOf } from "../../../core/field.js";
import type { HeadRule } from "../../../core/rule.js";
import { code, counted } from "../../../core/text.js";
import { evenMembersRule } from "../../../kubernetes/shared-rules.js";
import { clashes } from "../pairs.js";
import { cluster, members, onEvery, onMain } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { KopsSpec } from "../spec.js";

const THREE = onEvery({ etcdMembers: members("a", "b", "c") });

export const membersRequired: HeadRule<KopsSpec> = {
  id: "kops/members-required",
  scope: "head",
  severity: "error",
  summary: "An etcd cluster has members.",
  harm: "With no member, no machine runs it.",
  remedy: "Add one, three or five `etcdMembers`.",
  upstream: "refuses",
  source: SOURCES.validation,
  examples: { bad: cluster.created(onMain({ etcdMembers: [] })), good: cluster.created() },
  check({ head }, report) {
    for (const { label, members: listed } of head.etcds.items) {
      if (listed.count.state === "unknown" || listed.items.length > 0) continue;
      report.problem({
        at: listed.count.at,
        message: `The etcd cluster ${code(label)} has no members.`,
        to: "0",
      });
    }
  },
};

export const evenMembers = evenMembersRule<KopsSpec>(
  {
    id: "kops/even-members",
    severity: "error",
    summary: "An etcd cluster has an odd number of members.",
    harm: "An even number survives no more failures than one member fewer does, and has one more machine that can fail.",
    remedy: "Use one, three or five members.",
    upstream: "refuses",
    source: SOURCES.validation,
    examples: {
      bad: cluster.created(onEvery({ etcdMembers: members("a", "b") })),
      good: cluster.created(THREE),
    },
  },
  ({ etcds }) =>
    etcds.items.map((etcd) => ({
      count: etcd.members.count,
      subject: `The etcd cluster ${code(etcd.label)}`,
    })),
);

export const memberIncomplete: HeadRule<KopsSpec> = {
  id: "kops/member-incomplete",
  scope: "head",
  severity: "error",
  summary: "A member has a `name` and an `instanceGroup`.",
  harm: "kOps names the member's volume after `name`, and creates it in the zone of `instanceGroup`.",
  remedy: "Give the member a `name` and an `instanceGroup`.",
  upstream: "refuses",
  source: SOURCES.validation,
  examples: { bad: cluster.created(onMain({ etcdMembers: [{ name: "a" }] })), good: cluster.created() },
  check({ head }, report) {
    for (const etcd of head.etcds.items)
      for (const { label, name, instanceGroup, at } of etcd.members.items) {
        if (name.state !== "absent" && instanceGroup.state !== "absent") continue;
        const lacking = Object.entries({ name, instanceGroup }).filter(
          ([, field]) => field.state === "absent",
        );
        const keys = lacking.map(([key]) => code(key)).join(" and no ");
        report.problem({
          // A nameless member goes by its group rather than by its position, which may change.
          at: placeNamed(at, `${etcd.members.count.at.field}[${label || (valueOf(instanceGroup) ?? "")}]`),
          message: `${label ? `The member ${code(label)}` : "A member"} of etcd cluster ${code(etcd.label)} has no ${keys}, so kOps cannot create its volume.`,
          to: keys,
        });
      }
  },
};

export const duplicateMember: HeadRule<KopsSpec> = {
  id: "kops/duplicate-member",
  scope: "head",
  severity: "error",
  summary: "No two members of an etcd cluster share a name.",
  harm: "Both would claim one volume. kOps saves the spec, but `kops update cluster` then stops with an error.",
  remedy: "Rename one of them.",
  upstream: "refuses",
  source: SOURCES.populate,
  examples: {
    bad: cluster.created({ ...THREE, ...onMain({ "etcdMembers.2.name": "a" }) }),
    good: cluster.created(THREE),
  },
  check({ head }, report) {
    for (const etcd of head.etcds.items)
      for (const [name, duplicates] of clashes(etcd.members.items, (member) => valueOf(member.name)))
        report.problem({
          at: (duplicates.at(-1) ?? duplicates[0]).name.at,
          message: `${counted(duplicates.length, "member")} of etcd cluster ${code(etcd.label)} are called ${code(name)}, so they would claim the same volume.`,
          to: String(duplicates.length),
        });
  },
};

export const sharedInstanceGroup: HeadRule<KopsSpec> = {
  id: "kops/shared-instance-group",
  scope: "head",
  severity: "warning",
  summary: "Each member of an etcd cluster has an instance group of its own.",
  harm: "Members in one group fail together, so the cluster survives fewer failures than their number suggests.",
  remedy: "Give each member its own control-plane group.",
  upstream: "accepts",
  source: SOURCES.populate,
  examples: {
    bad: cluster.created({ ...THREE, ...onMain({ "etcdMembers.2.instanceGroup": "control-plane-a" }) }),
    good: cluster.created(THREE),
  },
  check({ head }, report) {
    for (const { label, members: listed } of head.etcds.items)
      for (const [group, sharing] of clashes(listed.items, (member) => valueOf(member.instanceGroup)))
        report.problem({
          at: placeNamed((sharing.at(-1) ?? sharing[0]).instanceGroup.at, listed.count.at.field),
          message: `${counted(sharing.length, "member")} of etcd cluster ${code(label)} share the instance group ${code(group)}, and would fail together.`,
          to: `${sharing.length} in ${group}`,
        });
  },
};
