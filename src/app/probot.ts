import { type Logger, Probot, ProbotOctokit } from "probot";
import { clientSettings } from "../github/client-settings.js";
import type { Settings } from "./settings.js";

export async function createProbot(settings: Settings): Promise<{ probot: Probot; log: Logger }> {
  const options = {
    appId: settings.appId,
    privateKey: settings.privateKey,
    secret: settings.webhookSecret,
    baseUrl: settings.apiUrl,
    webhookPath: settings.WEBHOOK_PATH,
    Octokit: ProbotOctokit.defaults(clientSettings(settings.REQUEST_TIMEOUT_MS)),
  };
  // Probot makes its logger only as part of an instance, and the one that serves needs a stricter logger.
  const { log: usual } = await new Probot({
    ...options,
    logFormat: settings.LOG_FORMAT ?? (settings.NODE_ENV === "production" ? "json" : "pretty"),
    logLevelInString: settings.LOG_LEVEL_IN_STRING,
    logMessageKey: settings.LOG_MESSAGE_KEY,
    sentryDsn: settings.SENTRY_DSN,
  }).ready();
  const log = usual.child({}, { level: settings.LOG_LEVEL, serializers: { err: describeError } });
  // Below `info`, Probot logs the bodies of requests, which quote files.
  const level = log.isLevelEnabled("debug") ? "info" : settings.LOG_LEVEL;
  return { probot: await new Probot({ ...options, log: log.child({}, { level }) }).ready(), log };
}

/** Leaves out an error's other properties, where libraries put whole requests, payloads and passwords. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { type: error.name, message: error.message, stack: error.stack };
}
