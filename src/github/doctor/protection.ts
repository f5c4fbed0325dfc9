import { z } from "zod";
import type { GitHubApi } from "../api.js";
import { hasStatus } from "../errors.js";
import { objectId, type Repository } from "../repository.js";

/** Something that only part of the settings can show: null where the token may not read the rest. */
export type Known = boolean | null;

export interface RequiredCheck {
  readonly name: string;
  /** The only App whose result counts, if the rule names one. */
  readonly appId?: number;
}

/** What rulesets and classic branch protection together ask of a merge into one branch. */
export interface Protection {
  readonly tip: string;
  readonly requiredChecks: readonly RequiredCheck[];
  /** False when some settings could not be read, so that more checks may be required. */
  readonly isComplete: boolean;
  readonly upToDate: Known;
  readonly mergeQueue: Known;
}

type Part = Omit<Protection, "tip">;

const NOTHING: Part = { requiredChecks: [], isComplete: true, upToDate: false, mergeQueue: false };
const UNREADABLE: Part = { requiredChecks: [], isComplete: false, upToDate: null, mergeQueue: null };

const ruleShape = z.object({
  type: z.string(),
  parameters: z
    .object({
      strict_required_status_checks_policy: z.boolean().optional(),
      required_status_checks: z
        .array(z.object({ context: z.string(), integration_id: z.number().nullish() }))
        .optional(),
    })
    .nullish(),
});

const classicShape = z.object({
  enabled: z.boolean().optional(),
  required_status_checks: z
    .object({
      enforcement_level: z.string().optional(),
      strict: z.boolean().optional(),
      contexts: z.array(z.string()).default([]),
      checks: z.array(z.object({ context: z.string(), app_id: z.number().nullish() })).default([]),
    })
    .nullish(),
});

const branchShape = z.object({
  commit: z.object({ sha: objectId }),
  protected: z.boolean().optional(),
  protection: classicShape.optional(),
});

type Branch = Repository & { readonly branch: string };

export async function readProtection(
  api: GitHubApi,
  repository: Repository,
  branch: string,
): Promise<Protection> {
  const at = { ...repository, branch };
  const summary = await api.get("GET /repos/{owner}/{repo}/branches/{branch}", at, branchShape);
  const parts = await Promise.all([readRulesets(api, at), readClassic(api, at, summary)]);
  return {
    tip: summary.commit.sha,
    requiredChecks: parts.flatMap((part) => part.requiredChecks),
    isComplete: parts.every((part) => part.isComplete),
    upToDate: anyOf(parts.map((part) => part.upToDate)),
    mergeQueue: anyOf(parts.map((part) => part.mergeQueue)),
  };
}

export function anyOf(answers: readonly Known[]): Known {
  return answers.includes(true) || (answers.includes(null) ? null : false);
}

async function readRulesets(api: GitHubApi, at: Branch): Promise<Part> {
  try {
    const rules = await api.list("GET /repos/{owner}/{repo}/rules/branches/{branch}", { ...at }, ruleShape);
    const checks = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
    return {
      requiredChecks: checks.map((check) => requiredCheck(check.context, check.integration_id)),
      isComplete: true,
      upToDate: rules.some(({ parameters }) => parameters?.strict_required_status_checks_policy),
      mergeQueue: rules.some(({ type }) => type === "merge_queue"),
    };
  } catch (error) {
    // An Enterprise Server from before rulesets has no such route.
    if (hasStatus(error, 404)) return NOTHING;
    if (hasStatus(error, 403)) return UNREADABLE;
    throw error;
  }
}

async function readClassic(api: GitHubApi, at: Branch, branch: z.infer<typeof branchShape>): Promise<Part> {
  if (branch.protected === false || branch.protection?.enabled === false) return NOTHING;
  // The whole of it takes the administration permission. The branch carries a summary that anyone may read.
  const whole = await api
    .get("GET /repos/{owner}/{repo}/branches/{branch}/protection", { ...at }, classicShape)
    .catch((error: unknown) => {
      if (hasStatus(error, 401, 403, 404)) return undefined;
      throw error;
    });
  const classic = whole ?? branch.protection;
  if (!classic) return UNREADABLE;
  const status = classic.required_status_checks;
  // REST does not tell whether classic protection has a merge queue.
  if (!status || status.enforcement_level === "off") return { ...NOTHING, mergeQueue: null };
  return {
    requiredChecks: [
      ...status.checks.map((check) => requiredCheck(check.context, check.app_id)),
      ...status.contexts.map((name) => ({ name })),
    ],
    isComplete: true,
    upToDate: status.strict ?? null,
    mergeQueue: null,
  };
}

/** Classic protection writes "any App" as -1. */
function requiredCheck(name: string, appId: number | null | undefined): RequiredCheck {
  return appId && appId > 0 ? { name, appId } : { name };
}
