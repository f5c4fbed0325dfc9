import { groupBy, uniqueBy } from "../../core/collections.js";
import type { Finding, LineEdit, Note, Unchecked } from "../../core/report.js";
import { pageOf, SEVERITIES } from "../../core/rule.js";
import { maskLine, maskValue } from "../../core/secrets.js";
import type { Comparison } from "../configure/comparison.js";
import type { OwnedGap, OwnedProblem, Owner, Results } from "../judge/results.js";
import { fingerprintOf, fingerprintOfGap } from "./fingerprints.js";

const LONGEST_SOURCE_LINE = 500;

export function findingOf(found: OwnedProblem, comparison?: Comparison, fix?: readonly LineEdit[]): Finding {
  const { rule, severity, problem, owner } = found;
  const { at, message, from, to, steps } = problem;
  const { side, path, line, column, endColumn, field } = at;
  const lines = comparison?.[side].store.linesOf(path) ?? [];
  const isShort = (lines[line - 1]?.length ?? 0) <= LONGEST_SOURCE_LINE;
  const shown = (value: string | undefined): string | undefined => value && maskValue(field, value);
  const via = (found.through ?? []).map((each) => ({
    path: each.path,
    line: each.line,
    ...(each.side === "base" && { side: each.side }),
  }));
  return {
    rule: rule.id,
    severity,
    path,
    line,
    column,
    endColumn,
    side: side === "base" ? side : undefined,
    sourceLine: (isShort && maskLine(lines, line - 1, field)) || undefined,
    ...(via.length > 0 && { via }),
    cluster: owner.cluster,
    field: owner.spelling?.(field) ?? field,
    message: inAuthorsTerms(message, owner),
    remedy: inAuthorsTerms(problem.remedy ?? rule.remedy, owner),
    from: shown(from),
    to: found.hidesValue ? undefined : shown(to),
    steps: steps?.length ? steps : undefined,
    upstream: rule.upstream,
    upstreamName: found.upstreamName,
    docs: pageOf(rule.id),
    fingerprint: fingerprintOf(found),
    ...(fix && { fix, fixSummary: problem.fixSummary }),
  };
}

export function uncheckedOf(gaps: readonly OwnedGap[], { head }: Comparison): Unchecked[] {
  const all = gaps.map((gap) => ({
    path: gap.at.path,
    line: gap.at.side === "head" ? gap.at.line : undefined,
    cluster: gap.owner.cluster || undefined,
    field: (gap.owner.spelling?.(gap.at.field) ?? gap.at.field) || undefined,
    reason: inAuthorsTerms(gap.reason, gap.owner),
    fingerprint: fingerprintOfGap(gap, head.store),
  }));
  return uniqueBy(all, ({ fingerprint, reason }) => fingerprint + reason).sort(byPlace);
}

/** Rules use their format's field names. A source such as a provider's resource has other names for the same fields. */
function inAuthorsTerms(text: string, { spelling }: Owner): string {
  return spelling ? text.replace(/`([^`]+)`/g, (_, span: string) => `\`${spelling(span)}\``) : text;
}

export function notesOf({ notes }: Results): Note[] {
  return [...groupBy(notes, ({ text }) => text)].map(([text, same]) => ({
    text,
    clusters: [...new Set(same.flatMap(({ cluster }) => cluster ?? []))],
  }));
}

export function byPlace(
  one: { path: string; line?: number },
  other: { path: string; line?: number },
): number {
  return one.path === other.path ? (one.line ?? 0) - (other.line ?? 0) : one.path < other.path ? -1 : 1;
}

/** An object that is written twice can draw the very same finding twice, which is listed once. */
export function worstFirst(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ fingerprint, severity, side, path, line, column, message }: Finding): string =>
    [fingerprint, severity, side, path, line, column, message].join("\0");
  return uniqueBy(findings, keyOf).sort(
    (one, other) =>
      SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity) || byPlace(one, other),
  );
}
