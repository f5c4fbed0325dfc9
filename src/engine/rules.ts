import { uniqueBy } from "../core/collections.js";
import type { RuleInfo } from "../core/rule.js";
import { canOverride } from "../core/verdict.js";
import { formats } from "../formats/formats.js";
import { configInvalid, mergeConflict, specUnreadable } from "./file-rules.js";

/** Each rule once, though several formats may run it. */
export const allRules: readonly RuleInfo[] = uniqueBy<RuleInfo>(
  [specUnreadable, mergeConflict, configInvalid, ...formats.flatMap((format) => format.rules)],
  (rule) => rule.id,
);

export function findRule(id: string): RuleInfo | undefined {
  return allRules.find((rule) => rule.id === id);
}

/** What nobody may override, no configuration may lower. */
export function configurableRuleIds(): string[] {
  return allRules.map((rule) => rule.id).filter(canOverride);
}
