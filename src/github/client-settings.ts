export interface RetryPolicy {
  /** For one request, body included. GitHub itself gives up on a request after ten seconds. */
  readonly timeoutMs: number;
  readonly attempts: number;
  /** The wait before the second attempt. It doubles with each one after. */
  readonly backoffMs: number;
}

export const defaultRetryPolicy: RetryPolicy = { timeoutMs: 10_000, attempts: 5, backoffMs: 250 };

/** Rejects when a body is cut off, which Octokit would otherwise hand on as a 200 with empty data. */
export async function bufferedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const body = await response.arrayBuffer();
  const { status, statusText, headers } = response;
  return new Response(body.byteLength > 0 ? body : null, { status, statusText, headers });
}

interface ClientOptions {
  readonly auth?: unknown;
  readonly request?: object;
}

/**
 * Switches off Octokit's and Probot's own retries and pacing, which resend writes blindly and space them
 * seconds apart. Use as `ProbotOctokit.defaults(clientSettings())`: only the function form wins over Probot's.
 */
export function clientSettings(timeoutMs = defaultRetryPolicy.timeoutMs): (options: ClientOptions) => object {
  // Requests for a token are made inside the client, so this is the only time-out that they get.
  const fetch: typeof bufferedFetch = (url, init) =>
    bufferedFetch(url, { ...init, signal: init?.signal ?? AbortSignal.timeout(timeoutMs) });
  return (options) => ({
    ...options,
    auth: withoutOwnRequest(options.auth),
    request: { ...options.request, fetch },
    retry: { enabled: false },
    throttle: { enabled: false },
  });
}

/** Probot's `auth.request` ignores the base URL, so a token refresh would go to github.com from any host. */
function withoutOwnRequest(auth: unknown): unknown {
  if (typeof auth !== "object" || auth === null) return auth;
  return Object.fromEntries(Object.entries(auth).filter(([key]) => key !== "request"));
}
