import { cached } from "../../core/collections.js";
import type { Document } from "../../core/document.js";
import { type Field, firstUnknown, valueOf } from "../../core/field.js";
import type { Side, Subject } from "../../core/format.js";
import { folderOf, isUnder } from "../../core/paths.js";
import { textOf } from "./fields.js";
import { assignGroups, clusterLabelOf, nameOf, type Ownership } from "./ownership.js";
import { pinFinder, type Pins } from "./pins/pins.js";
import { mayBeControlPlane } from "./read-groups.js";
import type { KopsSpec } from "./spec.js";

/** What belongs together on one side. Its fields are read later, and only if it is judged. */
export interface Reading {
  /** A cluster, or a control-plane group whose cluster was not found. */
  readonly document: Document;
  readonly groups: readonly Document[];
  readonly pins: Pins;
  /** Whether a group of this name lies elsewhere and could still be this cluster's. */
  readonly hasUnownedGroup: (name: string) => boolean;
  readonly possibleOwner?: KopsSpec["possibleOwner"];
}

const NO_PINS: Pins = { disagreeing: [], skipFlags: [] };

export async function read(side: Side): Promise<Subject<Reading>[]> {
  const { clusters, unownedGroups } = assignGroups(side.documents);
  const pinsOf = await pinFinder([...clusters.keys()], side.files);
  const unownedGroupsOf = unownedGroupFinder(unownedGroups);
  return [
    ...[...clusters].map(([document, groups]) =>
      clusterSubject({
        document,
        groups,
        pins: pinsOf(document),
        hasUnownedGroup: unownedGroupsOf(document),
      }),
    ),
    ...unownedGroups.filter(mayBeControlPlane).map((group) => unownedGroupSubject(group, clusters)),
  ];
}

function clusterSubject(reading: Reading): Subject<Reading> {
  const { document, groups, pins } = reading;
  const name = nameOf(document);
  return {
    name: name || document.path,
    identities: [name || document.path],
    document,
    inputs: [
      ...groups,
      ...groups.flatMap(({ condition }) => condition?.token ?? []),
      `kOps ${pins.pin?.value ?? "unpinned"}`,
      `${pins.skipFlags.length > 0}`,
      ...(pins.overruled ? ["a pin differs"] : []),
    ],
    reading,
  };
}

function unownedGroupSubject(document: Document, clusters: Ownership["clusters"]): Subject<Reading> {
  const possibleOwner = (): Field<string> | undefined =>
    firstUnknown(
      [...clusters.keys()]
        .filter(({ path }) => isUnder(folderOf(path), document.path))
        .map(({ root }) => textOf(root.get("metadata", "name"))),
    );
  const cluster = clusterLabelOf(document).label();
  return {
    name: cluster ?? nameOf(document),
    identities: [`${cluster ?? ""}/${nameOf(document)}`],
    document,
    reading: { document, groups: [document], pins: NO_PINS, hasUnownedGroup: () => false, possibleOwner },
  };
}

function literalNameOf({ root }: Document): string | undefined {
  return valueOf(textOf(root.get("metadata", "name")));
}

function unownedGroupFinder(
  unownedGroups: readonly Document[],
): (cluster: Document) => Reading["hasUnownedGroup"] {
  const labelsByName = new Map<string, Set<string | undefined>>();
  for (const group of unownedGroups)
    cached(labelsByName, nameOf(group), () => new Set()).add(valueOf(textOf(clusterLabelOf(group))));
  return (cluster) => (name) => {
    const labels = labelsByName.get(name);
    if (!labels) return false;
    const clusterName = literalNameOf(cluster);
    return clusterName === undefined || labels.has(undefined) || labels.has(clusterName);
  };
}
