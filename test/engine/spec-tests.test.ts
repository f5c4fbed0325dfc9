import { expect, test } from "@jest/globals";
import { KnownKinds } from "../../src/engine/extract/known-kinds.js";
import { specTestsFor } from "../../src/engine/extract/spec-tests.js";
import { formats } from "../../src/formats/formats.js";

const kinds = new KnownKinds(formats);
const { declaresSpec } = specTestsFor(kinds);

test("a text declares a spec or not, whether or not its type stands in its first two lines", () => {
  const groups = ["apps", ...new Set(kinds.definitions.flatMap(({ groups }) => groups))];
  const names = ["Deployment", "OtherControlPlane", ...kinds.definitions.map(({ kind }) => kind)];
  const texts = groups.flatMap((group) => names.map((kind) => `apiVersion: ${group}/v1\nkind: ${kind}\n`));
  const declaring = texts.filter(declaresSpec);
  expect(declaring).toEqual(texts.filter((text) => declaresSpec(`# A comment\n${text}`)));
  expect(declaring).toContain("apiVersion: kops.k8s.io/v1\nkind: Cluster\n");
  expect(declaring).not.toContain("apiVersion: apps/v1\nkind: Cluster\n");
});
