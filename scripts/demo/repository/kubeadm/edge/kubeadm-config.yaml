apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: edge
kubernetesVersion: v1.34.3
controlPlaneEndpoint: edge.example.com:6443
etcd:
  local:
    dataDir: /var/lib/etcd
