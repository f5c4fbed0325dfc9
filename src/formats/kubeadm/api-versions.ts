/** How `extraArgs` is written. */
export type ArgsForm = "map" | "list";

/** A version of kubeadm's configuration API. Its numbers are minor releases of Kubernetes 1. */
export interface ApiVersion {
  /** One before the first kubeadm that reads it, since each kubeadm also deploys the release before. */
  readonly first: number;
  readonly last?: number;
  readonly deprecated?: number;
  readonly args: ArgsForm;
  readonly next?: string;
}

export const API_VERSIONS: ReadonlyMap<string, ApiVersion> = new Map([
  ["v1alpha3", { first: 11, last: 13, deprecated: 13, args: "map", next: "v1beta1" }],
  ["v1beta1", { first: 12, last: 21, deprecated: 17, args: "map", next: "v1beta2" }],
  ["v1beta2", { first: 14, last: 26, deprecated: 24, args: "map", next: "v1beta3" }],
  ["v1beta3", { first: 21, last: 36, deprecated: 31, args: "map", next: "v1beta4" }],
  ["v1beta4", { first: 30, args: "list" }],
]);
