import { type Fields, sample } from "../core/example.js";

export const kubeadm = sample("kubeadm.yaml", {
  apiVersion: "kubeadm.k8s.io/v1beta4",
  kind: "ClusterConfiguration",
  kubernetesVersion: "v1.34.3",
});

export const controlPlane = sample("control-plane.yaml", {
  apiVersion: "controlplane.cluster.x-k8s.io/v1beta2",
  kind: "KubeadmControlPlane",
  metadata: { name: "prod" },
  spec: { replicas: 3, version: "v1.34.3" },
});

export const kops = sample("cluster.yaml", {
  apiVersion: "kops.k8s.io/v1alpha2",
  kind: "Cluster",
  metadata: { name: "prod.example.com" },
  spec: { kubernetesVersion: "1.34.2", etcdClusters: [{ name: "main" }, { name: "events" }] },
});

export function pinned(imageTag: string): Fields {
  return { "etcd.local.imageTag": imageTag };
}

export function flagged(flags: Readonly<Record<string, string>>): Fields {
  return { "etcd.local.extraArgs": Object.entries(flags).map(([name, value]) => ({ name, value })) };
}

export function members(...names: readonly string[]): Fields {
  const etcdMembers = names.map((name) => ({ name, instanceGroup: `control-plane-${name}` }));
  return { "spec.etcdClusters.*.etcdMembers": etcdMembers };
}
