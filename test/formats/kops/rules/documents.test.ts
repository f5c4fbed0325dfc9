import { expect, test } from "@jest/globals";
import {
  besideCluster,
  cluster,
  group,
  onEvery,
  onMain,
  onMembers,
} from "../../../../src/formats/kops/samples.js";
import { judgeExample } from "../../../support/judge.js";
import { testRule } from "../../../support/rules.js";
import { rewritten, twice, V1ALPHA3 } from "../support.js";

const onMainAt = (fields, line: number, message: string) => ({
  example: cluster.created(onMain(fields)),
  want: [{ line, message }],
});

testRule("kops/invalid-field-type", {
  "reads n as a boolean": {
    example: rewritten("name: a", "name: n"),
    want: [{ line: 12, message: "`n` as a boolean" }],
  },
  "reads yes as true": { example: rewritten("true", "yes", onMembers({ encryptedVolume: true })), want: [] },
  "refuses a number for a version": onMainAt({ version: 3.5 }, 14, "must be a string"),
  "refuses a number for a variable": onMainAt(
    { "manager.env": [{ name: "A", value: 1 }] },
    17,
    "must be a string",
  ),
  "refuses a map for the members": onMainAt({ etcdMembers: {} }, 11, "must be a list"),
  "refuses a duration in days": onMainAt({ "manager.backupInterval": "1d" }, 15, "must be a duration"),
  "refuses an empty duration": onMainAt({ heartbeatInterval: "" }, 14, "must be a duration"),
  "refuses a quantity in GB": onMainAt({ memoryRequest: "1GB" }, 14, "must be a quantity"),
  "refuses a negative retention": onMainAt({ "manager.backupRetentionDays": -1 }, 15, "from 0 up"),
  "refuses a size beyond 32 bits": onMainAt({ "etcdMembers.0.volumeSize": 2 ** 31 }, 14, "32-bit"),
  "accepts a number for a quantity, and null for anything": {
    example: cluster.created(onEvery({ cpuRequest: 0.5, manager: null, version: null })),
    want: [],
  },
  "keeps the zero of an unquoted Kubernetes minor": {
    example: rewritten("1.34.2", "1.30"),
    want: [{ line: 6, message: "`1.30`" }],
  },
  "finds a wrong type above a field that is read": {
    example: cluster.created({ "spec.networking": "cilium" }),
    want: [{ line: 23, message: "must be a map" }],
  },
  "covers a control-plane group": {
    example: besideCluster(group("a"), group("a", { "spec.maxSize": "2" })),
    want: [{ path: "groups/a.yaml", line: 10, message: "`control-plane-a`" }],
  },
});

testRule("kops/unknown-field", {
  "names the nearest key": {
    example: cluster.created(onMembers({ volumeIOPS: 3000 })),
    want: twice(14, 19, "`volumeIops`"),
  },
  "says where a member's key belongs": onMainAt({ volumeSize: 40 }, 14, "belongs on each of `etcdMembers`"),
  "knows the v1alpha3 spellings": {
    example: cluster.created({ ...V1ALPHA3, ...onMembers({ volumeIOPS: 3000, kmsKeyID: "a" }) }),
    want: [],
  },
  "knows what v1alpha3 dropped": {
    example: cluster.created({ ...V1ALPHA3, ...onMain({ enableEtcdTLS: true }) }),
    want: [{ severity: "warning" }],
  },
  "reports a repeated key": {
    example: rewritten("name: main", "name: events\n      name: main"),
    want: [{ line: 11, message: "more than once" }],
  },
  "looks at nothing outside etcdClusters": { example: cluster.created({ "spec.whatever": 1 }), want: [] },
});

const V1ALPHA1 = { apiVersion: "kops/v1alpha1", ...onMembers({ instanceGroup: undefined, zone: "a" }) };

testRule("kops/api-version-unknown", {
  "points at apiVersion": {
    example: cluster.created(V1ALPHA1),
    want: [{ line: 1, message: "`kops/v1alpha1`" }],
  },
  "refuses v1alpha3 in the old group": {
    example: cluster.created({ ...V1ALPHA3, apiVersion: "kops/v1alpha3" }),
    want: [{ line: 1 }],
  },
  "covers a control-plane group": {
    example: besideCluster(group("a"), group("a", { apiVersion: "kops.k8s.io/v1" })),
    want: [{ path: "groups/a.yaml", line: 1 }],
  },
  "does not pass a later change to etcd": {
    example: cluster.changed(V1ALPHA1, onEvery({ version: "3.6.12" })),
    want: "unchecked",
  },
  "does not pass the move to a known version": {
    example: cluster.changed({ apiVersion: "kops/v1alpha1" }, { apiVersion: "kops/v1alpha2" }),
    want: "unchecked",
  },
});

test("no rule guesses at a document in an unknown API version", async () => {
  const { verdict, findings } = await judgeExample(cluster.created(V1ALPHA1));
  expect([verdict, ...findings.map(({ rule }) => rule)]).toEqual(["incomplete", "kops/api-version-unknown"]);
});

testRule("kops/cluster-removed", {
  "takes a new name for a removal": {
    example: cluster.changed({}, { "metadata.name": "new.example.com" }),
    want: [{ line: 4, severity: "warning", message: "`prod.example.com`" }],
  },
  "does not take a templated name for one": {
    example: cluster.changed({}, { "metadata.name": "${NAME}" }),
    want: "unchecked",
  },
  "is not about instance groups": { example: () => ({ base: group("a"), head: {} }), want: [] },
});
