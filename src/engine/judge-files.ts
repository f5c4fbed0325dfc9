import { settingsFor } from "../config/config.js";
import { groupBy } from "../core/collections.js";
import type { Finding } from "../core/report.js";
import { code } from "../core/text.js";
import { ReadError } from "../yaml/read-error.js";
import { configInvalid, specUnreadable } from "./file-rules.js";
import { findingOf, NO_OWNER, uncheckedOf } from "./findings.js";
import type { Gathered } from "./gather.js";
import type { Results } from "./results.js";
import type { Revision } from "./revision.js";
import { type Fault, faultsOnlyIn } from "./spec-file.js";
import { LARGEST_TO_LOOK_INTO } from "./texts.js";
import type { SideName, Workspace } from "./workspace.js";

export function configFindings({ configurations, head }: Gathered): Finding[] {
  return configurations.head.problems.map((at) =>
    findingOf(
      { rule: configInvalid, severity: "error", problem: { at, message: at.message } },
      NO_OWNER,
      "head",
      head,
    ),
  );
}

export function fileGap(
  workspace: Workspace,
  path: string,
  line: number,
  reason: string,
  results: Results,
): void {
  const { head } = workspace;
  const side: SideName = head.setup.entries.has(path) ? "head" : "base";
  const content = head.contentHashWithSources([path]);
  results.unchecked.push(uncheckedOf({ at: { path, line, field: "" }, reason }, NO_OWNER, side, content));
}

/** Reports the spec files and values files that cannot be read, on either side. */
export function judgeFiles(workspace: Workspace, results: Results): void {
  const { base, head, changed, specPaths } = workspace;
  const faultsOf = (revision: Revision, paths: readonly string[]): Fault[] =>
    paths.flatMap((path) => (revision.isSpec(path) ? revision.file(path).faults : []));
  const judged = [...specPaths].filter((path) => changed.has(path) && workspace.isWatched(path));
  // A fault that moves with its file is not new.
  const ofDeleted = groupBy(
    faultsOf(
      base,
      judged.filter((path) => !head.setup.entries.has(path)),
    ),
    ({ source }) => source,
  );
  for (const path of judged) {
    const { faults } = head.file(path);
    const moved = faults.flatMap(({ source }) => ofDeleted.get(source) ?? []);
    judgeFaults(workspace, path, [...faultsOf(base, [path]), ...moved], faults, results);
  }
  for (const [path, values] of head.inputs.valuesFiles) {
    if (!(values instanceof ReadError) || specPaths.has(path)) continue;
    const old = base.inputs.valuesFiles.get(path);
    const faults = (error: unknown, side: SideName): Fault[] =>
      error instanceof ReadError ? [{ error, source: workspace[side].contentHash(path) }] : [];
    if (head.setup.entries.has(path) && changed.has(path)) {
      judgeFaults(
        workspace,
        path,
        base.setup.entries.has(path) ? faults(old, "base") : [],
        faults(values, "head"),
        results,
      );
    } else results.note(`The values file ${code(path)} fills nothing: ${values.message}.`);
  }
}

/** Specs that this change takes out of sight, and files that are too large to tell. */
export function judgeReach(workspace: Gathered, results: Results): void {
  const { head, specPaths, policy, differing, configurations } = workspace;
  const next = configurations.head.config ?? policy;
  for (const path of specPaths) {
    if (policy.watches(path) && !next.watches(path) && head.isSpec(path)) {
      fileGap(
        workspace,
        path,
        1,
        "The new configuration no longer watches this spec, so later changes to it will not be checked.",
        results,
      );
    }
  }
  for (const path of differing) {
    if (
      (head.setup.entries.get(path)?.size ?? 0) > LARGEST_TO_LOOK_INTO &&
      workspace.isWatched(path) &&
      !specPaths.has(path)
    ) {
      fileGap(workspace, path, 1, "This file is too large to tell whether it holds a spec.", results);
    }
  }
}

function judgeFaults(
  workspace: Workspace,
  path: string,
  before: readonly Fault[],
  after: readonly Fault[],
  results: Results,
): void {
  const gap = (line: number, reason: string): void => fileGap(workspace, path, line, reason, results);
  const [news, gones] = [faultsOnlyIn(after, before), faultsOnlyIn(before, after)];
  const [[fresh], [gone]] = [news, gones];
  const hard = [...news, ...after].find(({ error }) => error.kind !== "template");
  const finding = hard && unreadableFinding(workspace, path, hard.error);
  // A spec that did not parse before either may be mended step by step, so its syntax alone blocks nothing new.
  const isEdited =
    hard?.error.kind === "syntax" &&
    gones.some(({ error }) => error.kind === "syntax" || error.kind === "template");
  const isOld = hard && (!news.includes(hard) || isEdited);
  if (finding) {
    if (isOld) results.existing.push(finding);
    else results.introduced.push({ finding });
    if (!isOld && finding.severity === "error") return;
  }
  if (fresh?.error.kind === "template") {
    const advice = "Use `check --render` to judge what it renders to.";
    gap(
      fresh.error.line,
      `The template could not be read without running it: ${fresh.error.message}. ${advice}`,
    );
  } else if (fresh) gap(fresh.error.line, `The file cannot be read: ${fresh.error.message}.`);
  else if (gone)
    gap(
      1,
      `Before this change the file could not be read (line ${gone.error.line}: ${gone.error.message}), so there is nothing to compare with.`,
    );
}

export function unreadableFinding(
  { head, policy }: Workspace,
  path: string,
  error: ReadError,
): Finding | undefined {
  const severity = settingsFor(policy, path).rules[specUnreadable.id] ?? specUnreadable.severity;
  if (severity === "off") return undefined;
  const problem = {
    at: { path, line: error.line, field: "" },
    message: `The file cannot be read: ${error.message}.`,
    to: head.contentHash(path),
  };
  const finding = findingOf(
    { rule: specUnreadable, severity, problem },
    { cluster: "", origin: path },
    head.setup.entries.has(path) ? "head" : "base",
    head,
  );
  // The hash binds an override to the exact content, and is no value to show.
  return { ...finding, to: undefined };
}
