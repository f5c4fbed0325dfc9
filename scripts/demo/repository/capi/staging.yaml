apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: staging
  namespace: clusters
spec:
  replicas: 3
  version: v1.34.3
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: staging
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        certSANs: [staging.example.com]
