import type { TextEdit } from "../core/edit.js";
import { hash } from "../core/hash.js";
import type { Finding, Unchecked } from "../core/report.js";
import { pageOf, SEVERITIES } from "../core/rule.js";
import type { Gap, Raised } from "../core/run-rules.js";
import type { Revision } from "./revision.js";
import type { SideName } from "./workspace.js";

const LONGEST_SOURCE_LINE = 500;

/** A finding whose fix is not verified yet. */
export interface Draft {
  readonly finding: Finding;
  readonly edits?: readonly TextEdit[];
}

/** Whom a finding is about. */
export interface Owner {
  readonly cluster: string;
  /** Tells apart clusters of one name, so that an override for one does not cover the other. */
  readonly origin: string;
}

export const NO_OWNER: Owner = { cluster: "", origin: "" };

export function findingOf(
  { rule, severity, problem }: Raised,
  owner: Owner,
  side: SideName,
  revision?: Revision,
): Finding {
  const { at, message, from, to, steps } = problem;
  const { path, line, column, endColumn, field } = at;
  const sourceLine = revision?.linesOf(path)?.[line - 1];
  return {
    rule: rule.id,
    severity,
    path,
    line,
    column,
    endColumn,
    side: side === "base" ? side : undefined,
    sourceLine: sourceLine && sourceLine.length <= LONGEST_SOURCE_LINE ? sourceLine : undefined,
    cluster: owner.cluster,
    field,
    message,
    remedy: problem.remedy ?? rule.remedy,
    from,
    to,
    steps: steps?.length ? steps : undefined,
    upstream: rule.upstream,
    docs: pageOf(rule.id),
    fingerprint: hash(JSON.stringify([rule.id, owner.cluster, owner.origin, field, from, to ?? message])),
  };
}

/** `content` stands for the files that an override of this gap is bound to. A line is given only if it is the head's. */
export function uncheckedOf({ at, reason }: Gap, owner: Owner, side: SideName, content: string): Unchecked {
  return {
    path: at.path,
    line: side === "head" ? at.line : undefined,
    cluster: owner.cluster || undefined,
    field: at.field || undefined,
    reason,
    fingerprint: hash(JSON.stringify(["unchecked", owner.cluster, at.path, at.field, content])),
  };
}

export function byPlace(
  one: { path: string; line?: number },
  other: { path: string; line?: number },
): number {
  return one.path === other.path ? (one.line ?? 0) - (other.line ?? 0) : one.path < other.path ? -1 : 1;
}

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (one, other) =>
      SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity) || byPlace(one, other),
  );
}
