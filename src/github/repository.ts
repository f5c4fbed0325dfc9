import { z } from "zod";
import type { GitHubApi } from "./api.js";

/** Named as Octokit's parameters are, so that it can be spread into them. */
export interface Repository {
  readonly owner: string;
  readonly repo: string;
}

export const objectId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);

export function fullNameOf({ owner, repo }: Repository): string {
  return `${owner}/${repo}`;
}

/** The commit that a branch is at now. Takes `main` or `refs/heads/main`. */
export async function branchTip(
  api: GitHubApi,
  { owner, repo }: Repository,
  branch: string,
): Promise<string> {
  const { object } = await api.get(
    "GET /repos/{owner}/{repo}/git/ref/heads/{branch}",
    { owner, repo, branch: branch.replace(/^refs\/heads\//, "") },
    z.object({ object: z.object({ sha: objectId }) }),
    { retryNotFound: true },
  );
  return object.sha;
}

export async function mergeBase(
  api: GitHubApi,
  { owner, repo }: Repository,
  target: string,
  head: string,
): Promise<string> {
  // Nothing else is taken from a comparison, since its list of files stops at 300.
  const comparison = await api.get(
    "GET /repos/{owner}/{repo}/compare/{basehead}",
    { owner, repo, basehead: `${target}...${head}`, per_page: 1 },
    z.object({ merge_base_commit: z.object({ sha: objectId }) }),
    { retryNotFound: true },
  );
  return comparison.merge_base_commit.sha;
}
