import { expect, test } from "@jest/globals";
import { known } from "../../src/core/field.js";
import { flagOfVariable } from "../../src/etcd/flags.js";
import { parseGoInteger } from "../../src/etcd/go-values.js";
import { failuresTolerated, membersFact } from "../../src/etcd/quorum.js";
import { compareEtcdVersions, parseEtcdVersion } from "../../src/etcd/version.js";

test("orders image revisions as pre-releases, and patches as numbers", () => {
  const ordered = ["3.4.3-0", "3.4.3-1", "3.4.3-2", "3.4.3-10", "3.4.3", "v3.4.13", "3.5.0"];
  const sorted = ordered.toReversed().map(parseEtcdVersion).sort(compareEtcdVersions);
  expect(sorted.map(({ written }) => written)).toEqual(ordered);
});

test.each(["", "3.5", "latest", "3.05.1", "3.5.21-0@sha256:abc"])("takes %j for no version", (text) => {
  expect(parseEtcdVersion(text)).toBeUndefined();
});

test("one to seven members survive 0, 0, 1, 1, 2, 2 and 3 failures", () => {
  expect([1, 2, 3, 4, 5, 6, 7].map(failuresTolerated)).toEqual([0, 0, 1, 1, 2, 2, 3]);
  const at = { path: "", line: 1, field: "" };
  expect(membersFact(known(3, at))).toEqual({ value: "3", detail: "tolerates 1 failure" });
});

test("maps only etcd's own variables to flags", () => {
  const variables = ["ETCD_QUOTA_BACKEND_BYTES", "ETCDCTL_API", "etcd_name"];
  expect(variables.map(flagOfVariable)).toEqual(["quota-backend-bytes", undefined, undefined]);
});

test.each([
  ["0x10", 16],
  ["010", 8],
  ["1_000", 1000],
  ["-1", -1],
  ["0", 0],
  ["08", undefined],
  ["1e3", undefined],
  ["9223372036854775808", undefined],
])("reads %s as Go does", (text, value) => {
  expect(parseGoInteger(text, "signed")).toBe(value);
});
