import { CONFIG_PATHS } from "../config/config.js";
import { hasSpecExtension } from "../core/paths.js";
import { isQuiet } from "../core/verdict.js";
import { configurationOf, isVerdictInput } from "../engine/configuration.js";
import { validate } from "../engine/validate.js";
import { firstParents, replay, type Step } from "../git/history.js";
import type { Repository } from "../git/repository.js";
import { resolveRevision } from "../git/revisions.js";
import { historyOf, type History, type ReplayedCommit } from "../report/history.js";
import { startProgress } from "./progress.js";

/** Judges each commit against its first parent, as if it had been a pull request. */
export async function judgeHistory(repository: Repository, tip: string, limit?: number): Promise<History> {
  const commits = await firstParents(repository, (await resolveRevision(repository, tip)).commit, limit);
  const progress = startProgress(commits.length, "commits");
  const judged: ReplayedCommit[] = [];
  const mayMatter = relevanceFilter();
  try {
    for await (const step of replay(repository, commits)) {
      progress.advance();
      if (!(await mayMatter(step))) continue;
      const { commit, date, subject } = step.commit;
      // At its own date, so that nothing counts as expired that was not yet.
      const report = await validate(step.before, step.after, { now: new Date(date) });
      const { verdict, findings, unchecked } = report;
      if (!isQuiet(report)) judged.push({ commit, date, subject, verdict, findings, unchecked });
    }
  } finally {
    progress.finish();
  }
  return historyOf(commits.length, judged);
}

/** Spares most commits a comparison of every file. It must see each step, to know the values files in use. */
function relevanceFilter(): (step: Step) => Promise<boolean> {
  let valuesFiles: ReadonlySet<string> | undefined;
  return async ({ commit, after }) => {
    const paths = commit.changes.map(({ path }) => path);
    if (!valuesFiles || paths.some((path) => CONFIG_PATHS.includes(path))) {
      const { config } = await configurationOf(after);
      valuesFiles = new Set(config?.clusters.flatMap(({ values = [] }) => values));
    }
    return paths.some((path) => hasSpecExtension(path) || isVerdictInput(path) || valuesFiles?.has(path));
  };
}
