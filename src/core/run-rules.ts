import { groupBy } from "./collections.js";
import type { Place } from "./field.js";
import type { Sides } from "./format.js";
import type { Problem, Reporter, Rule, RuleInfo, Severity } from "./rule.js";

export interface Raised {
  readonly rule: RuleInfo;
  readonly severity: Severity;
  readonly problem: Problem;
}

export interface Gap {
  readonly at: Place;
  readonly reason: string;
  readonly to?: string;
}

export interface Outcome {
  readonly introduced: readonly Raised[];
  readonly existing: readonly Raised[];
  readonly gaps: readonly Gap[];
}

export interface RuleOptions<Spec> {
  readonly now: Date;
  /** False while a cluster is in Git but not built, so that a change to it is still its creation. */
  readonly created: boolean;
  readonly severities: Readonly<Record<string, Severity | "off">>;
  /** In place of a base that cannot be picked out: what any of these had is not new. */
  readonly possibleBases?: readonly Spec[];
}

/** Applies rules to one subject, and tells what the change introduces from what the base had too. */
export function runRules<Spec>(
  rules: readonly Rule<Spec>[],
  { base, head }: Sides<Spec>,
  options: RuleOptions<Spec>,
): Outcome {
  const active = rules.filter(({ id }) => options.severities[id] !== "off");
  const { created, possibleBases } = options;
  const standing = (spec: Spec, before: Spec | undefined): Run =>
    run(active, options, (rule, report) => {
      if (rule.scope === "head") rule.check(created ? { base: before, head: spec } : { head: spec }, report);
      else if (rule.scope === "creation" && (!created || (before === undefined && !possibleBases)))
        rule.check({ head: spec }, report);
    });
  const ofChange = run(active, options, (rule, report) => {
    if (base === undefined) return;
    if (head === undefined) {
      if (rule.scope === "removal") rule.check({ base }, report);
    } else if (rule.scope === "update" && (created || rule.beforeCreation))
      rule.check({ base, head }, report);
  });
  const ofHead = head === undefined ? { raised: [], gaps: [] } : standing(head, base ?? possibleBases?.[0]);
  const priors =
    ofHead.raised.length + ofHead.gaps.length === 0
      ? []
      : base === undefined
        ? (possibleBases ?? [])
        : [base];
  const ofBase = priors.map((prior) => standing(prior, prior));

  const [introduced, existing] = splitNew(
    ofHead.raised,
    ofBase.flatMap(({ raised }) => raised),
    identityOf,
  );
  const [gaps] = splitNew(
    ofHead.gaps,
    ofBase.flatMap((each) => each.gaps),
    ({ at, reason, to }) => `${at.field}\0${to ?? reason}`,
  );
  return { introduced: [...introduced, ...ofChange.raised], existing, gaps: [...gaps, ...ofChange.gaps] };
}

/** What is wrong with a subject as it stands, with no change in view. */
export function standingProblems<Spec>(
  rules: readonly Rule<Spec>[],
  spec: Spec,
  options: RuleOptions<Spec>,
): Run {
  const { existing } = runRules(rules, { base: spec, head: spec }, options);
  const asNew = runRules(
    rules.filter(({ scope }) => scope === "head"),
    { head: spec },
    options,
  );
  // Some advice is given only when a value is introduced, and still holds. An error of that kind is about a creation.
  const [advice] = splitNew(
    asNew.introduced.filter(({ severity }) => severity !== "error"),
    existing,
    identityOf,
  );
  return { raised: [...existing, ...advice], gaps: [...asNew.gaps] };
}

export interface Run {
  readonly raised: Raised[];
  readonly gaps: Gap[];
}

function run<Spec>(
  rules: readonly Rule<Spec>[],
  { now, severities }: RuleOptions<Spec>,
  apply: (rule: Rule<Spec>, report: Reporter) => void,
): Run {
  const [raised, gaps]: [Raised[], Gap[]] = [[], []];
  const unchecked = (gap: Gap): void => void gaps.push(gap);
  for (const rule of rules) {
    const problem = (found: Problem): void => {
      const configured = severities[rule.id];
      const severity = configured && configured !== "off" ? configured : (found.severity ?? rule.severity);
      raised.push({ rule, severity, problem: found });
    };
    apply(rule, { problem, unchecked, now });
  }
  return { raised, gaps };
}

function identityOf({ rule, severity, problem }: Raised): string {
  return [rule.id, severity, problem.at.field, problem.to ?? problem.message].join("\0");
}

/** Each item of the base excuses one item of the head, so that a second copy of an old problem is new. */
function splitNew<T>(
  ofHead: readonly T[],
  ofBase: readonly T[],
  keyOf: (item: T) => string,
): [fresh: T[], old: T[]] {
  const excuses = new Map<string, T[]>(groupBy(ofBase, keyOf));
  const [fresh, old]: [T[], T[]] = [[], []];
  for (const item of ofHead) (excuses.get(keyOf(item))?.pop() ? old : fresh).push(item);
  return [fresh, old];
}
