import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { type Fields, withFields } from "../../../src/core/example.js";
import type { Report } from "../../../src/core/report.js";
import { etcd } from "../../../src/formats/druid/samples.js";
import {
  annotated,
  ENCRYPTION,
  garden,
  profile,
  seed,
  shoot,
  tolerating,
  VERSION,
} from "../../../src/formats/gardener/samples.js";
import { SCALE_DOWN_ANNOTATION } from "../../../src/formats/gardener/spec.js";
import { judge, textsOf } from "../../support/judge.js";
import { asking, CLUSTER, ON_SEED } from "./support.js";

const SEEDED = { seed: 4, numRuns: 40 };
const NIGHT = "0 20 * * *";
const peer = (index: number, url = "http://a") => ({
  memberName: `etcd-main-${index}`,
  urls: [url, "http://b"],
});

/** For each kind, values that its fields may take: the first valid, the others of every sort. */
const CHOICES: [object, Record<string, unknown[]>][] = [
  [
    shoot.files({ ...ON_SEED, ...asking("reconcile"), ...annotated(SCALE_DOWN_ANNOTATION, "true") }),
    {
      [Object.keys(tolerating(""))[0]]: ["zone", "node", "region"],
      [VERSION]: ["1.33.4", "1.33", "1.34.1", "1.35.0"],
      "spec.purpose": ["production", "infrastructure", undefined],
      "spec.hibernation.enabled": [false, true],
      "spec.hibernation.schedules": [
        [{ start: NIGHT, end: "0 6 * * *", location: "UTC" }],
        [{ start: NIGHT }, { end: NIGHT }, { start: "bad" }, {}],
      ],
      "spec.maintenance.timeWindow.end": ["230000+0100", "220000+0100", "late"],
      "spec.maintenance.autoRotation.credentials.etcdEncryptionKey.rotationPeriod": ["168h", "0s", "7d"],
      "spec.kubernetes.etcd.main.autoscaling.minAllowed": [
        { cpu: "1", memory: "1Gi" },
        { memory: "1M", disk: "1" },
      ],
      [`${ENCRYPTION}.resources`]: [["pods", "events"], ["pods", "secrets", "pods", "Nodes"], []],
      [`${ENCRYPTION}.provider.type`]: ["aesgcm", "aescbc", "kms"],
      [Object.keys(asking())[1]]: [
        "rotate-ca-start",
        "rotate-etcd-encryption-key;rotate-etcd-encryption-key-start",
        undefined,
      ],
      status: [
        {
          uid: "a",
          hibernated: false,
          credentials: { rotation: { certificateAuthorities: { phase: "Completed" } } },
        },
        undefined,
      ],
    },
  ],
  [
    seed.files(),
    {
      "spec.provider.zones": [
        ["a", "b", "c"],
        ["b", "d"],
      ],
      "spec.backup.provider": ["aws", "gcp"],
      "spec.volume.minimumSize": ["20Gi"],
    },
  ],
  [
    profile.files(),
    {
      "spec.kubernetes.versions.2": [
        {
          version: "1.33.4",
          lifecycle: [{ classification: "supported", startTime: "2025-01-01T00:00:00Z" }],
        },
        undefined,
      ],
    },
  ],
  [
    garden.files({ "metadata.uid": "a", "metadata.creationTimestamp": "2024-03-01T17:42:10Z" }),
    {
      [`${CLUSTER}.controlPlane.highAvailability`]: [{}, undefined],
      [`${CLUSTER}.etcd.main.storage`]: [{ capacity: "25Gi", className: "ssd" }, {}, undefined],
      [`${CLUSTER}.etcd.main.backup.bucketName`]: ["a", undefined],
    },
  ],
  [
    etcd.files({ "spec.backup.deltaSnapshotPeriod": "5m", "spec.etcd.resources.limits.cpu": "1" }),
    {
      "spec.replicas": [3, 0, 1, 4],
      "spec.storageCapacity": ["25Gi", "1Gi", undefined],
      "spec.backup.garbageCollectionPeriod": ["12h", "1m", "1d"],
      "spec.backup.fullSnapshotSchedule": [NIGHT, "@daily"],
      "spec.etcd.additionalAdvertisePeerURLs": [
        [peer(0), peer(2)],
        [peer(7), peer(1, "https://a"), { urls: [7] }],
        undefined,
      ],
    },
  ],
];

const documentOf = (files: object, fields: Fields) => withFields(Object.values(files)[0][0], fields);

const landscapes = fc.tuple(
  ...CHOICES.map(([files, choices]) =>
    fc
      .record(
        Object.fromEntries(
          Object.entries(choices).map(([path, values]) => [path, fc.constantFrom(...values)]),
        ),
      )
      .map((fields) => documentOf(files, fields)),
  ),
);

/** Shuffles keys and lists. No list here has a meaningful order, as each lifecycle has one stage. */
function shuffled(value: unknown, random: Iterator<number>): unknown {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value)
    .map(([key, each]) => ({ key, each: shuffled(each, random), rank: random.next().value }))
    .sort((a, b) => a.rank - b.rank);
  return Array.isArray(value)
    ? entries.map(({ each }) => each)
    : Object.fromEntries(entries.map(({ key, each }) => [key, each]));
}

const randoms = fc.infiniteStream(fc.noBias(fc.nat()));
const outcome = ({ verdict, findings }: Report) => [
  verdict,
  ...findings.map(({ fingerprint, rule }) => `${rule} ${fingerprint}`).sort(),
];

test("a snapshot against itself introduces nothing, however it is written", async () => {
  let standing = 0;
  const property = fc.asyncProperty(landscapes, randoms, async (documents, random) => {
    const report = await judge(
      { "a.yaml": documents },
      { "b.yaml": shuffled(documents, random) as object[] },
    );
    standing += report.existing.length;
    expect(outcome(report)).toEqual(["pass"]);
    expect(report.plan.map(({ action }) => action)).toEqual(["none", "none", "none"]);
  });
  await fc.assert(property, SEEDED);
  expect(standing).toBeGreaterThan(SEEDED.numRuns);
});

test("the order of keys, documents and sets changes no finding", async () => {
  const property = fc.asyncProperty(landscapes, landscapes, randoms, async (base, head, random) => {
    const reordered = [base, head].map((documents) => ({
      "a.yaml": shuffled(documents, random) as object[],
    }));
    expect(outcome(await judge(reordered[0], reordered[1]))).toEqual(
      outcome(await judge({ "a.yaml": base }, { "a.yaml": head })),
    );
  });
  await fc.assert(property, { ...SEEDED, numRuns: 25 });
});

function pathsIn(value: unknown, above = ""): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => {
    const path = above + key.replaceAll(".", "\\.");
    return [path, ...pathsIn(each, `${path}.`)];
  });
}

describe("a field replaced by a value of any type is judged at a real line, on either side", () => {
  const valid = CHOICES.map(([files, choices]) =>
    documentOf(files, Object.fromEntries(Object.entries(choices).map(([path, [first]]) => [path, first]))),
  );
  const odd = fc.oneof(
    fc.constantFrom(
      null,
      true,
      -1,
      0.5,
      1e30,
      Infinity,
      NaN,
      "",
      "constructor",
      "{{ .x }}",
      [],
      [null],
      [[]],
      {},
    ),
    fc.jsonValue({ maxDepth: 2 }),
  );

  test.each(valid.map((document, index) => [(document as { kind: string }).kind, index] as const))(
    "%s",
    async (_, index) => {
      for (const [offset, path] of pathsIn(valid[index]).entries()) {
        const property = fc.asyncProperty(odd, fc.boolean(), async (value, inBase) => {
          const sides = [valid, valid.with(index, withFields(valid[index], { [path]: value }))];
          const [base, head] = (inBase ? sides.reverse() : sides).map((documents) =>
            textsOf({ "a.yaml": documents }),
          );
          for (const { line, side, message } of (await judge(base, head)).findings) {
            expect(line).toBeGreaterThan(0);
            expect(line).toBeLessThan((side ? base : head)["a.yaml"].split("\n").length);
            expect(message).not.toMatch(/undefined|\[object/);
          }
        });
        await fc.assert(property, { seed: SEEDED.seed + offset, numRuns: 2 });
      }
    },
  );
});
