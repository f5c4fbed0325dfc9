import type { Example, ExampleFiles, Fields } from "../../../src/core/example.js";
import { cluster, members, onEvery } from "../../../src/formats/kops/samples.js";
import { textsOf } from "../../support/judge.js";

export const CONFIG = ".github/etcd-validate.yml";

/** The sample's etcd clusters are alike, so a field set on both draws two findings. */
export function twice(mainLine: number, eventsLine: number, message?: string) {
  return [{ line: mainLine, message }, { line: eventsLine }];
}

export function withMembers(...names: string[]): Fields {
  return onEvery({ etcdMembers: members(...names) });
}

export const V1ALPHA3: Fields = {
  apiVersion: "kops.k8s.io/v1alpha3",
  "spec.cloudProvider": { aws: {} },
  "spec.configBase": undefined,
  "spec.configStore.base": "s3://state/prod.example.com",
  "spec.subnets": undefined,
  "spec.networking.subnets": ["a", "b"].map((zone) => ({
    name: `private-${zone}`,
    zone: `eu-west-1${zone}`,
  })),
};

export function change(base: ExampleFiles, head: ExampleFiles): Example {
  return () => ({ base, head });
}

export function clusterText(fields?: Fields): string {
  return textsOf(cluster.files(fields))["cluster.yaml"];
}

/** A new cluster whose text no YAML writer would produce. */
export function rewritten(from: string | RegExp, to: string, fields?: Fields): Example {
  return change({}, { "cluster.yaml": clusterText(fields).replace(from, to) });
}
