import { afterEach, beforeEach } from "@jest/globals";
import type { ApiOptions, GitHubApi } from "../../src/github/api.js";
import { createTokenApi } from "../../src/github/token-api.js";
import { type GitHub, type Repository, startGitHub } from "../github-stand-in/index.js";

export const infra = { owner: "acme", repo: "infra" };

/** Gives each test of the file a stand-in of its own. */
export function useGitHub(): () => GitHub {
  let github: GitHub;
  beforeEach(async () => {
    github = await startGitHub();
  });
  afterEach(() => github.stop());
  return () => github;
}

/** A client with the App's own permissions, that backs off too briefly to slow a test. */
export function apiFor(repository: Repository, options?: ApiOptions): GitHubApi {
  const host = { name: "stand-in", apiUrl: `${repository.world.url}/api/v3` };
  return createTokenApi(host, repository.installation.issueToken().token, { backoffMs: 1, ...options });
}

export const requestsTo = (github: GitHub, route: RegExp): number =>
  github.requests.filter((request) => route.test(request.route)).length;
