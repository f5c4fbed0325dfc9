import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { applyFix, judge } from "./support/judge.js";

const folder = new URL("cases/", import.meta.url);
const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
const kindOf = ({ severity, rule }) => `${severity} ${rule}`;
const errorsOf = (findings) =>
  [...new Set(findings.filter(({ severity }) => severity === "error").map(kindOf))].sort();

describe.each(files.map((name) => name.replace(".jsonl", "")))("%s", (name) => {
  const lines = readFileSync(new URL(`${name}.jsonl`, folder), "utf8")
    .trim()
    .split("\n");

  test.each(lines.map((line) => JSON.parse(line)))("$id", async ({ base, head, verdict, expect: wanted }) => {
    const report = await judge(base, head);

    expect(errorsOf(report.findings)).toEqual(errorsOf(wanted));
    expect(report.findings.map(kindOf)).toEqual(expect.arrayContaining(wanted.map(kindOf)));
    expect({ verdict: report.verdict, unchecked: report.unchecked }).toMatchObject({ verdict });
    for (const finding of report.findings) {
      const text = (finding.side === "base" ? base : head)[finding.path];
      expect(finding.line).toBeGreaterThanOrEqual(1);
      expect(finding.line).toBeLessThanOrEqual(text.trimEnd().split("\n").length);
      if (!finding.fix) continue;
      const after = await judge(base, applyFix(head, finding.fix));
      expect(after.findings.map(({ fingerprint }) => fingerprint)).not.toContain(finding.fingerprint);
      expect(errorsOf(report.findings)).toEqual(expect.arrayContaining(errorsOf(after.findings)));
    }
  });
});
