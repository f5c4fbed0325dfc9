import { sample } from "../../core/example.js";

export const etcd = sample("etcd/etcd-main.yaml", {
  apiVersion: "druid.gardener.cloud/v1alpha1",
  kind: "Etcd",
  metadata: { name: "etcd-main", namespace: "billing" },
  spec: {
    replicas: 3,
    labels: { app: "etcd-main" },
    storageClass: "ssd",
    storageCapacity: "25Gi",
    etcd: { quota: "8Gi" },
    backup: { store: { provider: "aws", container: "billing-snapshots", prefix: "billing/etcd-main" } },
  },
});
