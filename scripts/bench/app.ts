import { readFileSync } from "node:fs";
import { type AppProcess, startAppProcess } from "../../test/github-stand-in/app-process.js";
import {
  type Changes,
  type GitHub,
  type GitHubOptions,
  type PullRequest,
  startGitHub,
} from "../../test/github-stand-in/index.js";
import { kopsFleet, kopsRepository } from "../../test/support/kops-cluster.js";
import type { Row } from "./measure.js";

const CLUSTERS = 500;
const LATENCY_MS = 50;
const TIMED_RUNS = 11;
const INSTALLATIONS = 20;
const PULLS_EACH = 10;

/** Measures the built App, as a process of its own, against the stand-in. */
export async function benchApp(): Promise<Row[]> {
  return [
    await requests("no spec", { "README.md": "Changed\n" }, "success", 12),
    await requests("one spec", unsafe(1), "failure", 25),
    await requests(`all ${CLUSTERS} specs`, unsafe(CLUSTERS), "failure", 80),
    await timeToCheck(),
    ...(await burst()),
  ];
}

/** An unsafe change costs the most, since it also gets a review. */
function unsafe(clusters: number): Changes {
  return kopsFleet(clusters, { volumeSize: 10 });
}

async function withApp<T>(
  options: GitHubOptions,
  measure: (github: GitHub, app: AppProcess) => Promise<T>,
): Promise<T> {
  const github = await startGitHub(options);
  try {
    const app = await startAppProcess(github, { SWEEP_INTERVAL_MS: "0" });
    return await measure(github, app).finally(() => app.stop("SIGKILL"));
  } finally {
    await github.stop();
  }
}

function completed(github: GitHub, pulls: readonly PullRequest[]): Promise<unknown> {
  return github.until(() => pulls.every(({ check }) => check?.status === "completed"), "the checks", 300_000);
}

function isRight({ check }: PullRequest, conclusion: string): boolean {
  // A check that could not run fails too, but marks no line.
  return check?.conclusion === conclusion && (conclusion !== "failure" || check.annotations.length > 0);
}

function requests(size: string, changes: Changes, conclusion: string, most: number): Promise<Row> {
  return withApp({}, async (github, app) => {
    const pull = github.createRepository("acme/infra", kopsRepository(CLUSTERS)).openPullRequest({ changes });
    await completed(github, [pull]);
    // The App finishes its comments before it exits.
    await github.webhooks.settled();
    await app.stop();
    const count = github.requests.length;
    return {
      what: `GitHub requests, caches cold, ${CLUSTERS} clusters: ${size}`,
      target: `at most ${most}`,
      measured: isRight(pull, conclusion) ? String(count) : "wrong verdict",
      met: isRight(pull, conclusion) && count <= most,
    };
  });
}

function timeToCheck(): Promise<Row> {
  return withApp({ latencyMs: LATENCY_MS }, async (github) => {
    const times: number[] = [];
    for (let run = 0; run < TIMED_RUNS; run++) {
      // A new installation each time, so that neither a token nor a file is cached.
      const repository = github.createRepository(`owner-${run}/infra`, kopsRepository(3));
      const pull = repository.openPullRequest({ changes: unsafe(1) });
      const started = performance.now();
      await completed(github, [pull]);
      times.push(isRight(pull, "failure") ? performance.now() - started : Infinity);
    }
    const median = times.sort((a, b) => a - b)[TIMED_RUNS >> 1] ?? Infinity;
    return {
      what: `Webhook to completed check, one spec, caches cold, ${LATENCY_MS} ms answers`,
      target: "under 1 s at the median",
      measured: `${median.toFixed(0)} ms`,
      met: median < 1000 && !times.includes(Infinity),
    };
  });
}

function burst(): Promise<Row[]> {
  return withApp({ latencyMs: LATENCY_MS }, async (github, app) => {
    github.webhooks.hold();
    const opened = Array.from({ length: INSTALLATIONS }, (_, owner) => {
      const repository = github.createRepository(`owner-${owner}/infra`, kopsRepository(3));
      return Array.from({ length: PULLS_EACH }, (_, index) => {
        const isSafe = index % 2 === 0;
        const pull = repository.openPullRequest({
          changes: kopsFleet(1, { volumeSize: (isSafe ? 30 : 10) + index }),
        });
        return { pull, conclusion: isSafe ? "success" : "failure" };
      });
    }).flat();
    const started = performance.now();
    await github.webhooks.release();
    await completed(
      github,
      opened.map(({ pull }) => pull),
    );
    const seconds = (performance.now() - started) / 1000;
    await github.webhooks.settled();

    const answers = github.webhooks.deliveries.flatMap((delivery) => delivery.answers);
    const slowest = Math.max(...answers.map(({ status = 500, ms }) => (status < 300 ? ms : Infinity)));
    const right = opened.filter(({ pull, conclusion }) => isRight(pull, conclusion)).length;
    const megabytes = peakMegabytes(app.pid);
    const what = `${opened.length} pull requests at once over ${INSTALLATIONS} installations`;
    return [
      {
        what: `${what}: slowest answer`,
        target: "within 1 s",
        measured: `${slowest.toFixed(0)} ms, of ${answers.length} deliveries`,
        met: slowest <= 1000,
      },
      {
        what: `${what}: right verdicts`,
        target: "all",
        measured: `${right}, in ${seconds.toFixed(1)} s`,
        met: right === opened.length,
      },
      {
        what: `${what}: peak memory`,
        target: "under 400 MB",
        measured: megabytes === undefined ? "not measured: needs Linux" : `${megabytes.toFixed(0)} MB`,
        met: megabytes !== undefined && megabytes < 400,
      },
    ];
  });
}

function peakMegabytes(pid: number): number | undefined {
  if (process.platform !== "linux") return undefined;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
