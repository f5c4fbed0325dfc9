apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: orders
  namespace: garden-shop
spec:
  cloudProfile:
    name: aws
  region: eu-west-1
  purpose: production
  kubernetes:
    version: 1.33.4
  provider:
    type: aws
    workers:
      - { name: pool-a, machine: { type: m5.large }, minimum: 2, maximum: 4 }
