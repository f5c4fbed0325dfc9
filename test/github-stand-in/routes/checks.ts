import { z } from "zod";
import * as events from "../events.js";
import { found, HttpError, refuse, valid } from "../http-error.js";
import type { CheckRun } from "../records.js";
import { type Call, route } from "../route.js";
import { checkRunShape } from "../shapes.js";
import { resolve } from "./git.js";

const bytes = (most: number) =>
  z.string().refine((text) => Buffer.byteLength(text) <= most, `Only ${most} bytes are allowed`);
const position = z.int().min(1);

const annotation = z
  .strictObject({
    path: z.string().min(1),
    start_line: position,
    end_line: position,
    start_column: position.optional(),
    end_column: position.optional(),
    annotation_level: z.enum(["notice", "warning", "failure"]),
    message: bytes(65_536).min(1),
    title: z.string().max(255).optional(),
    raw_details: bytes(65_536).optional(),
  })
  .refine((at) => at.end_line >= at.start_line, "end_line is before start_line")
  .refine(
    (at) => at.start_line === at.end_line || (at.start_column ?? at.end_column) === undefined,
    "Columns are allowed only on a single line",
  );

const update = z.strictObject({
  name: z.string().min(1).optional(),
  status: z.enum(["queued", "in_progress", "completed"]).optional(),
  conclusion: z
    .enum(["action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"])
    .optional(),
  external_id: z.string().optional(),
  details_url: z.url().optional(),
  started_at: z.iso.datetime().optional(),
  completed_at: z.iso.datetime().optional(),
  output: z
    .strictObject({
      title: z.string(),
      summary: bytes(65_535),
      text: bytes(65_535).optional(),
      annotations: z.array(annotation).max(50).optional(),
    })
    .optional(),
  actions: z
    .array(
      z.strictObject({
        label: z.string().max(20),
        description: z.string().max(40),
        identifier: z.string().max(20),
      }),
    )
    .max(3)
    .optional(),
});
const creation = update.extend({ name: z.string().min(1), head_sha: z.string() });

function apply(run: CheckRun, change: z.infer<typeof update>): void {
  const status = change.conclusion ? "completed" : (change.status ?? run.status);
  const conclusion = change.conclusion ?? run.conclusion;
  if ((status === "completed" || change.completed_at) && !conclusion) refuse("conclusion is missing");
  if (run.status === "completed" && status !== "completed")
    refuse("A completed check run cannot be reopened");
  const { annotations = [], ...output } = change.output ?? {};
  Object.assign(run, output, { status, conclusion });
  run.annotations.push(...annotations);
  run.name = change.name ?? run.name;
  run.externalId = change.external_id ?? run.externalId;
  run.detailsUrl = change.details_url ?? run.detailsUrl;
  run.actions = change.actions ?? run.actions;
  if (change.started_at) run.startedAt = new Date(change.started_at);
  if (change.conclusion) run.completedAt = new Date(change.completed_at ?? Date.now());
}

function runOf(call: Call): CheckRun {
  return found(call.repository.checkRuns.find(({ id }) => id === call.id("check_run_id")));
}

export const checkRoutes = [
  route("POST /repos/{owner}/{repo}/check-runs", "checks:write", ({ repository, world, body, actor }) => {
    const change = valid(creation, body);
    if (!repository.git.commits.has(change.head_sha)) {
      throw new HttpError(422, `No commit found for SHA: ${change.head_sha}`);
    }
    const run: CheckRun = {
      id: world.nextId(),
      appId: world.app.id,
      headSha: change.head_sha,
      name: change.name,
      status: "queued",
      annotations: [],
      actions: [],
      startedAt: new Date(),
    };
    apply(run, change);
    repository.checkRuns.push(run);
    events.checkRun(repository, run, "created", actor);
    return checkRunShape(repository, run);
  }),

  route("PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}", "checks:write", (call) => {
    const run = runOf(call);
    if (run.appId !== call.world.app.id) throw new HttpError(403, "Resource not accessible by integration");
    const change = valid(update, call.body);
    apply(run, change);
    if (change.conclusion) events.checkRun(call.repository, run, "completed", call.actor);
    return checkRunShape(call.repository, run);
  }),

  route("GET /repos/{owner}/{repo}/check-runs/{check_run_id}", "checks:read", (call) =>
    checkRunShape(call.repository, runOf(call)),
  ),

  route("GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations", "checks:read", (call) =>
    call.page(runOf(call).annotations),
  ),

  route("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", "checks:read", (call) => {
    const { repository } = call;
    const commit = resolve(repository.git, call.parameter("ref"));
    if (!commit) throw new HttpError(422, `No commit found for SHA: ${call.parameter("ref")}`);
    const [name, status, app, filter] = ["check_name", "status", "app_id", "filter"].map((key) =>
      call.query(key),
    );
    const all = repository.checkRuns.filter((run) => run.headSha === commit.sha).reverse();
    const isLatest = (run: CheckRun) =>
      run === all.find((each) => each.name === run.name && each.appId === run.appId);
    const runs = all
      .filter((run) => filter === "all" || isLatest(run))
      .filter((run) => (!name || run.name === name) && (!status || run.status === status))
      .filter((run) => !app || run.appId === Number(app));
    return {
      total_count: runs.length,
      check_runs: call.page(runs).map((run) => checkRunShape(repository, run)),
    };
  }),
];
