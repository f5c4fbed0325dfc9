import { groupBy, remembering } from "../../core/collections.js";
import type { Sides } from "../../core/format.js";
import type { Gap, Problem, Reporter, Rule, RuleInfo, Severity } from "../../core/rule.js";
import { code } from "../../core/text.js";

/** A problem with its rule, and with the severity that the configuration leaves it. */
export interface RuleProblem {
  readonly rule: Omit<RuleInfo, "examples">;
  readonly severity: Severity;
  readonly problem: Problem;
}

export interface RuleResults {
  readonly introduced: readonly RuleProblem[];
  readonly existing: readonly RuleProblem[];
  readonly gaps: readonly Gap[];
}

export interface RuleOptions<Spec> {
  readonly now: Date;
  /** False while a cluster is in Git but not built, so that a change to it is still its creation. */
  readonly created: boolean;
  readonly severities: Readonly<Record<string, Severity | "off">>;
  /** Used where several specs could be the base. A problem that any of them had is not new. */
  readonly possibleBases?: readonly Spec[];
}

/** Applies rules to one subject, and tells what the change introduces from what the base had too. */
export function runRules<Spec>(
  rules: readonly Rule<Spec>[],
  { base, head }: Sides<Spec>,
  options: RuleOptions<Spec>,
): RuleResults {
  const scoped = byScope(rules);
  const { created, possibleBases } = options;
  const runHeadRules = (spec: Spec, before: Spec | undefined): RuleRun => {
    const found = new RuleRun(options);
    if (created && (before !== undefined || possibleBases))
      found.run(scoped.head, { base: before, head: spec });
    else found.run(scoped.headOrCreation, { head: spec });
    return found;
  };
  const ofChange = new RuleRun(options);
  if (base !== undefined && head === undefined) ofChange.run(scoped.removal, { base });
  else if (base !== undefined && head !== undefined)
    ofChange.run(created ? scoped.update : scoped.updateBeforeCreation, { base, head });
  const ofHead =
    head === undefined ? { problems: [], gaps: [] } : runHeadRules(head, base ?? possibleBases?.[0]);
  const resultsWith = (fresh: RuleProblem[], existing: RuleProblem[], gaps: Gap[]): RuleResults => {
    const introduced = fresh.concat(ofChange.problems);
    return { introduced, existing, gaps: gaps.concat(ofChange.gaps, introduced.flatMap(gapOfUnconfirmed)) };
  };
  if (ofHead.problems.length + ofHead.gaps.length === 0) return resultsWith([], [], []);

  const ofBase = (base === undefined ? (possibleBases ?? []) : [base]).map((each) =>
    runHeadRules(each, each),
  );
  const [introduced, existing] = splitNew(
    ofHead.problems,
    ofBase.flatMap(({ problems }) => problems),
    identityOf,
  );
  const [gaps] = splitNew(
    ofHead.gaps,
    ofBase.flatMap((each) => each.gaps),
    ({ at, reason, to }) => `${at.field}\0${to ?? reason}`,
  );
  return resultsWith(introduced, existing, gaps);
}

/** What is wrong with a subject as it stands, with no change in view. */
export function standingProblems<Spec>(
  rules: readonly Rule<Spec>[],
  spec: Spec,
  options: RuleOptions<Spec>,
): Pick<RuleRun, "problems" | "gaps"> {
  const { existing } = runRules(rules, { base: spec, head: spec }, options);
  const asNew = runRules(byScope(rules).headRules, { head: spec }, options);
  // Some advice is given only when a value is introduced, and still holds. An error of that kind is about a creation.
  const [advice] = splitNew(
    asNew.introduced.filter(({ severity }) => severity !== "error"),
    existing,
    identityOf,
  );
  return { problems: [...existing, ...advice], gaps: [...asNew.gaps] };
}

/** Rules differ in their keys, which makes each read of one slow. These all have the same two. */
interface Check<Change> {
  readonly rule: RuleProblem["rule"];
  readonly check: (change: Change, report: Reporter) => void;
}

interface RulesByScope<Spec> {
  readonly headRules: readonly Rule<Spec>[];
  readonly head: readonly Check<{ base?: Spec; head: Spec }>[];
  readonly headOrCreation: readonly Check<{ head: Spec }>[];
  readonly update: readonly Check<{ base: Spec; head: Spec }>[];
  readonly updateBeforeCreation: readonly Check<{ base: Spec; head: Spec }>[];
  readonly removal: readonly Check<{ base: Spec }>[];
}

const byScope = remembering(groupByScope) as typeof groupByScope;

function groupByScope<Spec>(rules: readonly Rule<Spec>[]): RulesByScope<Spec> {
  const checks = <Change>(
    some: readonly (RuleProblem["rule"] & { check(change: Change, report: Reporter): void })[],
  ): Check<Change>[] => some.map((rule) => ({ rule, check: rule.check.bind(rule) }));
  const headRules = rules.filter((rule) => rule.scope === "head");
  const update = rules.filter((rule) => rule.scope === "update");
  return {
    headRules,
    head: checks(headRules),
    headOrCreation: checks(rules.filter((rule) => rule.scope === "head" || rule.scope === "creation")),
    update: checks(update),
    updateBeforeCreation: checks(update.filter(({ beforeCreation }) => beforeCreation)),
    removal: checks(rules.filter((rule) => rule.scope === "removal")),
  };
}

/** What some rules report. */
class RuleRun {
  readonly problems: RuleProblem[] = [];
  readonly gaps: Gap[] = [];

  constructor(private readonly options: Pick<RuleOptions<unknown>, "now" | "severities">) {}

  run<Change>(checks: readonly Check<Change>[], change: Change): void {
    let running: RuleProblem["rule"];
    const reporter: Reporter = {
      problem: (found) => this.add(running, found),
      unchecked: (gap) => void this.gaps.push(gap),
      now: this.options.now,
    };
    const { severities } = this.options;
    const isAnyOff = Object.values(severities).includes("off");
    for (const { rule, check } of checks) {
      if (isAnyOff && severities[rule.id] === "off") continue;
      running = rule;
      check(change, reporter);
    }
  }

  private add(rule: RuleProblem["rule"], found: Problem): void {
    const configured = this.options.severities[rule.id];
    const own = found.unconfirmed === undefined ? (found.severity ?? rule.severity) : "warning";
    // A configured severity is the user's decision, so the finding is not also reported as unconfirmed.
    if (configured && configured !== "off")
      this.problems.push({ rule, severity: configured, problem: { ...found, unconfirmed: undefined } });
    else this.problems.push({ rule, severity: own, problem: found });
  }
}

export function gapOfUnconfirmed({ rule, problem: { at, unconfirmed } }: RuleProblem): Gap[] {
  if (unconfirmed === undefined) return [];
  return [
    {
      at,
      reason: `We could not confirm the warning ${code(rule.id)} about ${code(at.field)}. If it is right, this change should not merge. ${unconfirmed}`,
    },
  ];
}

function identityOf({ rule, severity, problem }: RuleProblem): string {
  return [rule.id, severity, problem.at.field, problem.to].join("\0");
}

/** Each item of the base matches at most one item of the head, so that a second copy of an old problem is new. */
function splitNew<T>(
  ofHead: readonly T[],
  ofBase: readonly T[],
  keyOf: (item: T) => string,
): [fresh: T[], old: T[]] {
  const unmatched = new Map<string, T[]>(groupBy(ofBase, keyOf));
  const [fresh, old]: [T[], T[]] = [[], []];
  for (const item of ofHead) (unmatched.get(keyOf(item))?.pop() ? old : fresh).push(item);
  return [fresh, old];
}
