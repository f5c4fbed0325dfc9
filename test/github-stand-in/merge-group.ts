import * as events from "./events.js";
import { mergeCommits } from "./git/merge.js";
import type { PullRequest } from "./pull-request.js";
import type { CheckRun } from "./records.js";
import type { Repository } from "./repository.js";

/** The last entry of a merge queue, which holds all those before it. */
export class MergeGroup {
  readonly baseRef: string;
  readonly headRef: string;
  readonly headSha: string;
  /** The entry before this one, or the branch's tip for the first. */
  readonly baseSha: string;

  constructor(
    readonly repository: Repository,
    pulls: readonly PullRequest[],
  ) {
    const branch = pulls[0]?.baseRef ?? repository.defaultBranch;
    this.baseRef = this.headRef = `refs/heads/${branch}`;
    this.baseSha = this.headSha = repository.tip(branch);
    for (const pull of pulls) {
      const message = `Merge pull request #${pull.number} from ${repository.owner}/${pull.headRef}`;
      this.baseSha = this.headSha;
      this.headSha = mergeCommits(repository.git, this.baseSha, pull.headSha, message);
      this.headRef = `refs/heads/gh-readonly-queue/${branch}/pr-${pull.number}-${this.baseSha}`;
      repository.git.setRef(this.headRef, this.headSha);
    }
  }

  get check(): CheckRun | undefined {
    return this.repository.checkOn(this.headSha);
  }

  destroy(): void {
    this.repository.git.refs.delete(this.headRef);
    events.mergeGroup(this, "destroyed");
  }
}
