import { Octokit } from "octokit";
import { type ApiOptions, createApi, type GitHubApi } from "./api.js";
import { clientSettings } from "./client-settings.js";
import { hasStatus } from "./errors.js";
import type { Host } from "./host.js";

/** Without a token, only public repositories can be read. */
export function createTokenApi(host: Host, token: string | undefined, options?: ApiOptions): GitHubApi {
  const auth = token?.trim();
  // `fetch` would quote a header that it refuses, token and all.
  if (auth && /[^!-~]/.test(auth)) throw new Error("GITHUB_TOKEN holds characters that no token has.");
  const Client = Octokit.defaults(clientSettings(options?.timeoutMs));
  return createApi(new Client({ auth, baseUrl: host.apiUrl, userAgent: "etcd-validate" }), options);
}

/** Puts a refusal of the first request in the user's terms. GitHub answers 404 for what a token may not see. */
export function explainRefusal(error: unknown, what: string, token: string | undefined): unknown {
  if (hasStatus(error, 401, 404) && !token) {
    return new Error(`${what} was not found. If it is not public, set GITHUB_TOKEN.`);
  }
  if (hasStatus(error, 401)) return new Error("GitHub did not accept GITHUB_TOKEN. It may have expired.");
  if (hasStatus(error, 404)) return new Error(`${what} was not found, or GITHUB_TOKEN may not read it.`);
  return error;
}
