import { settingsFor } from "../config/config.js";
import { Cursor } from "../core/cursor.js";
import type { Document } from "../core/document.js";
import type { Place } from "../core/field.js";
import type { Format, Sides, Subject } from "../core/format.js";
import { planChanges } from "../core/plan.js";
import type { PlanEntry } from "../core/report.js";
import { type Gap, type Raised, runRules } from "../core/run-rules.js";
import { code } from "../core/text.js";
import { changedUnknowns } from "../core/unknowns.js";
import { findingOf, type Owner, uncheckedOf } from "./findings.js";
import { isOnNewLineOfRepair } from "./repairs.js";
import type { Results } from "./results.js";
import type { SideName, Workspace } from "./workspace.js";

export interface ClusterChange extends Sides<Subject<unknown>> {
  readonly format: Format;
  /** In place of a base that cannot be picked out. */
  readonly possibleBases?: readonly Subject<unknown>[];
  /** No file that was read is a template, so the specs need not be searched for unknowns. */
  readonly isLiteral?: boolean;
  /** What is already known to be unchecked. */
  readonly gaps?: readonly Gap[];
}

function documentsOf(subject: Subject<unknown> | undefined): Document[] {
  return subject
    ? [subject.document, ...(subject.inputs ?? []).filter((input) => typeof input !== "string")]
    : [];
}

export function ownerOf(subject: Subject<unknown>, { path, variant }: Document = subject.document): Owner {
  const { name, document } = subject;
  const hasOwnName = ["metadata.name", "clusterName"].some((field) => {
    const { node } = document.root.get(...field.split("."));
    return node && node.path !== document.path;
  });
  const cluster =
    document.variant === "" || hasOwnName || name.includes(document.variant)
      ? name
      : `${name} (${document.variant})`;
  return { cluster, origin: `${path}\0${variant}` };
}

/** Runs a format's rules on one cluster, and adds its findings, gaps, notes and plan to the results. */
export function judgeCluster(workspace: Workspace, change: ClusterChange, now: Date, results: Results): void {
  const { format, base, head } = change;
  const [first, last] = [base ?? head, head ?? base];
  if (!first || !last) return;
  const readings = { base: base?.reading, head: head?.reading };
  const specs = {
    base: base && format.resolve(base.reading, readings),
    head: head && format.resolve(head.reading, readings),
  };
  const possibleBases = change.possibleBases?.map(({ reading }) =>
    format.resolve(reading, { base: reading, head: head?.reading }),
  );
  // A moved cluster keeps the policy of its base path.
  const { created, rules: severities } = settingsFor(
    workspace.policy,
    first.document.path,
    first.document.variant,
  );
  const outcome = runRules(format.rules, specs, { now, created, severities, possibleBases });

  const owner = ownerOf(last, first.document);
  const sideOf = sideFinder(workspace, change);
  const finding = (raised: Raised): ReturnType<typeof findingOf> => {
    const at = whereEdited(workspace, raised.problem.at);
    const side = sideOf(at);
    return findingOf({ ...raised, problem: { ...raised.problem, at } }, owner, side, workspace[side]);
  };
  for (const raised of outcome.introduced)
    results.introduced.push({ finding: finding(raised), edits: raised.problem.fix });
  for (const raised of outcome.existing) {
    if (isOnNewLineOfRepair(workspace, raised.problem.at))
      results.introduced.push({ finding: finding(raised), edits: raised.problem.fix });
    else results.existing.push(finding(raised));
  }

  const files = new Set([...documentsOf(base), ...documentsOf(head)].map(({ path }) => path));
  results.fileSets.push(files);
  const unknowns = (change.isLiteral ? [] : changedUnknowns(specs)).filter(
    ({ at }) => created || sideOf(at) === "head",
  );
  const gaps = [...(change.gaps ?? []), ...outcome.gaps, ...unknowns];
  for (const gap of gaps) {
    const content = workspace.head.contentHashWithSources([gap.at.path, last.document.path]);
    results.unchecked.push(uncheckedOf(gap, owner, sideOf(gap.at), content));
  }

  for (const note of format.notes?.(specs) ?? []) results.note(note, owner.cluster);
  if (!created) {
    results.note(
      `The configuration says ${code("created: false")}, so the rules for a running cluster were skipped. Remove it once the cluster is built.`,
      owner.cluster,
    );
  }
  const entry = possibleBases ? undefined : planEntryOf(format, specs, owner.cluster, last.document.path);
  const isUncertain = gaps.length > 0 || [...files].some((path) => hasFaults(workspace, path));
  if (entry)
    results.plan.push(entry.action === "none" && isUncertain ? { ...entry, action: "unknown" } : entry);
}

function hasFaults({ base, head }: Workspace, path: string): boolean {
  return base.file(path).faults.length + head.file(path).faults.length > 0;
}

function planEntryOf(
  format: Format,
  specs: Sides<unknown>,
  cluster: string,
  path: string,
): PlanEntry | undefined {
  const [before = [], after = []] = [specs.base, specs.head].map((spec) =>
    spec === undefined ? [] : format.summarise(spec),
  );
  const steps = format.steps?.(specs) ?? [];
  if (before.length + after.length + steps.length === 0) return undefined;
  const changes = planChanges(before, after);
  const update = changes.length + steps.length > 0 ? "update" : "none";
  const action = specs.base === undefined ? "create" : specs.head === undefined ? "remove" : update;
  return { cluster, installer: format.title, path, action, before, after, changes, steps };
}

/** A field that an unchanged values file fills is shown in the template, if that is what changed. */
function whereEdited({ base, head }: Workspace, at: Place): Place {
  const key = at instanceof Cursor ? at.keyPlace : at;
  const isEdited = (path: string): boolean => base.text(path) !== head.text(path);
  return key.path !== at.path && !isEdited(at.path) && isEdited(key.path) ? key : at;
}

/** A rule may point at something that only the base has. */
function sideFinder({ head: revision }: Workspace, { base, head }: ClusterChange): (at: Place) => SideName {
  const holds = (subject: Subject<unknown> | undefined, root: Cursor): boolean =>
    documentsOf(subject).some((document) => document.root === root);
  return (at) => {
    if (!revision.setup.entries.has(at.path)) return "base";
    if (!(at instanceof Cursor)) return head ? "head" : "base";
    let root = at;
    while (root.parent) root = root.parent;
    return holds(base, root) && !holds(head, root) ? "base" : "head";
  };
}
