import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { type ExampleFiles, type Fields, withFields } from "../../../src/core/example.js";
import type { Report } from "../../../src/core/report.js";
import {
  cluster,
  customImage,
  etcd,
  group,
  kubernetes,
  onEvents,
  onEvery,
  onMain,
  onMembers,
  pin,
} from "../../../src/formats/kops/samples.js";
import { judge } from "../../support/judge.js";
import { withMembers } from "./support.js";

/** Harmless, risky and invalid edits alike. */
const EDITS: Fields[] = [
  ...["1.30.4", "1.33.5", "1.35.1", "1.37.0", "${KUBERNETES}"].map(kubernetes),
  ...["3.5.1", "3.5.13", "3.6.11", "v3.6.12", "3.6.99", "3.6", 3.5, "${ETCD}"].map((version) =>
    onEvery({ version }),
  ),
  ...["a", "ab", "abc", "abd", "abcde", "aab"].map((names) => withMembers(...names)),
  ...[10, 40, "20", "${SIZE}"].map((volumeSize) => onMembers({ volumeSize })),
  customImage("3.6.12"),
  onMain({ version: "3.6.11" }),
  onMain({ "etcdMembers.0.instanceGroup": "control-plane-b" }),
  onMain({ "etcdMembers.0.name": undefined }),
  onMain({ "backups.backupStore": "s3://backups" }),
  onEvents({ name: "main" }),
  onEvery({ "backups.backupStore": "s3://backups" }),
  onEvery({ "manager.listenMetricsURLs": ["http://0.0.0.0:8081"] }),
  onEvery({ "manager.env": [{ name: "ETCD_QUOTA_BACKEND_BYTES", value: "1000" }] }),
  onEvery({ provider: "Legacy", misspelt: 1 }),
  onMembers({ encryptedVolume: true }),
  onMembers({ volumeType: "io1", volumeIops: 1500 }),
  { "spec.etcdClusters.2": etcd("leases") },
  { "spec.cloudProvider": "gce" },
  { "spec.subnets.0.zone": "eu-west-1c" },
  { "spec.cloudLabels.team": "storage" },
];

interface Side {
  readonly spec: object;
  readonly groups: readonly object[];
  readonly pins: ExampleFiles;
}

const documentsIn = (files: ExampleFiles) => Object.values(files).flat() as object[];
const edits = fc.array(fc.constantFrom(...EDITS), { maxLength: 2 });
const pins = fc.constantFrom({}, {}, pin("1.34.0"), pin("1.35.2"), pin("1.37"));
const groups = fc
  .constantFrom({}, group("a"), group("a", { "spec.subnets": ["private-b"] }), {
    ...group("a"),
    ...group("b", { "spec.maxSize": 2 }),
  })
  .map(documentsIn);

/** The head continues the base, so that most changes are small and the base often has problems of its own. */
const changes = fc
  .tuple(edits, edits, groups, fc.option(groups, { freq: 2 }), pins, fc.option(pins, { freq: 2 }))
  .map(([before, after, baseGroups, headGroups, basePins, headPins]): [Side, Side] => {
    const spec = before.reduce(withFields, documentsIn(cluster.files())[0]);
    return [
      { spec, groups: baseGroups, pins: basePins },
      { spec: after.reduce(withFields, spec), groups: headGroups ?? baseGroups, pins: headPins ?? basePins },
    ];
  });

function filesOf({ spec, groups, pins }: Side): ExampleFiles {
  return { "cluster.yaml": [spec, ...groups], ...pins };
}

function outcomeOf({ verdict, findings }: Report) {
  return {
    verdict,
    errors: [
      ...new Set(findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule)),
    ].sort(),
  };
}

function shuffled<T>(items: readonly T[], random: Iterator<number>): T[] {
  const ranked = items.map((item) => ({ item, rank: random.next().value }));
  return ranked.sort((one, other) => one.rank - other.rank).map(({ item }) => item);
}

/** The order of etcd clusters stays, since kOps itself compares versions with the first. */
function reordered(value: unknown, random: Iterator<number>, key = ""): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value))
    return Object.fromEntries(
      shuffled(Object.entries(value), random).map(([name, each]) => [name, reordered(each, random, name)]),
    );
  const items = value.map((item) => reordered(item, random));
  return key === "etcdClusters" ? items : shuffled(items, random);
}

const RUNS = { seed: 3, numRuns: 120 };

test("a snapshot against itself introduces nothing", async () => {
  await fc.assert(
    fc.asyncProperty(changes, async ([, side]) => {
      // The move makes the engine judge it, where identical files would not even be read.
      const moved = { "moved.yaml": [side.spec, ...side.groups], ...side.pins };
      const report = await judge(filesOf(side), moved);
      expect(report).toMatchObject({
        verdict: "pass",
        findings: [],
        unchecked: [],
        plan: [{ action: "none" }],
      });
    }),
    RUNS,
  );
});

test("reordering keys, documents or members changes no verdict", async () => {
  const verdicts = new Set<string>();
  await fc.assert(
    fc.asyncProperty(
      changes,
      fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))),
      async ([base, head], random) => {
        const asWritten = outcomeOf(await judge(filesOf(base), filesOf(head)));
        const mixed = {
          ...head.pins,
          "cluster.yaml": reordered([head.spec, ...head.groups], random) as object[],
        };
        verdicts.add(asWritten.verdict);
        expect((await judge(filesOf(base), mixed)).verdict).toBe(asWritten.verdict);
      },
    ),
    RUNS,
  );
  expect([...verdicts].sort()).toEqual(["fail", "incomplete", "pass"]);
});

/** Each default of an etcd cluster or a member that the plan or the cloud settles. */
function withDefaults(spec, { plan }: Report): object {
  const { cloudProvider, configBase, etcdClusters } = spec.spec;
  const version = plan[0].after[0].facts.version.value;
  const isUnset =
    version !== "unknown" && etcdClusters.every((each) => !("version" in each) && !("image" in each));
  const volume = {
    volumeSize: 20,
    encryptedVolume: false,
    volumeType: cloudProvider === "aws" ? "gp3" : "pd-ssd",
  };
  const written = etcdClusters.map((each) => ({
    provider: "Manager",
    backups: { backupStore: `${configBase}/backups/etcd/${each.name}` },
    ...(isUnset ? { version } : {}),
    ...each,
    etcdMembers: each.etcdMembers.map((member) => ({ ...volume, ...member })),
  }));
  return withFields(spec, { "spec.etcdClusters": written });
}

test("writing a default out on every etcd cluster at once changes no verdict", async () => {
  await fc.assert(
    fc.asyncProperty(changes, async ([base, head]) => {
      const edited = { ...head, spec: withFields(head.spec, { "metadata.annotations.edited": "yes" }) };
      const implicit = await judge(filesOf(base), filesOf(edited));
      const explicit = await judge(
        filesOf(base),
        filesOf({ ...edited, spec: withDefaults(edited.spec, implicit) }),
      );
      expect(outcomeOf(explicit)).toEqual(outcomeOf(implicit));
    }),
    RUNS,
  );
});
