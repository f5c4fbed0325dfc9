import { groupBy, uniqueBy } from "../../core/collections.js";
import type { Cursor } from "../../core/cursor.js";
import type { Document } from "../../core/document.js";
import { digestOf } from "../../core/digest.js";
import {
  absent,
  dependingOn,
  type Field,
  firstUnknown,
  invalid,
  mapField,
  valueOf,
  withDefault,
} from "../../core/field.js";
import { type ApiVersion, apiVersionOf, V1ALPHA2 } from "./api-versions.js";
import { int32Of, labelOf, namedBy, textOf } from "./fields.js";
import { nameOf } from "./ownership.js";
import type { Group, Member, Placement } from "./spec.js";

function isControlPlane(group: Document): Field<boolean> {
  const roles = (apiVersionOf(group) ?? V1ALPHA2).controlPlaneRoles;
  const role = textOf(group.root.get("spec", "role"));
  return withDefault(
    mapField(role, (value) => roles.includes(value)),
    false,
  );
}

export function mayBeControlPlane(group: Document): boolean {
  return valueOf(isControlPlane(group)) !== false;
}

export function contentOf(parts: readonly Cursor[]): string {
  return parts.map(({ node }) => (node ? digestOf(node) : "")).join();
}

export function readGroup(document: Document): Group {
  const [name, spec] = [document.root.get("metadata", "name"), document.root.get("spec")];
  return {
    ...namedBy(name, name),
    isControlPlane: isControlPlane(document),
    sizes: ["minSize", "maxSize"].map((key) => ({ key, value: int32Of(spec.get(key)) })),
    location: contentOf([spec.get("subnets"), spec.get("zones")]),
  };
}

/** Follows a member's `instanceGroup` to its group, and on to the zone of its volume. */
export type Locator = (instanceGroup: Cursor) => Pick<Member, "groupInGit" | "placement">;

export function locator(
  spec: Cursor,
  api: ApiVersion,
  groups: readonly Document[],
  hasUnownedGroup: (name: string) => boolean,
): Locator {
  const byName = groupBy(groups, nameOf);
  const hasUnnamed = groups.some(
    (group) => group.root.get("metadata", "name").type === "unknown" && mayBeControlPlane(group),
  );
  const zoneOfSubnet = groups.length > 0 ? subnetZones(spec.get(...api.subnets)) : textOf;
  const override = textOf(spec.get(...api.openStack, "blockStorage", "override-volume-az"));
  return (instanceGroup) => {
    const name = labelOf(instanceGroup);
    const named = byName.get(name);
    const groupInGit = named ? "yes" : hasUnnamed || hasUnownedGroup(name) ? "uncertain" : "no";
    if (override.state !== "absent") return { groupInGit, placement: { zone: override } };
    const placement = named && onlyOne(named.flatMap((group) => placementsOf(group, zoneOfSubnet)));
    return { groupInGit, placement: placement ?? { zone: absent(instanceGroup) } };
  };
}

function subnetZones(subnets: Cursor): (name: Cursor) => Field<string> {
  const { items, count } = subnets.items();
  const byName = groupBy(items, (subnet) => labelOf(subnet.get("name")));
  return (name) => {
    const subnet = byName.get(labelOf(name))?.[0];
    if (subnet) return textOf(subnet.get("zone"));
    const written = textOf(name);
    if (written.state === "unknown") return written;
    // A template writes the subnet, so only its name can be compared.
    const hidden = firstUnknown([count, ...items.map((each) => textOf(each.get("name")))]);
    return hidden ? dependingOn(hidden, labelOf(name)) : invalid(name);
  };
}

/** As `FindZonesForInstanceGroup` does: the group's own zones, and those of its subnets. */
function placementsOf({ root }: Document, zoneOfSubnet: (name: Cursor) => Field<string>): Placement[] {
  const through = (key: string, zoneOf: (entry: Cursor) => Field<string>): Placement[] => {
    const { items, count } = root.get("spec", key).items();
    if (count.state === "unknown") return [{ zone: count }];
    return items.map((item) => {
      const entry = textOf(item);
      return { zone: zoneOf(item), entry: entry.state === "known" ? entry : undefined };
    });
  };
  return [...through("zones", textOf), ...through("subnets", zoneOfSubnet)];
}

function onlyOne(placements: readonly Placement[]): Placement | undefined {
  const unknown = placements.find(({ zone }) => zone.state === "unknown");
  if (unknown) return unknown;
  const zoned = placements.filter(({ zone }) => zone.state === "known");
  const distinct = uniqueBy(zoned, ({ zone }) => valueOf(zone) ?? "");
  return distinct.length === 1 ? distinct[0] : undefined;
}
