import type { Shape } from "../../core/shape.js";

type Fields = Readonly<Record<string, Shape>>;

const STRINGS: Shape = { listOf: "string" };

const ENV_SOURCE: Shape = {
  fields: {
    fieldRef: "any",
    resourceFieldRef: "any",
    configMapKeyRef: "any",
    secretKeyRef: "any",
    fileKeyRef: "any",
  },
};

/** What differs between the API versions of kubeadm and Cluster API. */
export interface EtcdFeatures {
  /** One `image` in place of `imageRepository` and `imageTag`. */
  readonly singleImage?: boolean;
  readonly extraEnvs?: boolean;
  readonly httpEndpoints?: boolean;
  /** The API version is not known, so any further key may be right. */
  readonly partial?: boolean;
}

/** The `etcd` block, but for the types within `extraArgs`, which have a rule of their own. */
export function etcdShape({ singleImage, extraEnvs, httpEndpoints, partial }: EtcdFeatures): Shape {
  const env: Shape = {
    fields: { name: "string", value: "string", valueFrom: partial ? "any" : ENV_SOURCE },
    partial,
  };
  const image: Fields = singleImage ? { image: "string" } : { imageRepository: "string", imageTag: "string" };
  const local: Fields = {
    ...image,
    dataDir: "string",
    extraArgs: "any",
    ...(extraEnvs ? { extraEnvs: { listOf: env } } : {}),
    serverCertSANs: STRINGS,
    peerCertSANs: STRINGS,
  };
  const external: Fields = {
    endpoints: STRINGS,
    ...(httpEndpoints ? { httpEndpoints: STRINGS } : {}),
    caFile: "string",
    certFile: "string",
    keyFile: "string",
  };
  return { fields: { local: { fields: local, partial }, external: { fields: external, partial } }, partial };
}
