import type { Format, Sides, Subject } from "../core/format.js";
import { pairSubjects } from "../core/pairing.js";
import type { Gap } from "../core/run-rules.js";
import { code, counted } from "../core/text.js";
import { formats } from "../formats/formats.js";
import { type ClusterChange, judgeCluster } from "./judge-cluster.js";
import { fileGap } from "./judge-files.js";
import { eachInTurn } from "./pause.js";
import type { Results } from "./results.js";
import { sidesOf, type Workspace } from "./workspace.js";
import { slippedOutOfSight } from "./out-of-sight.js";

/** Comparing a cluster with every possible past of it must stay linear. */
const MOST_POSSIBLE_BASES = 20;

/** Pairs each format's clusters, and judges those that the change affects. */
export async function judgeFormats(workspace: Workspace, now: Date, results: Results): Promise<void> {
  const [baseFor, headFor] = [sidesOf(workspace, "base"), sidesOf(workspace, "head")];
  const slipOf = slippedOutOfSight(workspace);
  const watched = (subject: Subject<unknown> | undefined): boolean =>
    subject !== undefined && workspace.isWatched(subject.document.path);
  const isRepaired = ({ head }: Sides<Subject<unknown>>): boolean =>
    head !== undefined &&
    workspace.changed.has(head.document.path) &&
    workspace.base.file(head.document.path).faults.length > 0;
  const isLiteral = ![...workspace.specPaths].some(
    (path) => workspace.base.mayBeTemplate(path) || workspace.head.mayBeTemplate(path),
  );
  for (const format of formats) {
    const [base, head] = [baseFor(format), headFor(format)];
    if (base.documents.length + head.documents.length === 0) continue;
    const { pairs, ambiguous } = pairSubjects(format.read(base), format.read(head));
    const changes = pairs
      .filter((pair) => watched(pair.base ?? pair.head) || watched(pair.head))
      .filter((pair) => isAffected(pair) || isRepaired(pair));
    await eachInTurn(changes, (pair) => {
      const slip = pair.base && !pair.head ? slipOf(pair.base) : undefined;
      if (slip) fileGap(workspace, slip.at.path, slip.at.line, slip.reason, results);
      else
        judgeCluster(
          workspace,
          { base: pair.base, head: pair.head, format, isLiteral, gaps: gapsOf(pair, watched(pair.head)) },
          now,
          results,
        );
    });
    await eachInTurn(
      ambiguous.flatMap((group) => ambiguousChanges(format, group.bases, group.heads)),
      (change) => judgeCluster(workspace, change, now, results),
    );
  }
}

function isAffected({ base, head }: Sides<Subject<unknown>>): boolean {
  if (!base || !head) return true;
  if (base.document.condition?.token !== head.document.condition?.token) return true;
  if (base.document.path !== head.document.path || base.document.source !== head.document.source) return true;
  const [before, after] = [base, head].map(({ inputs = [], document }) => [
    ...inputs.map((input) => (typeof input === "string" ? input : input.source)).sort(),
    document.settings.kopsVersion?.value,
  ]);
  return (
    before?.length !== after?.length || before?.some((input, index) => input !== after?.[index]) === true
  );
}

function gapsOf({ base, head }: Sides<Subject<unknown>>, isHeadWatched: boolean): Gap[] {
  if (!base || !head) return [];
  const gaps: Gap[] = [];
  const at = { path: head.document.path, line: head.document.root.line, field: "" };
  if (!isHeadWatched) {
    gaps.push({
      at,
      reason: `The spec moved here from ${code(base.document.path)}, and this file is not watched: later changes to it will not be checked.`,
    });
  }
  const [before, after] = [base, head].map(({ document }) => document.condition);
  const condition = after ?? before;
  if (condition && before?.token !== after?.token) {
    const reason = `Whether this cluster is rendered at all depends on ${code(condition.text)}, which changed or is made from something that did.`;
    gaps.push({ at: { ...at, line: after?.line ?? at.line, field: "(document)" }, reason });
  }
  return gaps;
}

function ambiguousChanges(
  format: Format,
  bases: readonly Subject<unknown>[],
  heads: readonly Subject<unknown>[],
): ClusterChange[] {
  const example = code(bases[0]?.document.path ?? "");
  const reason = `It is not clear which earlier spec this one continues (${counted(bases.length, "candidate")}, such as ${example}), so nothing was compared. Move files in a change of their own.`;
  const possibleBases = bases.slice(0, MOST_POSSIBLE_BASES);
  return heads.map((head) => ({ format, head, possibleBases, gaps: [{ at: head.document.root, reason }] }));
}
