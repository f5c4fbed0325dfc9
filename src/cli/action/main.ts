// The GitHub Action's entry point. See action.yml.
import { appendFileSync, readFileSync } from "node:fs";
import { codeSpan } from "../../core/text.js";
import { NoRepositoryError, withRepository } from "../../git/repository.js";
import { renderWorkflowError } from "../../report/workflow-commands.js";
import { check } from "../commands/check.js";
import { FAILED_TO_RUN } from "../exit-status.js";
import { printReport } from "../output.js";
import { print } from "../terminal.js";
import { comparisonOf, type Payload } from "./event.js";
import { fetchSides } from "./fetch.js";

/** An input that is not given arrives as an empty string. */
function setting(name: string): string | undefined {
  return process.env[name] || undefined;
}

function required(name: string): string {
  const value = setting(name);
  if (value === undefined) throw new Error(`${name} is not set. This runs only in GitHub Actions.`);
  return value;
}

async function runAction(summary: string | undefined): Promise<number> {
  const [event, render] = [required("GITHUB_EVENT_NAME"), setting("INPUT_RENDER")];
  const payload = JSON.parse(readFileSync(required("GITHUB_EVENT_PATH"), "utf8")) as Payload;
  if (render !== undefined && event === "pull_request_target") {
    throw new Error(
      "`render` would run a pull request's code with the secrets of pull_request_target. Use pull_request.",
    );
  }
  const comparison = comparisonOf({
    event,
    payload,
    sha: required("GITHUB_SHA"),
    base: setting("INPUT_BASE"),
  });
  const access = {
    server: setting("GITHUB_SERVER_URL") ?? "https://github.com",
    token: setting("INPUT_TOKEN"),
  };
  // The render command inherits the environment.
  delete process.env.INPUT_TOKEN;
  const sides = await withRepository(process.cwd(), (repository) =>
    fetchSides(repository, comparison, access),
  );
  const report = await check({ ...sides, render, renderPath: setting("INPUT_RENDER_PATH") });
  return printReport(report, { format: "github", summary });
}

function causeOf(error: unknown): string {
  if (error instanceof NoRepositoryError)
    return "There is no checkout. Put actions/checkout before this step.";
  return error instanceof Error ? error.message : String(error);
}

const summary = setting("GITHUB_STEP_SUMMARY");
try {
  process.exitCode = await runAction(summary);
} catch (error) {
  process.exitCode = FAILED_TO_RUN;
  print(renderWorkflowError("etcd-validate could not run", causeOf(error)));
  if (summary) appendFileSync(summary, `❌ **etcd-validate could not run:** ${codeSpan(causeOf(error))}\n`);
}
