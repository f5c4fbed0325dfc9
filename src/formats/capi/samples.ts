import { type Fields, sample } from "../../core/example.js";
import { TLS_FILES } from "../kubeadm/samples.js";

export { controlPlane } from "../../etcd/samples.js";

export const CONFIGURATION = "spec.kubeadmConfigSpec.clusterConfiguration";

export const EXTERNAL = { endpoints: ["https://10.0.0.1:2379"], ...TLS_FILES };

export function withEtcd(etcd: object): Fields {
  return { [`${CONFIGURATION}.etcd`]: etcd };
}

export function onApi(version: string): Fields {
  return { apiVersion: `controlplane.cluster.x-k8s.io/${version}` };
}

export const cluster = sample("cluster.yaml", {
  apiVersion: "cluster.x-k8s.io/v1beta2",
  kind: "Cluster",
  metadata: { name: "prod" },
  spec: { topology: { classRef: { name: "standard" }, version: "v1.34.3", controlPlane: { replicas: 3 } } },
});
