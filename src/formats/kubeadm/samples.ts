import type { Fields } from "../../core/example.js";

export { flagged, kubeadm, pinned } from "../../etcd/samples.js";

export const TLS_FILES = {
  caFile: "/etc/kubernetes/pki/etcd/ca.crt",
  certFile: "/etc/kubernetes/pki/apiserver-etcd-client.crt",
  keyFile: "/etc/kubernetes/pki/apiserver-etcd-client.key",
};

export function external(endpoints: readonly string[], files: object = TLS_FILES): Fields {
  return { etcd: { external: { endpoints, ...files } } };
}

export function onKubernetes(kubernetesVersion: string, api = "v1beta4"): Fields {
  return { apiVersion: `kubeadm.k8s.io/${api}`, kubernetesVersion };
}
