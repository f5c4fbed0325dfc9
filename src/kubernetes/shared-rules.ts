// Rules that several installers have. Each format gives its own id and documentation, and says where it differs.
import { restore } from "../core/edit.js";
import { type Field, mapField, type Place, valueOf } from "../core/field.js";
import type { Gap, HeadRule, Problem, RemovalRule, RuleInfo, UpdateRule } from "../core/rule.js";
import { code, counted } from "../core/text.js";
import { isLower, type KubernetesVersion, minorOf, minorSteps } from "./version.js";

/** How far above a minor we look for one that the data covers, to tell a version that is too old from one too new. */
const MOST_MINORS_BEHIND = 100;

/** A change of the Kubernetes version, of which both ends are known. */
export interface VersionStep<Spec> {
  readonly base: Spec;
  readonly head: Spec;
  readonly from: KubernetesVersion;
  readonly to: KubernetesVersion;
}

/** What one installer makes of a problem. `outcome` is a sentence that ends the message. */
export interface Response extends Pick<
  Problem,
  "severity" | "unconfirmed" | "remedy" | "steps" | "fix" | "fixSummary"
> {
  readonly outcome?: string;
}

export interface VersionRule<Spec> {
  readonly versionOf: (spec: Spec) => Field<KubernetesVersion>;
  /** Undefined where the installer allows this step. */
  readonly respond: (step: VersionStep<Spec>) => Response | undefined;
}

/** Kubernetes moves by more than one minor release, up or down. */
export function minorSkipRule<Spec>(info: RuleInfo, options: VersionRule<Spec>): UpdateRule<Spec> {
  return versionRule(info, options, ({ from, to }) => {
    if (Math.abs(minorOf(to) - minorOf(from)) < 2) return undefined;
    if (isLower(to, from))
      return {
        message: `Kubernetes goes back from ${code(from.written)} to ${code(to.written)}, by more than one minor release.`,
        remedy: `Keep Kubernetes at ${code(from.written)}. To go back that far, build a cluster on the older version, and restore a backup from before the upgrade.`,
      };
    const isSeveral = to.major === from.major && to.minor > from.minor + 2;
    const skipped = `${from.major}.${from.minor + 1}${isSeveral ? ` to ${to.major}.${to.minor - 1}` : ""}`;
    return {
      message: `Kubernetes goes from ${code(from.written)} to ${code(to.written)}, which skips ${skipped}.`,
      steps: minorSteps(from, to),
    };
  });
}

export function downgradeRule<Spec>(info: RuleInfo, options: VersionRule<Spec>): UpdateRule<Spec> {
  const written = (spec: Spec): Field<string> =>
    mapField(options.versionOf(spec), (version) => version.written);
  return versionRule(info, options, ({ base, head, from, to }) =>
    isLower(to, from)
      ? {
          message: `Kubernetes goes back from ${code(from.written)} to ${code(to.written)}.`,
          fix: restore(written(base), written(head)),
          fixSummary: "This edit undoes the downgrade:",
        }
      : undefined,
  );
}

function versionRule<Spec>(
  info: RuleInfo,
  { versionOf, respond }: VersionRule<Spec>,
  describe: (
    step: VersionStep<Spec>,
  ) => Pick<Problem, "message" | "remedy" | "steps" | "fix" | "fixSummary"> | undefined,
): UpdateRule<Spec> {
  return {
    ...info,
    scope: "update",
    check({ base, head }, report) {
      const version = versionOf(head);
      const [from, to] = [valueOf(versionOf(base)), valueOf(version)];
      const step = from && to && { base, head, from, to };
      const found = step && describe(step);
      const response = found && respond(step);
      if (response)
        report.problem(
          withResponse({ ...found, at: version.at, from: step.from.written, to: step.to.written }, response),
        );
    },
  };
}

/** The Kubernetes minor moves to one of which the installer's data says nothing. `limit` says where that data ends. */
export function uncoveredVersionGaps(
  base: Field<KubernetesVersion> | undefined,
  head: Field<KubernetesVersion>,
  isCovered: (minor: number) => boolean,
  limit: string,
  refreshAdvice = "A newer release of etcd-validate may know.",
): Gap[] {
  const [from, to] = [valueOf(base), valueOf(head)];
  if (!base || !to || (from && minorOf(from) === minorOf(to)) || isCovered(minorOf(to))) return [];
  const isOlder = Array.from({ length: MOST_MINORS_BEHIND }, (_, step) => minorOf(to) + step).some(isCovered);
  const advice = isOlder ? "Check the installer's release notes yourself." : refreshAdvice;
  const reason = `Kubernetes moves to ${to.major}.${to.minor}, but ${limit}, so we cannot tell what this does to etcd. ${advice}`;
  return [{ at: head.at, reason }];
}

/** The size of one etcd cluster, and what the installer makes of an even one. */
export interface Size extends Response {
  readonly count: Field<number>;
  /** How the message starts. By default, "etcd". */
  readonly subject?: string;
}

export function evenMembersRule<Spec>(
  info: RuleInfo,
  sizesOf: (spec: Spec) => readonly Size[],
): HeadRule<Spec> {
  return {
    ...info,
    scope: "head",
    check({ head }, report) {
      for (const { count: field, subject = "etcd", ...response } of sizesOf(head)) {
        const count = valueOf(field) ?? 0;
        if (count <= 0 || count % 2 === 1) continue;
        const half = count === 2 ? "either one fails" : `${count / 2} of them fail`;
        const message = `${subject} has ${count} members, and stops if ${half}. That is no safer than ${counted(count - 1, "member")}.`;
        report.problem(withResponse({ at: field.at, message, to: String(count) }, response));
      }
    },
  };
}

export interface Removed extends Partial<Pick<Problem, "from" | "to">> {
  readonly at: Place;
  /** Such as "The Shoot `prod`". */
  readonly subject: string;
  /** What its deletion does, as a sentence. */
  readonly outcome?: string;
}

/** The change removes an object from the repository. `describe` gives undefined where that is harmless. */
export function removalRule<Spec>(
  info: RuleInfo,
  describe: (spec: Spec) => Removed | undefined,
): RemovalRule<Spec> {
  return {
    ...info,
    scope: "removal",
    check({ base }, report) {
      const removed = describe(base);
      if (!removed) return;
      const { at, subject, outcome, from, to = "removed" } = removed;
      report.problem(
        withResponse({ at, message: `${subject} is removed from the repository.`, from, to }, { outcome }),
      );
    },
  };
}

function withResponse(problem: Problem, { outcome, ...rest }: Response): Problem {
  return { ...problem, ...rest, message: outcome ? `${problem.message} ${outcome}` : problem.message };
}
