apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: prod.example.com
spec:
  cloudProvider: aws
  configBase: s3://state/prod.example.com
  kubernetesVersion: 1.34.2
  etcdClusters:
    - name: main
      etcdMembers:
        - { name: a, instanceGroup: control-plane-a }
        - { name: b, instanceGroup: control-plane-b }
        - { name: c, instanceGroup: control-plane-c }
    - name: events
      etcdMembers:
        - { name: a, instanceGroup: control-plane-a }
        - { name: b, instanceGroup: control-plane-b }
        - { name: c, instanceGroup: control-plane-c }
  networkCIDR: 172.20.0.0/16
  networking:
    cni: {}
  subnets:
    - { name: private-a, type: Private, zone: eu-west-1a }
    - { name: private-b, type: Private, zone: eu-west-1b }
    - { name: private-c, type: Private, zone: eu-west-1c }
