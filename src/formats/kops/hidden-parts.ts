import { type Field, firstUnknown, type Listing, valueOf } from "../../core/field.js";
import type { Sides } from "../../core/format.js";
import { type Gap, gapForLackOf } from "../../core/rule.js";
import { code } from "../../core/text.js";
import { etcdPairs } from "./pairs.js";
import type { Group, KopsSpec, Named } from "./spec.js";

/** Edits that rules would judge if a template did not hide another part of the cluster, which is itself unchanged. */
export function hiddenPartGaps({ base, head }: Sides<KopsSpec>): Gap[] {
  if (!base || !head) return unownedGroupGaps(base ?? head, head ? "adds" : "removes");
  return [
    ...upgradeGaps(base, head),
    ...groupGaps(base, head),
    ...lostNameGaps(base.etcds, head.etcds),
    ...etcdPairs({ base, head }).flatMap((etcd) => lostNameGaps(etcd.base.members, etcd.head.members)),
  ];
}

function upgradeGaps(base: KopsSpec, head: KopsSpec): Gap[] {
  const [from, to] = [valueOf(base.kubernetes), valueOf(head.kubernetes)];
  const { count } = head.etcds;
  if (head.kops.movedAt) return gapForLackOf(count, "The kOps release changes.", head.kops.movedAt);
  return from !== undefined && to !== undefined && from !== to
    ? gapForLackOf(count, `Kubernetes goes from 1.${from} to 1.${to}.`, head.kubernetes.at)
    : [];
}

function groupGaps(base: KopsSpec, head: KopsSpec): Gap[] {
  const onlyIn = (own: KopsSpec, other: KopsSpec): Group | undefined =>
    own.controlPlane.find(
      ({ label, location, isControlPlane }) =>
        valueOf(isControlPlane) &&
        !other.controlPlane.some((each) => each.label === label && each.location === location),
    );
  const group = onlyIn(head, base) ?? onlyIn(base, head);
  if (!group) return [];
  const members = head.etcds.items.map((etcd) => etcd.members);
  const links: Field<unknown>[] = [
    head.etcds.count,
    ...members.flatMap(({ count, items }) => [count, ...items.map(({ instanceGroup }) => instanceGroup)]),
    ...members.flatMap(({ items }) =>
      items.flatMap(({ groupInGit }) => (groupInGit === "yes" ? [] : group.name)),
    ),
  ];
  const edit = `The control-plane group ${code(group.label)} is added, removed or moved.`;
  return gapForLackOf(firstUnknown(links), edit, group.at);
}

function lostNameGaps(base: Listing<Named>, head: Listing<Named>): Gap[] {
  const hidden = firstUnknown(head.items.map(({ name }) => name));
  const lost =
    hidden &&
    base.items.find(
      ({ name, label }) => name.state === "known" && !head.items.some((each) => each.label === label),
    );
  return lost
    ? gapForLackOf(hidden, `This change takes ${code(lost.label)} out of ${code(head.count.at.field)}.`)
    : [];
}

function unownedGroupGaps(spec: KopsSpec | undefined, verb: string): Gap[] {
  const [group] = spec?.controlPlane ?? [];
  if (!group) return [];
  const edit = `This change ${verb} the control-plane group ${code(group.label)}, which may belong to the cluster beside it.`;
  return gapForLackOf(spec?.possibleOwner?.(), edit, group.at);
}
