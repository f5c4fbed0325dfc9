import type { Acceptance, Report, Verdict } from "./report.js";

/** Completes a report with the verdict that its contents call for. */
export function withVerdict(parts: Omit<Report, "verdict" | "blocking">): Report {
  const { findings, existing, unchecked, plan, notes, policy } = parts;
  const verdict = verdictOf(parts);
  const blocking = verdict === "fail" && policy.mode === "enforce";
  return { verdict, blocking, findings, existing, unchecked, plan, notes, policy };
}

function verdictOf({
  findings,
  unchecked,
  policy,
}: Pick<Report, "findings" | "unchecked" | "policy">): Verdict {
  if (findings.some((finding) => finding.severity === "error" && !finding.override)) return "fail";
  if (policy.unchecked === "fail" && unchecked.some((gap) => !gap.override)) return "fail";
  return unchecked.length > 0 ? "incomplete" : "pass";
}

/** With a conflict there is no merged text to accept, and a broken configuration would drop policy in silence. */
export function canOverride(ruleId: string): boolean {
  return ruleId !== "spec/merge-conflict" && ruleId !== "config/invalid";
}

/** Marks the findings and gaps whose fingerprints were accepted, and gives the verdict that then holds. */
export function applyOverrides(report: Report, accepted: ReadonlyMap<string, Acceptance>): Report {
  const mark = <T extends { fingerprint: string }>(item: T): T => {
    const override = accepted.get(item.fingerprint);
    return override ? { ...item, override } : item;
  };
  return withVerdict({
    ...report,
    findings: report.findings.map((finding) => (canOverride(finding.rule) ? mark(finding) : finding)),
    unchecked: report.unchecked.map(mark),
  });
}

/** Whether the change touched nothing that is judged. */
export function isQuiet(report: Report): boolean {
  return [report.findings, report.existing, report.unchecked, report.plan].every((list) => list.length === 0);
}
