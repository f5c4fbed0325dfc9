import { groupBy, lastTwo } from "../core/collections.js";
import type { HeadRule, Rule, UpdateRule } from "../core/rule.js";
import { forceNewCluster, quotaShrink, quotaTooLarge, unsafeNoFsync } from "./rules/data-safety.js";
import { deprecatedFlag, flagConflict, unsupportedFlag } from "./rules/flag-names.js";
import { invalidFlagValue } from "./rules/flag-values.js";
import { duplicateMemberName, faultToleranceReduced, quorumLoss, tooManyMembers } from "./rules/members.js";
import { minorDowngrade, minorSkip, patchDowngrade, upgradeMinPatch } from "./rules/version-steps.js";
import { knownBadVersion, outdatedVersion, unknownVersion } from "./rules/versions.js";
import type { EtcdView } from "./view.js";

const VIEW_RULES: readonly (HeadRule<EtcdView> | UpdateRule<EtcdView>)[] = [
  minorSkip,
  minorDowngrade,
  patchDowngrade,
  upgradeMinPatch,
  knownBadVersion,
  outdatedVersion,
  unknownVersion,
  unsupportedFlag,
  deprecatedFlag,
  flagConflict,
  invalidFlagValue,
  forceNewCluster,
  unsafeNoFsync,
  quotaShrink,
  quotaTooLarge,
  duplicateMemberName,
  faultToleranceReduced,
  tooManyMembers,
  quorumLoss,
];

/** The rules that hold for any installer, as rules of one format. A spec's views pair by name. */
export function etcdRules<Spec>(viewsOf: (spec: Spec) => readonly EtcdView[]): Rule<Spec>[] {
  // Every rule asks for the same pairs.
  const pairsOf = lastTwo((head: Spec) =>
    lastTwo((base: Spec | undefined) => paired(base === undefined ? [] : viewsOf(base), viewsOf(head))),
  );
  return VIEW_RULES.map((rule): Rule<Spec> => {
    const check: HeadRule<Spec>["check"] = (change, report) => {
      for (const { base, head } of pairsOf(change.head)(change.base)) {
        if (rule.scope === "head") rule.check({ base, head }, report);
        else if (base) rule.check({ base, head }, report);
      }
    };
    return { ...rule, check };
  });
}

/** Views that share a name pair in order, so that a spec against itself never differs. */
function paired(
  before: readonly EtcdView[],
  after: readonly EtcdView[],
): { base?: EtcdView; head: EtcdView }[] {
  const waiting = groupBy(before.toReversed(), (view) => view.name);
  return after.map((head) => ({ base: waiting.get(head.name)?.pop(), head }));
}
