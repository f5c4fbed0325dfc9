import { valueOf } from "../../core/field.js";
import type { Rule, UpdateRule } from "../../core/rule.js";
import { etcdPairs, missingFrom, type Pair } from "./pairs.js";
import { bundledEtcd, minorOf, type Release, someRelease } from "./releases/table.js";
import { runsImage } from "./releases/choose.js";
import { bundles } from "./releases/support.js";
import type { Etcd, KopsSpec } from "./spec.js";

/** A step back from something that kOps refuses, which is therefore unlikely to be what runs. */
interface Repair {
  readonly holds: (etcd: Pair<Etcd>, base: KopsSpec) => boolean;
  readonly caveat: string;
}

const SURPLUS_MEMBER: Repair = {
  holds({ base, head }) {
    const before = valueOf(base.members.count) ?? 0;
    if (before % 2 === 1 || valueOf(head.members.count) !== before - 1) return false;
    const [gone, added] = [missingFrom(head.members, base.members), missingFrom(base.members, head.members)];
    return gone.length === 1 && added.length === 0;
  },
  caveat:
    "kOps refuses an even number of members, so one of them was probably never created. This change is safe if it removes that one.",
};

const VERSION_AHEAD: Repair = {
  holds({ base: etcd }, { kops, extraEtcdVersions }) {
    const version = valueOf(etcd.effectiveVersion);
    if (!version || !kops.release || !kops.listed) return false;
    if (bundles(kops.release, version, extraEtcdVersions)) return false;
    if (runsImage(kops, etcd.image)) return false;
    const reaches = (release: Release): boolean =>
      minorOf(bundledEtcd(release).at(-1) ?? "") >= version.minor;
    // Without a pin of its own, the base may have been applied with any release.
    return kops.pinned && !kops.isFromOtherSide ? !reaches(kops.release) : !someRelease(reaches);
  },
  caveat:
    "kOps does not bundle the old version, so it was probably never rolled out. If so, this change is safe.",
};

const REPAIRS = new Map([
  ["kops/member-removed", SURPLUS_MEMBER],
  ["etcd/quorum-loss", SURPLUS_MEMBER],
  ["etcd/minor-downgrade", VERSION_AHEAD],
]);

/** A repair must be able to land, so these rules only warn of one. */
export function allowingRepairs(rule: Rule<KopsSpec>): Rule<KopsSpec> {
  const repair = REPAIRS.get(rule.id);
  if (!repair || rule.scope !== "update") return rule;
  const check: UpdateRule<KopsSpec>["check"] = (change, report) => {
    const { base, head } = change;
    const pairs = etcdPairs(change).filter((pair) => repair.holds(pair, base));
    if (pairs.length === 0) {
      rule.check(change, report);
      return;
    }
    const repaired = new Set(pairs.map((pair) => pair.head));
    const only = (items: readonly Etcd[]): Pair<KopsSpec> => ({
      base,
      head: { ...head, etcds: { ...head.etcds, items } },
    });
    rule.check(only(head.etcds.items.filter((etcd) => !repaired.has(etcd))), report);
    rule.check(only([...repaired]), {
      ...report,
      problem: (problem) =>
        report.problem({
          ...problem,
          severity: "warning",
          message: `${problem.message} ${repair.caveat}`,
          fix: [],
        }),
    });
  };
  return { ...rule, check };
}
