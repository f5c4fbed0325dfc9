import type { Cursor } from "../../core/cursor.js";
import type { DocumentKind } from "../../core/document.js";
import { valueOf } from "../../core/field.js";
import { V1ALPHA2, V1ALPHA3 } from "./api-versions.js";

const GROUPS = ["kops.k8s.io", "kops"];

function under(root: Cursor, paths: readonly (readonly string[])[]): Cursor[] {
  return paths.map((path) => root.get("spec", ...path));
}

function isFragment(root: Cursor): boolean {
  return under(root, [["etcdClusters"], V1ALPHA2.subnets, V1ALPHA3.subnets]).every(
    (part) => part.present().state === "absent",
  );
}

export const CILIUM_ETCD = ["networking", "cilium", "etcdManaged"];

export const clusterKind: DocumentKind = {
  groups: GROUPS,
  kind: "Cluster",
  isFragment,
  matters(root) {
    if (isFragment(root)) return under(root, [["kubernetesVersion"]]);
    const versioned = [V1ALPHA2, V1ALPHA3].flatMap(({ configBase, subnets }) => [configBase, subnets]);
    return under(root, [["kubernetesVersion"], ["etcdClusters"], CILIUM_ETCD, ...versioned]);
  },
};

export const groupKind: DocumentKind = {
  groups: GROUPS,
  kind: "InstanceGroup",
  matters(root) {
    const role = valueOf(root.get("spec", "role").string());
    if (role !== undefined && !V1ALPHA2.controlPlaneRoles.includes(role)) return under(root, [["role"]]);
    return under(root, [["role"], ["minSize"], ["maxSize"], ["subnets"], ["zones"]]);
  },
};

/** The completed spec, which kOps writes to its state store and among its Terraform data files. */
export function isGeneratedPath(path: string): boolean {
  return /cluster-completed\.[^/]*$/.test(path);
}
