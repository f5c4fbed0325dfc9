import type { Finding, Report } from "../../core/report.js";
import { code } from "../../core/text.js";
import { withVerdict } from "../../core/verdict.js";
import { isVerdictInput } from "../configuration.js";
import { mergeConflict } from "../file-rules.js";
import { findingOf } from "../findings.js";
import { fragmentGaps } from "../fragments.js";
import { gather, type Gathered } from "../gather.js";
import { judge, type ValidateOptions } from "../validate.js";
import { type Branches, MergedSnapshot } from "./merged-snapshot.js";
import { relocate } from "./relocate.js";
import type { Listed } from "./renames.js";

/** Judges a branch whose target has moved on since it branched off. */
export async function judgeMerge(branches: Branches<Listed>, options: ValidateOptions): Promise<Report> {
  const { target, head } = branches;
  const merged = await MergedSnapshot.of(branches);
  let workspace = await gather(target.snapshot, merged, { only: options.only });
  const conflicts = [...merged.conflicts].filter(mattersIn(workspace));
  const findings = conflicts.map((path) => conflictFinding(merged.headPathOf(path), head));
  if (conflicts.length > 0) {
    merged.keepTarget(conflicts);
    workspace = await gather(target.snapshot, merged, { only: options.only });
  }
  const report = await relocate(await judge(workspace, options), workspace.head, merged, head);
  return withVerdict({ ...report, findings: [...findings, ...report.findings] });
}

/** A conflict elsewhere stops the merge too, but it is not this check's to report. */
function mattersIn(workspace: Gathered): (path: string) => boolean {
  const { specPaths, head } = workspace;
  const used = new Set([
    ...specPaths,
    ...[...specPaths].flatMap((path) => head.sourcesOf(path)),
    ...fragmentGaps(workspace).map(({ gap }) => gap.at.path),
  ]);
  return (path) =>
    used.has(path) ||
    (isVerdictInput(path) && (specPaths.size > 0 || path === workspace.configurations.head.file?.path));
}

function conflictFinding(path: string, head: Listed): Finding {
  const message = `${code(path)} was changed both here and on the target branch, and the two changes conflict.`;
  const problem = { at: { path, line: 1, field: "" }, message };
  return findingOf(
    { rule: mergeConflict, severity: "error", problem },
    { cluster: "", origin: path },
    head.entries.has(path) ? "head" : "base",
  );
}
