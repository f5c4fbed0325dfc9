import { type Field, valueOf } from "../../core/field.js";
import type { ClusterSpec, Role, ShootSpec } from "./spec.js";

/** A cluster in the head, and in the base if it is there. */
export interface Change<Spec> {
  readonly base?: Spec;
  readonly head: Spec;
}

export type ScaleDown = "never" | "in-maintenance-window-only";

export function isEnabled(flag: Field<boolean>): boolean | undefined {
  return flag.state === "unknown" ? undefined : valueOf(flag) === true;
}

/** The base counts too, since the live status stays hibernated until waking has finished. Undefined if unknown. */
export function isAsleep({ base, head }: Change<ShootSpec>): boolean | undefined {
  const signs = [head, base ?? head].flatMap(({ hibernation }) => [
    hibernation.enabled,
    hibernation.inStatus,
  ]);
  const states = signs.map(isEnabled);
  return states.includes(true) || (states.includes(undefined) ? undefined : false);
}

export function addsHighAvailability(base: ClusterSpec, head: ClusterSpec): boolean {
  return base.highAvailability.state === "absent" && head.highAvailability.state === "known";
}

/** The members of each etcd while the cluster is awake. */
export function membersAwake({ highAvailability }: ClusterSpec): number | undefined {
  if (highAvailability.state === "unknown") return undefined;
  return highAvailability.state === "known" ? 3 : 1;
}

export function membersOf(spec: ClusterSpec): number | undefined {
  const isHibernated = spec.kind === "Shoot" && isEnabled(spec.hibernation.enabled);
  if (isHibernated === undefined) return undefined;
  return isHibernated ? 0 : membersAwake(spec);
}

/** When an etcd's CPU and memory may be lowered. It has nothing to do with the number of members. */
export function scaleDownOf(spec: ClusterSpec, role: Role): ScaleDown | undefined {
  if (spec.kind === "Garden") return role === "main" ? "never" : "in-maintenance-window-only";
  const { purpose, scaleDownAnnotation: annotation } = spec;
  const isImportant = role === "main" && ["production", "infrastructure"].includes(valueOf(purpose) ?? "");
  if (isImportant || annotation.state === "known") return "never";
  if (annotation.state === "unknown" || (role === "main" && purpose.state === "unknown")) return undefined;
  return "in-maintenance-window-only";
}

/** The old and new seed, when the change is certain. A seed that is named for the first time is none. */
export function seedChange(base: ShootSpec, head: ShootSpec): { from: string; to?: string } | undefined {
  const [from, to] = [valueOf(base.seedName), valueOf(head.seedName)];
  return from === undefined || from === to || head.seedName.state === "unknown" ? undefined : { from, to };
}

/** The head's Kubernetes version, if the cluster is new or had another. */
export function newVersion({ base, head }: Change<ClusterSpec>): string | undefined {
  const version = valueOf(head.version);
  return version === valueOf(base?.version) ? undefined : version;
}
