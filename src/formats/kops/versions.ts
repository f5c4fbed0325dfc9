import { lastTwo } from "../../core/collections.js";
import type { Cursor } from "../../core/cursor.js";
import {
  absent,
  dependingOn,
  type Field,
  known,
  mapField,
  type Place,
  placeNamed,
  unlessEmpty,
} from "../../core/field.js";
import { type EtcdVersion, parseEtcdVersion } from "../../etcd/version.js";
import { type KubernetesVersion, parseKubernetesVersion } from "../../kubernetes/version.js";
import { defaultEtcdOf } from "./releases/table.js";
import type { Kops } from "./releases/choose.js";
import type { Etcd, KopsSpec } from "./spec.js";

/** As kOps parses it: an optional `v`, a strict semantic version, and major 3. */
export const parseVersion = lastTwo((text: string): EtcdVersion | undefined =>
  /^v?3\.\S+$/.test(text) ? parseEtcdVersion(text) : undefined,
);

/** What kOps looks up among the versions that it bundles. */
export function bare({ written, full }: EtcdVersion): string {
  return (written ?? full).replace(/^v/, "");
}

/** kOps also takes a short version, or the address of a build. */
export function kubernetesOf(spec: Cursor): Field<number> {
  return mapField(unlessEmpty(spec.get("kubernetesVersion").text()), parseKubernetesMinor);
}

const parseKubernetesMinor = lastTwo((text: string): number | undefined => {
  const version = parseKubernetesVersion(/\/(v1\.\d+)\./.exec(text)?.[1] ?? text.trim());
  return version?.major === 1 ? version.minor : undefined;
});

/** `1.34.2`, also from the address of a build. */
export function kubernetesReleaseOf(spec: Cursor): string | undefined {
  return /(?:^\s*v?|\/v)(1\.\d+(?:\.\d+)?)/.exec(spec.get("kubernetesVersion").label() ?? "")?.[1];
}

/** kOps goes by the minor alone. */
export function kubernetesVersionOf({ kubernetes }: KopsSpec): Field<KubernetesVersion> {
  return mapField(kubernetes, (minor) => ({ major: 1, minor, written: `1.${minor}` }));
}

export function defaultVersion({ release }: Kops, kubernetes: Field<number>): string | undefined {
  return release && kubernetes.state === "known" ? defaultEtcdOf(release, kubernetes.value) : undefined;
}

/** `decidedAt` is the line that a finding about a default should show. */
export function effectiveVersionOf(
  written: Field<string>,
  kops: Kops,
  kubernetes: Field<number>,
  decidedAt: Place,
): Pick<Etcd, "effectiveVersion" | "versionOrigin"> {
  const release = `kOps ${kops.name ?? "of an unlisted release"}`;
  if (written.state !== "absent") {
    const version =
      written.state === "known" ? mapField(written, parseVersion) : dependingOn(written, release);
    return { effectiveVersion: version, versionOrigin: "set in the spec" };
  }
  const at = placeNamed(decidedAt, written.at.field);
  const version = parseVersion(defaultVersion(kops, kubernetes) ?? "");
  if (version && kubernetes.state === "known")
    return {
      effectiveVersion: known(version, at),
      versionOrigin: `default of ${release} for Kubernetes 1.${kubernetes.value}`,
    };
  const isTemplated = kubernetes.state === "unknown" && kubernetes.cause === "template";
  return {
    effectiveVersion: isTemplated ? dependingOn(kubernetes, `the default of ${release}`) : absent(at),
    versionOrigin: `default of ${release}`,
  };
}
