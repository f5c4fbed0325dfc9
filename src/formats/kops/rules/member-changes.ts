import { restore, setValue } from "../../../core/edit.js";
import { differs, placeNamed, valueOf } from "../../../core/field.js";
import type { Problem, UpdateRule } from "../../../core/rule.js";
import { code, counted, listOf } from "../../../core/text.js";
import { quorumOf } from "../../../etcd/quorum.js";
import { allNames, etcdPairs, haveSameLabels, memberPairs, type Pair } from "../pairs.js";
import { besideCluster, cluster, group, members, onEvery, onMembers } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { Etcd, KopsSpec, Member } from "../spec.js";

const withMembers = (...names: string[]) => onEvery({ etcdMembers: members(...names) });

export const memberInstanceGroupImmutable: UpdateRule<KopsSpec> = {
  id: "kops/member-instance-group-immutable",
  scope: "update",
  severity: "error",
  summary: "A member stays in its instance group.",
  harm: "The member's volume was made for that group's zone, and holds its data.",
  remedy: "Restore the member's `instanceGroup`.",
  upstream: "refuses",
  source: SOURCES.update,
  examples: {
    bad: cluster.changed({}, onMembers({ instanceGroup: "control-plane-b" })),
    good: cluster.changed(withMembers("a", "b", "c"), withMembers("c", "b", "a")),
  },
  check(change, report) {
    for (const { base, head, etcd } of memberPairs(change)) {
      // A member with no group was never built, so giving it one is a repair.
      if (base.instanceGroup.state !== "known" || !differs(base.instanceGroup, head.instanceGroup)) continue;
      const [from, to] = [base.instanceGroup.value, valueOf(head.instanceGroup) ?? ""];
      report.problem({
        at: head.instanceGroup.at,
        message: `The member ${code(head.label)} of etcd cluster ${code(etcd.label)} moves from instance group ${code(from)} to ${to ? code(to) : "none"}. kOps does not allow that, because the member's volume belongs to its group.`,
        from,
        to,
        fix: restore(base.instanceGroup, head.instanceGroup),
      });
    }
  },
};

/** Undefined where the members stay, and where a template hides some of either side. */
function memberChangesOf({
  base,
  head,
}: Pair<Etcd>): { before: string[]; gone: string[]; added: string[] } | undefined {
  if (haveSameLabels(base.members, head.members)) return undefined;
  const [before, after] = [allNames(base.members), allNames(head.members)];
  if (!before || !after) return undefined;
  const only = (names: Set<string>, others: Set<string>): string[] =>
    [...names].filter((name) => !others.has(name)).sort();
  return { before: [...before], gone: only(before, after), added: only(after, before) };
}

export const memberRemoved: UpdateRule<KopsSpec> = {
  id: "kops/member-removed",
  scope: "update",
  severity: "error",
  summary: "A member is removed from the running etcd before it is removed from the spec.",
  harm: "kOps does not remove a member from the running etcd. The absent member still counts towards quorum, so the next failure can stop the cluster. Renaming a member counts as removing it. Removing one of an even number of members is only a warning, because kOps never creates an even number.",
  remedy:
    "Restore the member. If you mean to remove it, take a backup, run `etcdctl member remove`, and then override this finding.",
  upstream: "accepts",
  source: SOURCES.memberRemoval,
  examples: {
    bad: cluster.changed(withMembers("a", "b", "c", "d", "e"), withMembers("a", "b", "c")),
    good: cluster.changed(withMembers("a", "b", "c"), withMembers("c", "b", "a")),
  },
  check(change, report) {
    for (const pair of etcdPairs(change)) {
      const { before, gone } = memberChangesOf(pair) ?? { before: [], gone: [] };
      // With less than a quorum left, `etcd/quorum-loss` says more.
      if (before.length - gone.length < quorumOf(before.length)) continue;
      const { label, members: listed } = pair.head;
      for (const name of gone)
        report.problem({
          at: placeNamed(listed.count.at, `${listed.count.at.field}[${name}]`),
          message: `The member ${code(name)} is removed from etcd cluster ${code(label)}, but kOps does not remove it from the running etcd. etcd would count it as a failed member, so it would survive fewer failures.`,
          from: name,
          to: "removed",
        });
    }
  },
};

export const memberAdded: UpdateRule<KopsSpec> = {
  id: "kops/member-added",
  scope: "update",
  severity: "notice",
  summary: "Adding members needs a rolling update of the control plane.",
  harm: "The control-plane nodes that are running keep the old list of members until they are replaced.",
  remedy: "Apply the change, wait for the new members to join, then roll the old control-plane nodes.",
  upstream: "accepts",
  source: SOURCES.volumes,
  examples: {
    bad: cluster.changed({}, withMembers("a", "b", "c")),
    good: cluster.created(withMembers("a", "b", "c")),
  },
  check(change, report) {
    for (const pair of etcdPairs(change)) {
      const names = memberChangesOf(pair);
      if (!names || names.gone.length > 0 || names.added.length === 0) continue;
      const { before, added } = names;
      report.problem({
        at: pair.head.members.count.at,
        message: `The etcd cluster ${code(pair.head.label)} grows from ${counted(before.length, "member")} to ${before.length + added.length} by adding ${listOf(added.map(code))}.`,
        from: String(before.length),
        to: added.join(),
      });
    }
  },
};

export const memberZoneChanged: UpdateRule<KopsSpec> = {
  id: "kops/member-zone-changed",
  scope: "update",
  severity: "error",
  summary: "A member stays in its zone.",
  harm: "A volume cannot change zone, so the member's new machine could not attach its data. This is only a warning if the member's group now has no zone, or several.",
  remedy: "Keep the member's instance group, and that group's subnet, in the old zone.",
  upstream: "fails-later",
  source: SOURCES.awsVolume,
  examples: {
    bad: besideCluster(group("a"), group("a", { "spec.subnets": ["private-b"] })),
    good: besideCluster(group("a"), group("a", { "spec.machineType": "m7i.large" })),
  },
  check(change, report) {
    for (const { base, head, etcd } of memberPairs(change)) {
      const from = valueOf(base.placement.zone);
      const to = valueOf(head.placement.zone);
      if (from === undefined || from === to) continue;
      const subject = `The member ${code(head.label)} of etcd cluster ${code(etcd.label)}`;
      const field = `${head.at.field}.zone`;
      if (to !== undefined) {
        const { at, fix } = causeOfMove({ base, head });
        const message = `${subject} moves from zone ${code(from)} to ${code(to)}, but the volume with its data cannot move to another zone.`;
        report.problem({ at: placeNamed(at, field), message, from, to, fix });
      } else if (lacksZone(head)) {
        const at = placeNamed(head.placement.zone.at, field);
        const message = `${subject} has its volume in zone ${code(from)}, but its instance group's subnets are no longer in exactly one zone, as kOps requires.`;
        report.problem({ at, severity: "warning", message, from, to: "no one zone" });
      }
    }
  },
};

/** Its group has no zone, has several, or names a subnet that the cluster lacks. */
function lacksZone({ groupInGit, placement: { zone } }: Member): boolean {
  return (
    groupInGit === "yes" &&
    (zone.state === "absent" || (zone.state === "unknown" && zone.cause === "invalid"))
  );
}

/** The first link that changed, on the way from member to group to subnet to zone. */
function causeOfMove({ base, head }: Pair<Member>): Pick<Problem, "at" | "fix"> {
  if (differs(base.instanceGroup, head.instanceGroup))
    return { at: head.instanceGroup.at, fix: restore(base.instanceGroup, head.instanceGroup) };
  const [before, after] = [base.placement, head.placement];
  if (before.entry && after.entry && differs(before.entry, after.entry))
    return { at: after.entry.at, fix: setValue(after.entry.at, before.entry.value) };
  return { at: after.zone.at, fix: restore(before.zone, after.zone) };
}
