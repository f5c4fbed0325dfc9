import { CONFIG_PATHS } from "../config/config.js";
import { cached, groupBy } from "../core/collections.js";
import type { TextEdit } from "../core/edit.js";
import { applyLineEdits, toLineEdits } from "../core/line-edits.js";
import type { Finding, LineEdit } from "../core/report.js";
import { type Draft } from "./findings.js";
import { judgeFiles } from "./judge-files.js";
import { judgeFormats } from "./judge-formats.js";
import { Results } from "./results.js";
import type { Workspace } from "./workspace.js";

/** Characters of spec that may be judged again to verify fixes. Findings past that are reported without one. */
const VERIFICATION_BUDGET = 400_000;

/** The findings, each with its fix if applying it and judging again clears it and adds no error. */
export async function withVerifiedFixes(
  workspace: Workspace,
  now: Date,
  results: Results,
): Promise<Finding[]> {
  const verifier = new Verifier(workspace, now, results);
  const fixes = new Map<Draft, readonly LineEdit[]>();
  const fixable = results.introduced.filter(({ edits }) => edits?.length);
  const errorsFirst = [
    ...fixable.filter(({ finding }) => finding.severity === "error"),
    ...fixable.filter(({ finding }) => finding.severity !== "error"),
  ];
  for (const group of groupBy(errorsFirst, ({ finding }) =>
    [finding.rule, finding.cluster, finding.path].join("\0"),
  ).values()) {
    const together = await verifier.verify(group);
    if (!together) continue;
    // One version of two that must match cannot be put right alone.
    for (const draft of group)
      fixes.set(draft, (group.length > 1 && (await verifier.verify([draft]))) || together);
  }
  return results.introduced.map((draft) =>
    fixes.has(draft) ? { ...draft.finding, fix: fixes.get(draft) } : draft.finding,
  );
}

class Verifier {
  private budget = VERIFICATION_BUDGET;
  private readonly setsByFile = new Map<string, ReadonlySet<string>[]>();
  private readonly known: ReadonlySet<string>;

  constructor(
    private readonly workspace: Workspace,
    private readonly now: Date,
    results: Results,
  ) {
    for (const files of results.fileSets)
      for (const path of files) cached(this.setsByFile, path, () => []).push(files);
    this.known = new Set(harmsIn(results));
  }

  async verify(drafts: readonly Draft[]): Promise<LineEdit[] | undefined> {
    const { base, head } = this.workspace;
    const edits: TextEdit[] = drafts.flatMap((draft) => draft.edits ?? []);
    // A shared value that the change left alone is not what went wrong.
    const isOffLimits = ({ path, line, isShared }: TextEdit): boolean =>
      CONFIG_PATHS.includes(path) ||
      (isShared === true && base.linesOf(path)?.includes(head.linesOf(path)?.[line - 1] ?? "") === true);
    if (this.budget <= 0 || edits.some(isOffLimits)) return undefined;
    const lineEdits = toLineEdits(edits, (path) => head.linesOf(path));
    if (!lineEdits) return undefined;
    const texts = new Map(
      [...groupBy(lineEdits, ({ path }) => path)].map(([path, ofFile]) => [
        path,
        applyLineEdits(head.linesOf(path) ?? [], ofFile).join("\n"),
      ]),
    );

    const again = await this.judgeWith(texts);
    const remaining = new Set(again.introduced.map(({ finding }) => placeKeyOf(finding)));
    const isCleared = drafts.every(({ finding }) => !remaining.has(placeKeyOf(finding)));
    return isCleared && harmsIn(again).every((harm) => this.known.has(harm)) ? lineEdits : undefined;
  }

  /** Judges only the clusters that are read from the edited files, or all of them if a pin or a value is edited. */
  private async judgeWith(texts: ReadonlyMap<string, string>): Promise<Results> {
    const { head, specPaths: all, changed } = this.workspace;
    const edited = [...texts.keys()];
    const isLocal = edited.every((path) => this.setsByFile.has(path));
    const specPaths = isLocal
      ? new Set(edited.flatMap((path) => this.setsByFile.get(path) ?? []).flatMap((files) => [...files]))
      : all;
    for (const path of specPaths) this.budget -= head.text(path)?.length ?? 0;
    const workspace = {
      ...this.workspace,
      specPaths,
      head: head.edited(texts),
      changed: new Set([...edited, ...[...specPaths].filter((path) => changed.has(path))]),
    };
    const results = new Results();
    await judgeFormats(workspace, this.now, results);
    judgeFiles(workspace, results);
    return results;
  }
}

function placeKeyOf({ rule, cluster, field }: Finding): string {
  return [rule, cluster, field].join("\0");
}

/** What a fix must not add: an error, or something unchecked. */
function harmsIn({ introduced, unchecked }: Results): string[] {
  return [
    ...introduced
      .filter(({ finding }) => finding.severity === "error")
      .map(({ finding }) => finding.fingerprint),
    ...unchecked.map(({ path, cluster, field }) => [path, cluster, field].join("\0")),
  ];
}
