import { expect, test } from "@jest/globals";
import { catalogueSchema } from "../../../../scripts/kops-releases/schema.js";
import { withFields } from "../../../../src/core/example.js";
import { catalogue } from "../../../../src/formats/kops/releases/catalogue.js";

test("the bundled catalogue fits its schema", () => {
  expect(catalogueSchema.parse(catalogue)).toEqual(catalogue);
});

test.each([
  [{ asOf: "August" }, "ISO date"],
  [{ "releases.0.kops": "1.99.0" }, "releases are out of order"],
  [{ "releases.0.kops": "1.24" }, "not a semantic version"],
  [{ "releases.0.kubernetes.oldest": "1.99" }, "range is empty"],
  [{ "releases.0.defaultEtcd.0.etcd": "3.4.99" }, "not among the supported"],
  [{ "releases.0.supportedEtcd.0": "3.9.0" }, "etcd versions are out of order"],
  [{ "releases.0.supportedEtcd.0": ">=3.0.0 <=3.1.12" }, "Invalid"],
])("the schema refuses %j", (fields, message) => {
  expect(() => catalogueSchema.parse(withFields(catalogue, fields))).toThrow(message);
});
