import type { Report } from "../core/report.js";
import type { Snapshot } from "../core/snapshot.js";
import { withVerdict } from "../core/verdict.js";
import { uniqueBy } from "../core/collections.js";
import { byPlace, NO_OWNER, uncheckedOf, worstFirst } from "./findings.js";
import { withVerifiedFixes } from "./fixes.js";
import { fragmentGaps } from "./fragments.js";
import { gather, type Gathered, type Reach } from "./gather.js";
import { configFindings, judgeFiles, judgeReach } from "./judge-files.js";
import { judgeFormats } from "./judge-formats.js";
import { Results } from "./results.js";

export interface ValidateOptions extends Pick<Reach, "only"> {
  /** The time by which expiry dates are judged. By default, the present. */
  readonly now?: Date;
}

/** Judges the change from one snapshot to another. Rejects only if a snapshot cannot be read. */
export async function validate(
  base: Snapshot,
  head: Snapshot,
  options: ValidateOptions = {},
): Promise<Report> {
  return judge(await gather(base, head, { only: options.only }), options);
}

export async function judge(workspace: Gathered, { now = new Date() }: ValidateOptions): Promise<Report> {
  const results = new Results();
  await judgeFormats(workspace, now, results);
  judgeFiles(workspace, results);
  judgeReach(workspace, results);
  for (const { gap, side } of fragmentGaps(workspace)) {
    results.unchecked.push(uncheckedOf(gap, NO_OWNER, side, workspace.head.contentHash(gap.at.path)));
  }
  const { configurations } = workspace;
  if (!configurations.base.config)
    results.note("The base's configuration is invalid, so the default policy was applied.");
  return withVerdict({
    findings: worstFirst([
      ...configFindings(workspace),
      ...(await withVerifiedFixes(workspace, now, results)),
    ]),
    existing: worstFirst(results.existing),
    unchecked: uniqueBy(results.unchecked, ({ fingerprint, reason }) => fingerprint + reason).sort(byPlace),
    plan: results.plan.sort(byPlace),
    notes: results.notes,
    policy: workspace.policy.policy,
  });
}
