import { type Place, valueOf } from "../../core/field.js";
import { code, listOf } from "../../core/text.js";
import type { ClusterSpec, Encryption } from "./spec.js";

export const PROVIDERS = ["aescbc", "aesgcm", "secretbox"];
const WITHOUT_API = ["apiserveripinfo", "serviceipallocations", "servicenodeportallocations"];

export interface EncryptionChange {
  readonly at: Place;
  readonly from: string;
  readonly to: string;
  /** Such as "the encryption provider changes from `aescbc` to `secretbox`". */
  readonly clause: string;
}

/** Why Gardener refuses to encrypt a resource, if it does. */
export function resourceFault(resource: string): string | undefined {
  const group = resource.includes(".") ? resource.slice(resource.indexOf(".") + 1) : "";
  if (resource !== resource.toLowerCase()) return "must be in lower case";
  if (resource.includes("*")) return "may not hold a wildcard";
  if (resource.endsWith(".")) return "may not end in a dot";
  if (resource === "secrets") return "is always encrypted, and may not be listed";
  if (group === "events.k8s.io") return "is stored as `events`, and must be listed so";
  if (group === "extensions") return "is in the group `extensions`, which no longer exists";
  return WITHOUT_API.includes(resource) ? "has no REST API, so it cannot be encrypted" : undefined;
}

export function providerChange(base: ClusterSpec, head: ClusterSpec): EncryptionChange | undefined {
  const [from, to] = [valueOf(base.encryption.provider), valueOf(head.encryption.provider)];
  // What Gardener refuses was never live, so repairing it changes nothing there.
  if (from === undefined || to === undefined || from === to || !PROVIDERS.includes(from)) return undefined;
  const clause = `the encryption provider changes from ${code(from)} to ${code(to)}`;
  return { at: head.encryption.provider.at, from, to, clause };
}

export function resourcesChange(base: ClusterSpec, head: ClusterSpec): EncryptionChange | undefined {
  const [before, after] = [resourcesOf(base.encryption), resourcesOf(head.encryption)];
  const added = before.isComplete ? after.names.filter((name) => !before.has(name)) : [];
  const dropped = after.isComplete
    ? before.names.filter((name) => !after.has(name) && !resourceFault(name))
    : [];
  if (added.length + dropped.length === 0) return undefined;
  const { items, count } = head.encryption.resources;
  const changes = [
    ...(added.length > 0 ? [`gain ${code(added.join(", "))}`] : []),
    ...(dropped.length > 0 ? [`lose ${code(dropped.join(", "))}`] : []),
  ];
  return {
    at: added.length > 0 ? (items.find((item) => valueOf(item) === added[0]) ?? count).at : count.at,
    from: before.names.join(", "),
    to: after.names.join(", "),
    clause: `the encrypted resources ${listOf(changes)}`,
  };
}

function resourcesOf({ resources }: Encryption): {
  names: string[];
  isComplete: boolean;
  has(name: string): boolean;
} {
  const names = new Set(resources.items.map(valueOf).filter((name) => name !== undefined));
  return {
    names: [...names].sort(),
    isComplete: [resources.count, ...resources.items].every(({ state }) => state !== "unknown"),
    has: (name) => names.has(name),
  };
}
