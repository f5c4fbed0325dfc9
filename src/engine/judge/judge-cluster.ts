import { settingsFor } from "../../config/config.js";
import type { Cursor } from "../../core/cursor.js";
import type { Document } from "../../core/document.js";
import type { Sides } from "../../core/format.js";
import { planChanges } from "../../core/plan.js";
import type { Gap } from "../../core/rule.js";
import { code, listOf } from "../../core/text.js";
import type { Evaluation } from "../evaluation.js";
import type { SpecDocument } from "../extract/extract-documents.js";
import { nameAt } from "../pair/possible-pairs.js";
import type { AnySubject, ClusterChange } from "../pair/pair-clusters.js";
import { boundFiles } from "./bound-files.js";
import { lowerErrorsFromDefaults, lowerErrorsFromAssumedForm } from "./unconfirmed-errors.js";
import { planEntryOf } from "./plan.js";
import { isOnNewLineOfRepair } from "./repairs.js";
import type { Owner, Results } from "./results.js";
import { type RuleProblem, runRules } from "./run-rules.js";
import { documentsOf, undecidedRules } from "./undecided-rules.js";
import { changedUnknowns, unknownFieldsIn } from "./unknowns.js";

const NOT_CREATED = `The configuration says ${code("created: false")}, so this was checked as a new cluster and not as a running one. Remove that setting once the cluster exists.`;

export function ownerOf(subject: AnySubject, { path, variant }: Document = subject.document): Owner {
  const { name, document } = subject;
  const isNamedByValues = (nameAt(subject).node?.path ?? document.path) !== document.path;
  const cluster =
    document.variant === "" || isNamedByValues || name.includes(document.variant)
      ? name
      : `${name} (${document.variant})`;
  return { cluster, origin: `${path}\0${variant}`, spelling: document.spelling };
}

/** Runs a format's rules on one cluster, and adds its problems, gaps, notes and plan to the results. */
export async function judgeCluster(
  change: ClusterChange,
  evaluation: Evaluation,
  results: Results,
): Promise<void> {
  const { format, base, head, guess } = change;
  const [first, last] = [base ?? head, head ?? base];
  if (!first || !last) return;
  const { policy, now, registry } = evaluation.comparison;
  const specs = specsOf(change);
  const possibleBases = change.possibleBases?.map(({ reading }) =>
    format.resolve(reading, { base: reading, head: head?.reading }),
  );
  // A moved cluster keeps the policy of its base path.
  const { created, rules: severities } = settingsFor(policy, first.document.path, first.document.variant);
  const options = { now, created, severities, possibleBases };
  const files = { base: evaluation.filesFor(format, "base"), head: evaluation.filesFor(format, "head") };
  let found = runRules(format.rules, specs, options);
  if (found.introduced.some(isError))
    found = await lowerErrorsFromDefaults(lowerErrorsFromAssumedForm(found, change), change, files, options);
  const owner = ownerOf(last, first.document);
  const entry = possibleBases ? undefined : planEntryOf(format, specs, owner.cluster, last.document.path);

  if (guess?.onlyIfEtcdChanges && entry?.action !== "update" && !found.introduced.some(isError)) {
    await judgeCluster({ format, base, gaps: [] }, evaluation, results);
    await judgeCluster({ format, head, gaps: [] }, evaluation, results);
    return;
  }

  const [baseRoot, unit] = [base?.document.root, evaluation.unitOf(last.document)];
  const { definition, root } = last.document as SpecDocument;
  const relevantFields = (): readonly Cursor[] => definition.relevantFields(root);
  const installer = format.installerOf?.(specs.head ?? specs.base) ?? format.title;
  // A format may take in the rules of another installer, which it runs underneath.
  const upstreamNameOf = ({ rule }: RuleProblem): string =>
    registry.formats.find((other) => other !== format && rule.id.startsWith(`${other.name}/`))?.title ??
    installer;
  for (const each of found.introduced) {
    const upstreamName = upstreamNameOf(each);
    const severity = guess && isError(each) && isErrorOfChange(each, change) ? "warning" : each.severity;
    results.introduced.push({ ...each, severity, owner, upstreamName, baseRoot, unit, relevantFields });
  }
  for (const each of found.existing)
    (isOnNewLineOfRepair(each.problem.at, last.document, evaluation)
      ? results.introduced
      : results.existing
    ).push({ ...each, owner, upstreamName: upstreamNameOf(each) });

  const documents = [...documentsOf(base), ...documentsOf(head)];
  const units = [...new Set(documents.flatMap((document) => evaluation.unitOf(document) ?? []))];
  const isLiteral = !evaluation.hasTemplates && !format.findsUnknowns;
  const gaps = [
    ...change.gaps,
    ...(guess ? [guess.gap] : []),
    ...secondCopyGaps(change, specs.head),
    ...found.gaps,
    ...(created ? (format.gaps?.(specs) ?? []) : []),
    ...(isLiteral ? [] : changedUnknowns(specs)).filter(({ at }) => created || at.side === "head"),
  ];
  if (!isLiteral && base && head && gaps.length === 0) {
    const inputs = { format, subjects: { base, head }, files, options, found: found.introduced };
    gaps.push(...(await undecidedRules([...unknownFieldsIn(specs.head).values()], inputs)));
  }
  for (const gap of gaps)
    results.gaps.push({
      ...gap,
      owner,
      boundTo: boundFiles([gap.at.path, last.document.path], evaluation, unit),
    });

  for (const text of [...(format.notes?.(specs) ?? []), ...(created ? [] : [NOT_CREATED])])
    results.notes.push({ text, cluster: owner.cluster });
  results.unitsOfClusters.push(units);
  const isUncertain =
    gaps.length > 0 || units.some((each) => each.base.faults.length + each.head.faults.length > 0);
  if (entry && change.sameNamed)
    results.plan.push({ ...entry, secondSpecOf: change.sameNamed.document.path });
  else if (entry)
    results.plan.push(entry.action === "none" && isUncertain ? { ...entry, action: "unknown" } : entry);
}

function specsOf({ format, base, head }: Pick<ClusterChange, "format" | "base" | "head">): Sides<unknown> {
  const readings = { base: base?.reading, head: head?.reading };
  return {
    base: base && format.resolve(base.reading, readings),
    head: head && format.resolve(head.reading, readings),
  };
}

const isError = ({ severity }: RuleProblem): boolean => severity === "error";

/** An error of the head alone holds whether or not the base is the same cluster. */
function isErrorOfChange({ rule }: RuleProblem, { format }: ClusterChange): boolean {
  return format.rules.some(({ id, scope }) => id === rule.id && scope === "update");
}

function secondCopyGaps({ format, head, sameNamed }: ClusterChange, spec: unknown): Gap[] {
  if (!head || !sameNamed) return [];
  const running = format.summarise(specsOf({ format, head: sameNamed }).head);
  const facts = [...new Set(planChanges(running, format.summarise(spec)).map(({ fact }) => fact))];
  if (facts.length === 0) return [];
  const { path, root } = sameNamed.document;
  const reason = `This change adds a second spec for a cluster that ${code(`${path}:${root.line}`)} already describes, and the two differ in etcd's ${listOf(facts)}. We cannot tell which of them will be applied. To have it checked, edit the existing spec instead of adding this one.`;
  return [{ at: nameAt(head), reason }];
}
