import { expect, test } from "@jest/globals";
import type { ExampleFiles, Fields, Sample } from "../../../src/core/example.js";
import type { Snapshot } from "../../../src/core/snapshot.js";
import { profile, seed, shoot, tolerating, VERSION } from "../../../src/formats/gardener/samples.js";
import { snapshotOf, validate } from "../../../src/index.js";
import { brief, judge, NOW, textsOf } from "../../support/judge.js";
import { ON_SEED, UNRELATED } from "./support.js";

const SHOOT = "live/team/shoot.yaml";
const UPGRADE = { [VERSION]: "1.34.2" };
const WITHOUT = { "spec.kubernetes.versions.0": undefined };
const NOT_LISTED = `error gardener/version-not-in-cloudprofile ${SHOOT}:13`;

const of = (sample: Sample, fields?: Fields) => Object.values(sample.files(fields))[0] as object[];
const upgrading = (beside: ExampleFiles) =>
  judge({ ...beside, [SHOOT]: of(shoot) }, { ...beside, [SHOOT]: of(shoot, UPGRADE) });

/** The unchanged files that a change makes the engine read. */
async function filesRead(
  beside: ExampleFiles,
  path: string,
  before: object[],
  after: object[],
): Promise<string[]> {
  const read = new Set<string>();
  const watched = (documents: object[]): Snapshot => {
    const snapshot = snapshotOf(textsOf({ ...beside, [path]: documents }));
    return {
      list: () => snapshot.list(),
      read: (paths) => (paths.forEach((each) => read.add(each)), snapshot.read(paths)),
    };
  };
  await validate(watched(before), watched(after), { now: NOW });
  return [...read].filter((each) => each !== path).sort();
}

test("a profile is found anywhere in the repository", async () => {
  expect(brief(await upgrading({ "far/away/any-name.yml": of(profile, WITHOUT) }))).toEqual([NOT_LISTED]);
});

test("the nearest profile wins", async () => {
  expect(
    brief(await upgrading({ "live/p/aws.yaml": of(profile), "dev/aws.yaml": of(profile, WITHOUT) })),
  ).toEqual([]);
  expect(
    brief(await upgrading({ "live/p/aws.yaml": of(profile, WITHOUT), "aws.yaml": of(profile) })),
  ).toEqual([NOT_LISTED]);
});

test("a far profile that changed does not hide a near one that did not", async () => {
  const near = { "live/aws.yaml": of(profile, WITHOUT) };
  const report = await judge(
    { ...near, [SHOOT]: of(shoot), "dev/aws.yaml": of(profile, WITHOUT) },
    { ...near, [SHOOT]: of(shoot, UPGRADE), "dev/aws.yaml": of(profile) },
  );
  expect(brief(report)).toEqual([NOT_LISTED]);
});

test("equally near profiles block only when they agree", async () => {
  const twins = (second?: Fields) =>
    upgrading({ "a/aws.yaml": of(profile, WITHOUT), "b/aws.yaml": of(profile, second) });
  expect([(await twins(WITHOUT)).verdict, (await twins()).verdict]).toEqual(["fail", "incomplete"]);
});

test("a crowd of equally near profiles is not checked, unless they are copies", async () => {
  const crowd = (labelOf: (index: number) => string) =>
    upgrading({
      "all.yaml": Array.from(
        { length: 30 },
        (_, i) => of(profile, { ...WITHOUT, "metadata.labels.a": labelOf(i) })[0],
      ),
    });
  expect([(await crowd(String)).verdict, (await crowd(() => "same")).verdict]).toEqual([
    "incomplete",
    "fail",
  ]);
});

test("equally near seeds that differ leave the zones unchecked", async () => {
  const seeds = { "a/seed.yaml": of(seed), "b/seed.yaml": of(seed, { "spec.provider.zones": [] }) };
  const report = await judge(seeds, { ...seeds, [SHOOT]: of(shoot, { ...ON_SEED, ...tolerating("zone") }) });
  expect(report.verdict).toBe("incomplete");
});

test("a profile answers only for the shoots that it is nearest to", async () => {
  const beside = { [SHOOT]: of(shoot, UPGRADE), "live/aws.yaml": of(profile) };
  const report = await judge(
    { ...beside, "dev/aws.yaml": of(profile) },
    { ...beside, "dev/aws.yaml": of(profile, WITHOUT) },
  );
  expect(brief(report)).toEqual([]);
});

const REPOSITORY = {
  "live/team/other.yaml": of(shoot, { "metadata.name": "other" }),
  "live/aws.yaml": of(profile),
  "dev/shoot.yaml": of(shoot, { "metadata.name": "dev" }),
};

test("an edit that needs no other object reads no other file", async () => {
  expect(
    await filesRead(REPOSITORY, SHOOT, of(shoot, ON_SEED), of(shoot, { ...ON_SEED, ...UNRELATED })),
  ).toEqual([]);
  expect(await filesRead(REPOSITORY, "seed.yaml", of(seed), of(seed, UNRELATED))).toEqual([]);
  expect(await filesRead(REPOSITORY, "aws.yaml", of(profile, WITHOUT), of(profile))).toEqual([]);
});

test("the search stops at the first folder that has the profile", async () => {
  expect(await filesRead(REPOSITORY, SHOOT, of(shoot), of(shoot, UPGRADE))).toEqual([
    "live/aws.yaml",
    "live/team/other.yaml",
  ]);
});
