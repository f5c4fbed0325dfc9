import { settingsFor } from "../config/config.js";
import type { Finding, Inventory } from "../core/report.js";
import { standingProblems } from "../core/run-rules.js";
import type { Snapshot } from "../core/snapshot.js";
import { changedUnknowns } from "../core/unknowns.js";
import { formats } from "../formats/formats.js";
import { byPlace, findingOf, uncheckedOf, worstFirst } from "./findings.js";
import { gather } from "./gather.js";
import { ownerOf } from "./judge-cluster.js";
import { configFindings, fileGap, unreadableFinding } from "./judge-files.js";
import { Results } from "./results.js";
import type { ValidateOptions } from "./validate.js";
import { sidesOf } from "./workspace.js";

/** Every cluster of one revision, with its etcd and its standing problems. */
export async function audit(
  snapshot: Snapshot,
  { now = new Date(), only }: ValidateOptions = {},
): Promise<Inventory> {
  const workspace = await gather(snapshot, snapshot, { everything: true, only });
  const { head, policy } = workspace;
  const results = new Results();
  const clusters: Inventory["clusters"][number][] = [];
  let problems: Finding[] = configFindings(workspace);

  const sideFor = sidesOf(workspace, "head");
  for (const format of formats) {
    for (const subject of format.read(sideFor(format))) {
      const { reading, document } = subject;
      const spec = format.resolve(reading, { base: reading, head: reading });
      const { created, rules: severities } = settingsFor(policy, document.path, document.variant);
      const { raised, gaps } = standingProblems(format.rules, spec, { now, created, severities });
      const owner = ownerOf(subject);
      const found = worstFirst(raised.map((each) => findingOf(each, owner, "head", head)));
      const etcds = format.summarise(spec);
      if (etcds.length > 0)
        clusters.push({
          cluster: owner.cluster,
          installer: format.title,
          path: document.path,
          etcds,
          problems: found,
        });
      else problems = problems.concat(found);
      for (const gap of [...gaps, ...changedUnknowns({ head: spec })])
        results.unchecked.push(uncheckedOf(gap, owner, "head", head.contentHash(gap.at.path)));
      for (const note of format.notes?.({ base: spec, head: spec }) ?? []) results.note(note, owner.cluster);
    }
  }

  for (const path of workspace.specPaths) {
    const [fault] = head.file(path).faults;
    if (!fault) continue;
    const finding =
      fault.error.kind === "template" ? undefined : unreadableFinding(workspace, path, fault.error);
    if (finding) problems.push(finding);
    else
      fileGap(workspace, path, fault.error.line, `The file was not read: ${fault.error.message}.`, results);
  }
  return {
    clusters: clusters.sort(byPlace),
    problems: worstFirst(problems),
    unchecked: results.unchecked.sort(byPlace),
    notes: results.notes,
  };
}
