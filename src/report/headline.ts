import type { Finding, Report } from "../core/report.js";
import { SEVERITIES } from "../core/rule.js";
import { counted } from "../core/text.js";
import { isQuiet } from "../core/verdict.js";

/** The verdict and its totals on one plain line. It holds no text from the repository. */
export function headline(report: Report): string {
  if (isQuiet(report)) return "No cluster spec is affected";
  const changed = report.plan.filter((entry) => entry.action !== "none").length;
  const accepted = [...report.findings, ...report.unchecked].filter((item) => item.override).length;
  const unchecked = report.unchecked.filter((gap) => !gap.override).length;
  const totals = [
    ...severityTotals(report.findings.filter((finding) => !finding.override)),
    ...(unchecked > 0 ? [`${counted(unchecked, "item")} not checked`] : []),
    ...(accepted > 0 ? [counted(accepted, "overridden", "overridden")] : []),
  ];
  if (report.verdict === "pass") {
    if (changed > 0) totals.push(`etcd changes in ${counted(changed, "cluster")}`);
    else if (totals.length === 0) totals.push(report.plan.length > 0 ? "etcd is unchanged" : "nothing new");
  }
  return `${outcomeOf(report)}: ${totals.join(", ")}`;
}

/** "2 errors", "1 notice": worst first, and nothing for a severity that does not occur. */
export function severityTotals(findings: readonly Finding[]): string[] {
  return SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
}

function outcomeOf({ verdict, blocking }: Report): string {
  if (verdict === "fail") return blocking ? "Blocked" : "Would be blocked (advisory mode)";
  return verdict === "incomplete" ? "Incomplete" : "Passed";
}
