import type { Example, Fields } from "../../../src/core/example.js";
import { annotated, shoot } from "../../../src/formats/gardener/samples.js";
import { MAINTENANCE_ANNOTATION, OPERATION_ANNOTATION } from "../../../src/formats/gardener/spec.js";

export const AWAKE: Fields = { "spec.hibernation.enabled": false };
export const ON_SEED: Fields = { "spec.seedName": "ireland" };
export const UNRELATED: Fields = { "metadata.labels.team": "finance" };
export const CLUSTER = "spec.virtualCluster";

export function shootSet(path: string, from: unknown, to: unknown): Example {
  return shoot.changed({ [path]: from }, { [path]: to });
}

export function window(begin: unknown, end: unknown, parent = "spec"): Fields {
  return { [`${parent}.maintenance.timeWindow`]: { begin, end } };
}

export function asking(now?: string, inWindow?: string): Fields {
  return { ...annotated(OPERATION_ANNOTATION, now), ...annotated(MAINTENANCE_ANNOTATION, inWindow) };
}

/** A table of cases, one for each value. */
export function each<T, Case>(
  title: string,
  values: readonly T[],
  make: (value: T) => Case,
): Record<string, Case> {
  return Object.fromEntries(values.map((value) => [`${title} ${JSON.stringify(value)}`, make(value)]));
}
