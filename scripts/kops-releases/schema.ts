import compare from "semver/functions/compare.js";
import valid from "semver/functions/valid.js";
import { z } from "zod";
import { carriedBy, type Catalogue, minorOf } from "../../src/formats/kops/releases/catalogue.js";

const minor = z.string().regex(/^1\.\d+$/);
const etcd = z.string().regex(/^3\.\d+\.\d+$/);
const patchRun = z.string().regex(/^>=3\.(\d+)\.0 <=3\.\1\.\d+$/);

function ascends(versions: readonly string[]): boolean {
  return versions.every((version, index) => index === 0 || compare(versions[index - 1] ?? "", version) < 0);
}

/** Later checks take the shape for granted. */
const ifWellFormed = { when: ({ issues }: { issues: readonly unknown[] }) => issues.length === 0 };

const release = z
  .strictObject({
    kops: z.string().refine((version) => valid(version) === version, "not a semantic version"),
    date: z.iso.date(),
    kubernetes: z.strictObject({ oldest: minor, newest: minor }),
    defaultEtcd: z.array(z.strictObject({ fromKubernetes: minor, etcd })).min(1),
    supportedEtcd: z.array(z.union([etcd, patchRun])).min(1),
    etcdClusterNames: z.array(z.string().min(1)).min(1),
    customImage: z.boolean(),
  })
  .refine(({ kubernetes }) => minorOf(kubernetes.oldest) <= minorOf(kubernetes.newest), {
    error: "the Kubernetes range is empty",
    ...ifWellFormed,
  })
  .refine((each) => ascends(each.defaultEtcd.map(({ fromKubernetes }) => `${fromKubernetes}.0`)), {
    error: "defaults are out of order",
    ...ifWellFormed,
  })
  .refine((each) => ascends(carriedBy(each)), { error: "etcd versions are out of order", ...ifWellFormed })
  .refine((each) => each.defaultEtcd.every((entry) => carriedBy(each).includes(entry.etcd)), {
    error: "a default etcd is not among the supported versions",
    ...ifWellFormed,
  });

export const catalogueSchema: z.ZodType<Catalogue> = z.strictObject({
  asOf: z.iso.date(),
  releases: z
    .array(release)
    .min(1)
    .refine((releases) => ascends(releases.map(({ kops }) => kops)), {
      error: "releases are out of order",
      ...ifWellFormed,
    }),
});
