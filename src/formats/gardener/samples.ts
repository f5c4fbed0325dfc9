import { type Fields, sample } from "../../core/example.js";

const timeWindow = { begin: "220000+0100", end: "230000+0100" };

export const shoot = sample("shoots/billing.yaml", {
  apiVersion: "core.gardener.cloud/v1beta1",
  kind: "Shoot",
  metadata: { name: "billing", namespace: "garden-finance" },
  spec: {
    cloudProfile: { name: "aws" },
    region: "eu-west-1",
    provider: { type: "aws" },
    kubernetes: { version: "1.33.4" },
    maintenance: { timeWindow },
  },
});

export const seed = sample("seeds/ireland.yaml", {
  apiVersion: "core.gardener.cloud/v1beta1",
  kind: "Seed",
  metadata: { name: "ireland" },
  spec: {
    provider: { type: "aws", region: "eu-west-1", zones: ["eu-west-1a", "eu-west-1b", "eu-west-1c"] },
    backup: {
      provider: "aws",
      credentialsRef: { apiVersion: "v1", kind: "Secret", name: "backup", namespace: "garden" },
    },
  },
});

export const profile = sample("profiles/aws.yaml", {
  apiVersion: "core.gardener.cloud/v1beta1",
  kind: "CloudProfile",
  metadata: { name: "aws" },
  spec: {
    type: "aws",
    kubernetes: {
      versions: [
        { version: "1.34.2" },
        { version: "1.34.1", expirationDate: "2025-01-31T23:59:59Z" },
        { version: "1.33.4" },
      ],
    },
  },
});

export const garden = sample("garden.yaml", {
  apiVersion: "operator.gardener.cloud/v1alpha1",
  kind: "Garden",
  metadata: { name: "landscape" },
  spec: {
    virtualCluster: {
      kubernetes: { version: "1.33.4" },
      maintenance: { timeWindow },
      etcd: {
        main: {
          backup: { provider: "aws", bucketName: "landscape-etcd", secretRef: { name: "backup" } },
          storage: { capacity: "25Gi", className: "ssd" },
        },
      },
    },
  },
});

export const ASLEEP: Fields = { "spec.hibernation.enabled": true };
export const VERSION = "spec.kubernetes.version";
export const ENCRYPTION = "spec.kubernetes.kubeAPIServer.encryptionConfig";

export function tolerating(type: string): Fields {
  return { "spec.controlPlane.highAvailability.failureTolerance.type": type };
}

export function annotated(annotation: string, value: unknown): Fields {
  return { [`metadata.annotations.${annotation.replaceAll(".", "\\.")}`]: value };
}
