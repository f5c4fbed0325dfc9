import { expect, test } from "@jest/globals";
import type { Example } from "../../../src/core/example.js";
import {
  besideCluster,
  cluster,
  customImage,
  group,
  kubernetes,
  onEvents,
  onEvery,
  onMain,
  onMembers,
} from "../../../src/formats/kops/samples.js";
import { applyFix, judgeExample, textsOf } from "../../support/judge.js";
import { clusterText } from "./support.js";

const version = (text: string) => onEvery({ version: text });

/** The head's files with the fixes of one rule's findings applied. */
async function fixed(rule: string, example: Example): Promise<Record<string, string>> {
  const findings = (await judgeExample(example)).findings.filter((finding) => finding.rule === rule);
  const edits = new Map(findings.flatMap(({ fix = [] }) => fix).map((edit) => [JSON.stringify(edit), edit]));
  return applyFix(example().head, [...edits.values()]);
}

test.each([
  ["kops/image-immutable", cluster.changed(version("3.6.12"), customImage("3.6.12"))],
  ["kops/version-locked-by-image", cluster.changed(customImage("3.6.11"), version("3.6.12"))],
  ["kops/provider", cluster.changed({}, onEvery({ provider: "Legacy" }))],
  ["kops/etcd-cluster-name", cluster.changed({}, onEvents({ name: "event" }))],
  ["kops/member-instance-group-immutable", cluster.changed({}, onMembers({ instanceGroup: "other" }))],
  ["kops/member-zone-changed", besideCluster(group("a"), group("a", { "spec.subnets": ["private-b"] }))],
  ["kops/member-zone-changed", cluster.changed({}, { "spec.subnets.0.zone": "eu-west-1c" }, group("a"))],
  ["kops/control-plane-size", besideCluster(group("a"), group("a", { "spec.maxSize": 3 }))],
  ["kops/volume-shrink", cluster.changed(onMembers({ volumeSize: 40 }), onMembers({ volumeSize: 30 }))],
  ["kops/volume-encryption-immutable", cluster.changed({}, onMembers({ encryptedVolume: true }))],
  ["kops/backup-store-changed", cluster.changed({}, onMain({ "backups.backupStore": "s3://new" }))],
  ["kops/backup-store-changed", cluster.changed({}, { "spec.configBase": "s3://new" })],
])("the fix of %s gives the base back", async (rule, example) => {
  expect(await fixed(rule, example)).toEqual(textsOf(example().base));
});

test.each([
  [
    "kops/version-mismatch",
    cluster.changed(version("3.6.11"), onEvents({ version: "3.6.12" })),
    version("3.6.12"),
  ],
  ["kops/version-unsupported", cluster.created(version("v3.6.99")), version("v3.6.12")],
  ["kops/version-invalid", cluster.created(version("V3.6.12")), version("3.6.12")],
  [
    "kops/invalid-field-type",
    cluster.created(onMembers({ volumeSize: "40" })),
    onMembers({ volumeSize: 40 }),
  ],
  ["kops/unknown-field", cluster.created(onMembers({ volumesize: 40 })), onMembers({ volumeSize: 40 })],
])("the fix of %s writes what was meant", async (rule, example, meant) => {
  expect((await fixed(rule, example))["cluster.yaml"]).toBe(clusterText(meant));
});

test.each([
  ["kops/image-requires-version", cluster.created(onEvery({ image: "etcd:v3.6.14-arm64" })), "3.6.14"],
  ["etcd/minor-downgrade", cluster.changed({}, kubernetes("1.33.5")), "3.6.12"],
  ["etcd/minor-skip", cluster.changed(version("3.5.21"), version("3.7.0")), "3.5.31"],
])("the fix of %s sets the version on every etcd cluster", async (rule, example, wanted) => {
  const lines = (await fixed(rule, example))["cluster.yaml"].split("\n").map((line) => line.trim());
  expect(lines.filter((line) => line.startsWith("version:"))).toEqual([
    `version: ${wanted}`,
    `version: ${wanted}`,
  ]);
});

test("no fix is offered that would shrink a volume by correcting a key", async () => {
  const { findings } = await judgeExample(cluster.changed({}, onMembers({ volumesize: 10 })));
  expect(findings.map(({ rule, fix }) => [rule, fix])).toEqual([
    ["kops/unknown-field", undefined],
    ["kops/unknown-field", undefined],
  ]);
});
