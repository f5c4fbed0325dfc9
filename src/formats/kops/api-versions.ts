import type { Cursor } from "../../core/cursor.js";
import type { Document } from "../../core/document.js";
import { type Field, known, mapField } from "../../core/field.js";
import type { Shape } from "../../core/shape.js";
import { textOf } from "./fields.js";

/** Where an API version keeps what the rules read. Paths start at `spec`. */
export interface ApiVersion {
  readonly configBase: readonly string[];
  readonly subnets: readonly string[];
  readonly openStack: readonly string[];
  readonly iops: string;
  readonly kmsKey: string;
  readonly controlPlaneRoles: readonly string[];
  /** Whether `provider`, the tuning fields and the TLS switches exist. */
  readonly hasLegacyFields: boolean;
  readonly cloudShape: Shape;
  cloudOf(cloudProvider: Cursor): Field<string>;
}

const CLOUDS = ["aws", "azure", "do", "gce", "hetzner", "openstack", "scaleway", "linode"];

export const V1ALPHA2: ApiVersion = {
  configBase: ["configBase"],
  subnets: ["subnets"],
  openStack: ["cloudConfig", "openstack"],
  iops: "volumeIops",
  kmsKey: "kmsKeyId",
  // Conversion renames `Master` and lets the newer name through.
  controlPlaneRoles: ["Master", "ControlPlane"],
  hasLegacyFields: true,
  cloudShape: "string",
  cloudOf: textOf,
};

export const V1ALPHA3: ApiVersion = {
  configBase: ["configStore", "base"],
  subnets: ["networking", "subnets"],
  openStack: ["cloudProvider", "openstack"],
  iops: "volumeIOPS",
  kmsKey: "kmsKeyID",
  controlPlaneRoles: ["ControlPlane"],
  hasLegacyFields: false,
  cloudShape: { fields: {}, partial: true },
  cloudOf(cloudProvider) {
    const cloud = CLOUDS.find((name) => cloudProvider.get(name).type === "mapping");
    return cloud ? known(cloud, cloudProvider) : mapField(cloudProvider.content(), () => "");
  },
};

/** Undefined for a version that kOps does not read. */
export function apiVersionOf({ root, version }: Document): ApiVersion | undefined {
  if (version.state === "unknown")
    return root.get("spec", "cloudProvider").type === "mapping" ? V1ALPHA3 : V1ALPHA2;
  if (version.state === "absent") return undefined;
  if (version.value === "v1alpha2") return V1ALPHA2;
  // kOps accepts its old group name for v1alpha2 alone.
  return version.value === "v1alpha3" && root.get("apiVersion").label() !== "kops/v1alpha3"
    ? V1ALPHA3
    : undefined;
}
