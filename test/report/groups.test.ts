import { describe, expect, test } from "@jest/globals";
import type { Finding } from "../../src/core/report.js";
import { fixOf, groupAcrossClusters, groupFindings } from "../../src/report/groups.js";
import { findingOf } from "./reports.js";

const main = findingOf();

describe("groupFindings", () => {
  test("joins the same problem in main and events", () => {
    const events = findingOf({ line: 25 }, "events");
    expect(groupFindings([main, events])).toEqual([[main, events]]);
  });

  test.each<[string, Partial<Finding>]>([
    ["new value", { to: "etcd:other" }],
    ["message", { message: "The image of `events` is removed." }],
    ["severity", { severity: "warning" }],
    ["file", { path: "other.yaml" }],
    ["cluster", { cluster: "dev" }],
    ["override", { override: { by: "alice", reason: "prepared" } }],
  ])("keeps apart findings with another %s", (_, difference) => {
    expect(groupFindings([main, findingOf(difference, "events")])).toHaveLength(2);
  });
});

test("a problem is joined across clusters only from three on", () => {
  const fleet = ["a", "b", "c"].map((cluster) => findingOf({ cluster, path: `${cluster}.yaml` }));
  expect(groupAcrossClusters(fleet.slice(1))).toHaveLength(2);
  expect(groupAcrossClusters(fleet)).toEqual([fleet]);
});

test("a fix that findings share is given once, from the top of the file down", () => {
  const later = findingOf({ line: 25 });
  expect(fixOf([later, main, later]).map(({ line }) => line)).toEqual([18, 25]);
});
