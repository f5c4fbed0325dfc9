import { groupBy } from "../core/collections.js";
import type { Acceptance, Report, Unchecked, Verdict } from "../core/report.js";
import { code, codeSpan, counted, listOf } from "../core/text.js";
import { cutToBytes, fit, type Section } from "./budget.js";
import { groupAcrossClusters, placesOf, type FindingGroup } from "./groups.js";
import { headline, severityTotals } from "./headline.js";
import { inert } from "./inert.js";
import { folded, locationLink, paragraphs, type LinkTo } from "./markdown-blocks.js";
import { placeText, renderFindingGroup, SEVERITY_LABELS } from "./markdown-finding.js";
import { renderPlanGroup } from "./markdown-plan.js";
import { planGroups, planTotals, unchangedText } from "./plan.js";
import { gapText, noteText, someOf, uncheckedConsequence } from "./wording.js";

export interface MarkdownOptions {
  /** In UTF-8. The result never has more. */
  readonly maxBytes?: number;
  readonly linkTo?: LinkTo;
  /** The command that takes a rule's id. By default the App's, `/etcd-validate explain`. */
  readonly explainWith?: string;
}

const VERDICT_MARKS: Readonly<Record<Verdict, string>> = { pass: "✅", incomplete: "❔", fail: "❌" };
const OPEN_PLAN_GROUPS = 4;
const ROOM_FOR_LEFT_OUT = 400;

/** The whole report. Where it does not fit, the least serious items go, and a last line says how many. */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { maxBytes = Infinity } = options;
  const top = `${VERDICT_MARKS[report.verdict]} **${headline(report)}**`;
  const sections = [
    planSection(report),
    findingsSection(report, options),
    overridesSection(report, options),
    uncheckedSection(report, options),
    existingSection(report, options),
    notesSection(report),
  ].filter((section) => section.items.length > 0);
  const whole = paragraphs(top, ...sections.map((section) => section.frame(section.items)));
  if (Buffer.byteLength(whole) <= maxBytes) return whole;
  const { blocks, leftOut } = fit(sections, maxBytes - Buffer.byteLength(top) - ROOM_FOR_LEFT_OUT);
  const end = `**Left out for lack of room:** ${listOf(leftOut)}. Run \`etcd-validate check\` for the whole report.`;
  return cutToBytes(paragraphs(top, ...blocks, end), maxBytes);
}

function planSection({ plan }: Report): Section {
  const groups = planGroups(plan);
  const unchanged = inert(unchangedText(plan) ?? "");
  const items = groups.length > 0 ? groups.map(renderPlanGroup) : [unchanged].filter(Boolean);
  return {
    share: 0.2,
    items,
    frame(shown) {
      if (groups.length === 0) return unchanged;
      const rest = shown.slice(OPEN_PLAN_GROUPS);
      return paragraphs(
        "### etcd plan",
        groups.length > 2 ? inert(planTotals(groups)) : undefined,
        ...shown.slice(0, OPEN_PLAN_GROUPS),
        rest.length > 0 ? folded(counted(rest.length, "more change"), rest.join("\n\n")) : undefined,
        unchanged,
      );
    },
    leftOut(count) {
      const clusters = count === 0 ? plan : groups.slice(count).flatMap((group) => group.clusters);
      return `the plan of ${counted(clusters.length, "cluster")}`;
    },
  };
}

function findingsSection({ findings }: Report, options: MarkdownOptions): Section {
  const groups = groupAcrossClusters(findings.filter((finding) => !finding.override));
  const maxPlaces = (options.maxBytes ?? Infinity) / 600;
  return {
    share: 0.5,
    items: groups.map((group) => renderFindingGroup(group, { ...options, maxPlaces })),
    frame: (shown) => paragraphs("### Findings", shown.join("\n\n---\n\n")),
    leftOut: (count) => severityTotals(groups.slice(count).flat()).join(", "),
  };
}

function overridesSection({ findings, unchecked }: Report, { linkTo }: MarkdownOptions): Section {
  const accepted = ({ override }: { readonly override?: Acceptance }): string =>
    override ? `\n  Accepted by ${code(override.by)}: ${code(override.reason)}` : "";
  const groups = groupAcrossClusters(findings.filter((finding) => finding.override));
  const gaps = groupGaps(unchecked.filter((gap) => gap.override));
  return {
    share: 0.1,
    items: [
      ...groups.map((group) => `- ${findingLine(group, linkTo)}\n${accepted(group[0])}`),
      ...gaps.map((group) => `- **Not checked:** ${gapLine(group, linkTo)}\n${accepted(group[0])}`),
    ],
    frame: (shown) => paragraphs("### Overridden", ...shown),
    leftOut: (count) => counted([...groups, ...gaps].slice(count).flat().length, "override"),
  };
}

function uncheckedSection(report: Report, { linkTo }: MarkdownOptions): Section {
  const groups = groupGaps(report.unchecked.filter((gap) => !gap.override));
  return {
    share: 0.1,
    items: groups.map((group) => `- ${gapLine(group, linkTo)}`),
    frame: (shown) => paragraphs("### Not checked", uncheckedConsequence(report), shown.join("\n")),
    leftOut: (count) => counted(groups.slice(count).flat().length, "unchecked item"),
  };
}

function existingSection({ existing }: Report, { linkTo }: MarkdownOptions): Section {
  const groups = groupAcrossClusters(existing);
  const summary = `${counted(existing.length, "existing problem")}, not caused by this change`;
  return {
    share: 0.05,
    items: groups.map((group) => `- ${findingLine(group, linkTo)}`),
    frame: (shown) => folded(summary, shown.join("\n")),
    leftOut: (count) => counted(groups.slice(count).flat().length, "existing problem"),
  };
}

function notesSection({ notes }: Report): Section {
  return {
    share: 0.05,
    items: notes.map((note) => `- ${inert(noteText(note))}`),
    frame: (shown) => paragraphs("### Notes", shown.join("\n")),
    leftOut: (count) => counted(notes.length - count, "note"),
  };
}

/** A problem on one line, for lists. */
export function findingLine(group: FindingGroup, linkTo?: LinkTo): string {
  const [{ severity, rule, message }] = group;
  const places = placesOf(group).map((place) => placeText(place, linkTo));
  return `${SEVERITY_LABELS[severity]} ${codeSpan(rule)} in ${someOf(places, 3)}: ${inert(message)}`;
}

function groupGaps(gaps: readonly Unchecked[]): [Unchecked, ...Unchecked[]][] {
  return [...groupBy(gaps, ({ reason, override }) => JSON.stringify([reason, override])).values()];
}

function gapLine(group: readonly [Unchecked, ...Unchecked[]], linkTo?: LinkTo): string {
  const places = [...new Set(group.map((gap) => locationLink(gap, linkTo)))];
  return `${someOf(places, 5)}: ${inert(group.length === 1 ? gapText(group[0]) : group[0].reason)}`;
}
