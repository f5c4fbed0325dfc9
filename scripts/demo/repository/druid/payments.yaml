apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: etcd-main
  namespace: payments
spec:
  replicas: 3
  labels:
    app: etcd-main
  storageCapacity: 25Gi
  etcd:
    quota: 8Gi
  backup:
    fullSnapshotSchedule: 0 1 * * *
    store:
      provider: aws
      container: payments-snapshots
      prefix: payments/etcd-main
