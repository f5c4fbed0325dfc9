import { expect, test } from "@jest/globals";
import type { Report } from "../../src/core/report.js";
import { headline } from "../../src/report/headline.js";
import { findingOf, POLICY, reportOf, upgradeOf } from "./reports.js";

const [error, warning] = [findingOf(), findingOf({ severity: "warning" })];
const gap = { path: "a.yaml", reason: "A placeholder changed.", fingerprint: "gap" };

test.each<[string, Partial<Report>]>([
  ["No cluster spec is affected", {}],
  ["Passed: etcd is unchanged", { plan: [{ ...upgradeOf("prod"), action: "none" }] }],
  ["Passed: nothing new", { existing: [error] }],
  ["Passed: 1 warning, etcd changes in 1 cluster", { findings: [warning], plan: [upgradeOf("prod")] }],
  ["Passed: 1 overridden", { findings: [{ ...error, override: { by: "alice", reason: "prepared" } }] }],
  ["Incomplete: 1 item not checked", { unchecked: [gap] }],
  ["Blocked: 1 item not checked", { unchecked: [gap], policy: { ...POLICY, unchecked: "fail" } }],
  ["Blocked: 2 errors, 1 warning", { findings: [error, error, warning] }],
  [
    "Would be blocked (advisory mode): 1 error",
    { findings: [error], policy: { ...POLICY, mode: "advisory" } },
  ],
])("%s", (want, parts) => {
  expect(headline(reportOf(parts))).toBe(want);
});
