import { expect, test } from "@jest/globals";
import { applyOverrides } from "../../src/core/verdict.js";
import { judge } from "../support/judge.js";
import { CONFIG, druid } from "../support/specs.js";

const accepting = (items) =>
  new Map(items.map(({ fingerprint }) => [fingerprint, { by: "alice", reason: "planned" }]));

test("a change passes once every error is accepted, and not before", async () => {
  const report = await judge(
    { "a.yaml": druid(3, "a"), "b.yaml": druid(3, "b") },
    { "a.yaml": druid(1, "a"), "b.yaml": druid(1, "b") },
  );
  expect(applyOverrides(report, accepting(report.findings.slice(1)))).toMatchObject({
    verdict: "fail",
    blocking: true,
  });
  expect(applyOverrides(report, accepting(report.findings))).toMatchObject({
    verdict: "pass",
    blocking: false,
  });
});

test("an accepted gap stops blocking, and is still not green", async () => {
  const config = { [CONFIG]: "unchecked: fail" };
  const report = await judge(config, { ...config, "a.yaml": druid("${SIZE}") });
  expect([report, applyOverrides(report, accepting(report.unchecked))].map(({ verdict }) => verdict)).toEqual(
    ["fail", "incomplete"],
  );
});

test("an invalid configuration cannot be accepted", async () => {
  const report = await judge({}, { [CONFIG]: "mode: nope" });
  expect(applyOverrides(report, accepting(report.findings)).verdict).toBe("fail");
});
