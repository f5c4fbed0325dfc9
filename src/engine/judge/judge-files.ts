import { RENDER_IN_CI } from "../../core/advice.js";
import { settingsFor } from "../../config/config.js";
import { groupBy, uniqueBy } from "../../core/collections.js";
import type { SideName } from "../../core/field.js";
import type { Fault } from "../../core/renderer.js";
import { overLimit } from "../../syntax/limits.js";
import type { EvaluatedUnit, Evaluation } from "../evaluation.js";
import { faultsOf, faultsOnlyIn, hidesDocuments } from "../extract/whole-documents.js";
import { specUnreadable } from "../file-rules.js";
import { changedBlindSpots } from "./blind-spots.js";
import { boundFiles } from "./bound-files.js";
import { NO_OWNER, type OwnedGap, type OwnedProblem, type Results } from "./results.js";

interface UnitFault extends Fault {
  readonly unit: EvaluatedUnit;
}

/** Reports the files that cannot be read on either side, and what the renderers could not see into. */
export function judgeFiles(evaluation: Evaluation, results: Results): void {
  const { differing, head } = evaluation.comparison;
  const changed = evaluation.units.filter(({ isChanged }) => isChanged);
  const faultsByPath = (side: SideName): Map<string, UnitFault[]> =>
    groupBy(
      uniqueBy(
        changed.flatMap((unit) =>
          specFaultsOf(unit, side, evaluation)
            .filter((fault) => hidesDocuments(fault, unit[side]) || differing.has(fault.path))
            .map((fault) => ({ ...fault, unit })),
        ),
        ({ path, source }) => `${path}\0${source}`,
      ),
      ({ path }) => path,
    );
  const [before, after] = [faultsByPath("base"), faultsByPath("head")];
  // A fault that moves with its file is not new.
  const ofDeletedFiles = groupBy(
    [...before.values()].flat().filter(({ path }) => !head.store.entries.has(path)),
    ({ source }) => source,
  );
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const faults = after.get(path) ?? [];
    const moved = faults.flatMap(({ source }) => ofDeletedFiles.get(source) ?? []);
    judgeFaults(path, [...(before.get(path) ?? []), ...moved], faults, evaluation, results);
  }
  for (const { at, reason, unit } of changedBlindSpots(changed, evaluation))
    results.gaps.push(fileGap(at.path, at.line, reason, evaluation, unit));
  for (const unit of changed) {
    if (unit.head.documents.length > 0 && !evaluation.isConsumed(unit, "head"))
      for (const text of unit.head.notes ?? []) results.notes.push({ text });
  }
}

/** A file that was left out for the size of the run has the same fault on both sides, and yet this change may reach it. */
export function judgeRefusedFiles(evaluation: Evaluation, results: Results): void {
  const { base, head } = evaluation.comparison;
  const errors = results.introduced.filter(({ severity }) => severity === "error");
  const reported = new Set(
    [...errors.map(({ problem }) => problem), ...results.gaps].map(({ at }) => at.path),
  );
  const reason = `This file is needed to check the change, but it was not read: ${overLimit("bytesOfRun", 1).message}. Split the change into smaller ones.`;
  for (const path of new Set([...base.store.refused, ...head.store.refused]))
    if (!reported.has(path)) results.gaps.push(fileGap(path, 1, reason, evaluation));
}

/** The faults to report. A broken file is ignored unless it is a spec before or after the change. */
function specFaultsOf(unit: EvaluatedUnit, side: SideName, evaluation: Evaluation): readonly Fault[] {
  const faults = faultsOf(unit, side, evaluation);
  if (faults.length === 0) return [];
  const isSpec = (each: SideName): boolean =>
    unit[each].documents.length > 0 ||
    unit[each].faults.some((fault) => fault.isOfSpec && hidesDocuments(fault, unit[each]));
  return unit.isWatched && (isSpec(side) || (side === "head" && isSpec("base"))) ? faults : [];
}

function judgeFaults(
  path: string,
  before: readonly UnitFault[],
  after: readonly UnitFault[],
  evaluation: Evaluation,
  results: Results,
): void {
  const [added, removed] = [faultsOnlyIn(after, before), faultsOnlyIn(before, after)];
  const readFault = [...added, ...after].find(({ error }) => error.kind !== "template");
  const problem = readFault && unreadableProblem(readFault, evaluation);
  // A spec that already failed to parse may be repaired in several steps, so another syntax error does not block.
  const isBeingRepaired =
    readFault?.error.kind === "syntax" &&
    removed.some(({ error }) => error.kind === "syntax" || error.kind === "template");
  const isOld = readFault && (!added.includes(readFault) || isBeingRepaired);
  if (problem) {
    (isOld ? results.existing : results.introduced).push(problem);
    if (!isOld && problem.severity === "error") return;
  }
  const [[fresh], [fixed]] = [added, removed];
  const fault = fresh ?? fixed;
  if (!fault) {
    if (!readFault || !evaluation.comparison.reconfigured.has(path)) return;
    const reason = `The new configuration changes the settings of this file, which cannot be read, so we cannot tell what that does to etcd: ${readFault.error.message}.`;
    results.gaps.push(fileGap(path, 1, reason, evaluation, readFault.unit));
    return;
  }
  const { line, kind, message } = fault.error;
  const reason = !fresh
    ? `This file could not be read before this change, so we cannot tell what the change does to the cluster. Compare it with the running cluster yourself. The old problem was on line ${line}: ${message}.`
    : kind === "template"
      ? `We could not work out what this file deploys: ${message}. To have it checked, fix that line if it is a mistake, or ${RENDER_IN_CI}.`
      : `The file cannot be read, so nothing in it could be checked: ${message}.`;
  results.gaps.push(fileGap(path, fresh ? line : 1, reason, evaluation, fault.unit));
}

export function fileGap(
  path: string,
  line: number,
  reason: string,
  evaluation: Evaluation,
  unit?: EvaluatedUnit,
): OwnedGap {
  const at = { side: sideHaving(path, evaluation), path, line, field: "" };
  return { at, reason, owner: NO_OWNER, boundTo: boundFiles([path], evaluation, unit) };
}

/** Undefined where the configuration switches the rule off. */
function unreadableProblem({ path, error }: Fault, evaluation: Evaluation): OwnedProblem | undefined {
  const { policy, head } = evaluation.comparison;
  const severity = settingsFor(policy, path).rules[specUnreadable.id] ?? specUnreadable.severity;
  if (severity === "off") return undefined;
  const problem = {
    at: { side: sideHaving(path, evaluation), path, line: error.line, field: "" },
    message: `The file cannot be read, so nothing in it could be checked: ${error.message}.`,
    // This binds an override to the exact content.
    to: head.store.contentHash(path),
  };
  return { rule: specUnreadable, severity, problem, owner: { cluster: "", origin: path }, hidesValue: true };
}

function sideHaving(path: string, { comparison }: Evaluation): SideName {
  return comparison.head.store.entries.has(path) ? "head" : "base";
}
