import { lastTwo } from "../../core/collections.js";
import { type Cursor, unknownFrom } from "../../core/cursor.js";
import type { Document } from "../../core/document.js";
import { absent, type Field, invalid, type Place, placeNamed } from "../../core/field.js";
import type { Sides } from "../../core/format.js";
import type { Problem } from "../../core/rule.js";
import type { ShapeProblems } from "../../core/shape.js";
import { code } from "../../core/text.js";
import { type ApiVersion, apiVersionOf } from "./api-versions.js";
import { neededIf, textOf } from "./fields.js";
import { CILIUM_ETCD, clusterKind, groupKind } from "./kinds.js";
import { nameOf } from "./ownership.js";
import type { Reading } from "./read.js";
import { readEtcds } from "./read-etcd.js";
import { contentOf, locator, mayBeControlPlane, readGroup } from "./read-groups.js";
import { assumedKops, honoursImage, type Kops, pinnedKops, type Requirements } from "./releases/choose.js";
import { checkCluster, checkGroup } from "./shapes.js";
import type { KopsSpec, UnreadDocument } from "./spec.js";
import { defaultVersion, kubernetesOf, kubernetesReleaseOf } from "./versions.js";

export function resolve(own: Reading, pair: Sides<Reading>): KopsSpec {
  const { document, groups, pins } = own;
  const isCluster = document.kind === "Cluster";
  const api = isCluster ? apiVersionOf(document) : undefined;
  const name = document.root.get("metadata", "name");
  const controlPlane = groups.filter(mayBeControlPlane);
  const readable = controlPlane.filter((group) => apiVersionOf(group));
  const kops = kopsOf(own, pair);
  const cluster = api ? readCluster(own, pair, api, kops) : nothingRead(name);
  let shape: ShapeProblems | undefined;
  return {
    kind: isCluster ? "Cluster" : "InstanceGroup",
    name: nameOf(document),
    at: name,
    identity: [
      document.version,
      neededIf(pair.base !== undefined, textOf(name)),
      ...(isCluster && pair.base ? controlPlane.flatMap(conditionOf) : []),
    ],
    unreadDocuments: (isCluster ? [document, ...controlPlane] : controlPlane).flatMap(ifUnread),
    kops,
    disagreeingPins: pins.disagreeing,
    overruledPin: pins.overruled,
    skipFlags: pins.skipFlags,
    extraEtcdVersions: document.settings.lists.extraEtcdVersions ?? [],
    kubernetes: cluster.kubernetes,
    kubernetesRelease: cluster.kubernetes.state === "known" ? kubernetesReleaseOf(specOf(own)) : undefined,
    ciliumNeedsEtcd: cluster.ciliumNeedsEtcd,
    etcds: cluster.etcds,
    // The base's is asked for only where the head has a problem. A getter would slow every read of this object.
    shape: () => (shape ??= shapeOf(api && checkCluster(specOf(own), api), readable)),
    controlPlane: readable.map(readGroup),
    groupFiles: groups.map((group) => ({ name: nameOf(group), path: group.path })),
    possibleOwner: own.possibleOwner,
  };
}

type ClusterFields = Pick<KopsSpec, "kubernetes" | "ciliumNeedsEtcd" | "etcds">;

function readCluster(own: Reading, pair: Sides<Reading>, api: ApiVersion, kops: Kops): ClusterFields {
  const spec = specOf(own);
  const base = pair.base && specOf(pair.base);
  const kubernetes = kubernetesOf(spec);
  const etcds = readEtcds({
    spec,
    api,
    kops,
    kubernetes,
    defaultAt: selectsDefault(kops, kubernetes, base),
    locate: locator(spec, api, own.groups, own.hasUnownedGroup),
    base,
    imageLocks: honoursImage(kops) || (pair.base !== undefined && honoursImage(kopsOf(pair.base, pair))),
  });
  return {
    kubernetes,
    ciliumNeedsEtcd: spec.get(...CILIUM_ETCD).boolean(),
    etcds,
  };
}

/** Fields that every rule skips. */
function nothingRead(at: Place): ClusterFields {
  return {
    kubernetes: absent(at),
    ciliumNeedsEtcd: absent(at),
    etcds: { items: [], count: invalid(at) },
  };
}

function specOf({ document }: Reading): Cursor {
  return document.root.get("spec");
}

/** A pin on one side holds for both, and so does an assumption, so that neither reads as an upgrade. */
function kopsOf(own: Reading, { base, head }: Sides<Reading>): Kops {
  const pin = own.pins.pin ?? base?.pins.pin ?? head?.pins.pin;
  if (!pin) return assumedFor(head ?? own)(base);
  const kops = { ...pinnedKops(pin), isFromOtherSide: !own.pins.pin };
  const before = base?.pins.pin;
  return before && pinnedKops(before).name !== kops.name ? { ...kops, movedAt: pin.at } : kops;
}

/** Both sides ask for the same assumption. */
const assumedFor = lastTwo((latest: Reading) =>
  lastTwo((base: Reading | undefined) =>
    assumedKops(kubernetesOf(specOf(latest)), requirementsOf({ base, head: latest })),
  ),
);

function requirementsOf({ base, head }: Sides<Reading>): Requirements {
  const [kubernetesMinors, etcdVersions, etcdClusterNames] = [
    new Set<number>(),
    new Set<string>(),
    new Set<string>(),
  ];
  let hasImage = false;
  for (const side of [base, head]) {
    if (!side) continue;
    const spec = specOf(side);
    const kubernetes = kubernetesOf(spec);
    if (kubernetes.state === "known") kubernetesMinors.add(kubernetes.value);
    for (const etcd of spec.get("etcdClusters").items().items) {
      const version = textOf(etcd.get("version"));
      if (version.state === "known") etcdVersions.add(version.value.replace(/^v/, ""));
      const name = textOf(etcd.get("name"));
      if (name.state === "known") etcdClusterNames.add(name.value);
      hasImage ||= textOf(etcd.get("image")).state !== "absent";
    }
  }
  return {
    hasImage,
    kubernetesMinors: [...kubernetesMinors],
    etcdVersions: [...etcdVersions],
    etcdClusterNames: [...etcdClusterNames],
  };
}

/** The moved pin, unless the new Kubernetes version would have changed the default without it. */
function selectsDefault(kops: Kops, kubernetes: Field<number>, base: Cursor | undefined): Place {
  if (!kops.movedAt || !base) return kubernetes.at;
  return defaultVersion(kops, kubernetesOf(base)) === defaultVersion(kops, kubernetes)
    ? kops.movedAt
    : kubernetes.at;
}

/** Whether a template renders a group at all. */
function conditionOf({ condition, root }: Document): Field<string>[] {
  if (!condition) return [];
  const at = placeNamed(root, `InstanceGroup[${root.get("metadata", "name").label() ?? ""}]`);
  return [unknownFrom(condition, condition.token, at)];
}

function ifUnread(document: Document): UnreadDocument[] {
  if (apiVersionOf(document)) return [];
  const { kind, root } = document;
  const at = root.get("apiVersion");
  const content = contentOf((kind === "Cluster" ? clusterKind : groupKind).relevantFields(root));
  return [{ kind, name: nameOf(document), apiVersion: at.label() ?? "", at, content }];
}

function shapeOf(ofCluster: ShapeProblems | undefined, groups: readonly Document[]): ShapeProblems {
  const { wrongTypes = [], unknownKeys = [], repeatedKeys = [] } = ofCluster ?? {};
  return { wrongTypes: [...wrongTypes, ...groups.flatMap(wrongTypesOf)], unknownKeys, repeatedKeys };
}

function wrongTypesOf(group: Document): Problem[] {
  const name = nameOf(group);
  return checkGroup(group.root.get("spec")).map((problem) => ({
    ...problem,
    at: placeNamed(problem.at, `InstanceGroup[${name}].${problem.at.field}`),
    message: `In the instance group ${code(name)}, ${problem.message}`,
  }));
}
