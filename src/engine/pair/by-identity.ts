import { groupBy } from "../../core/collections.js";
import { digestOf } from "../../core/digest.js";
import type { Sides, Subject } from "../../core/format.js";
import type { SpecDocument } from "../extract/extract-documents.js";

export interface Pairing<T> {
  /** A pair with one side is a creation or a removal. */
  readonly pairs: readonly Sides<T>[];
  /** Subjects that share an identity with several on the other side, so that any pairing would be a guess. */
  readonly ambiguous: readonly { readonly bases: readonly T[]; readonly heads: readonly T[] }[];
}

type Keyed = Subject<unknown>;

/** Beyond this many equals, comparing every path with every other is not worth its time. */
const MOST_TO_RANK = 200;

const placeOf = ({ document }: Keyed): string => `${document.path}\0${document.variant}`;

/** Ways to tell equal identities apart after a move, the surest first. */
const TIE_BREAKERS: readonly ((subject: Keyed) => string)[] = [
  ({ document }) => document.path,
  ({ document }) => `${document.path.split("/").slice(-2).join("/")}\0${document.variant}`,
  ({ document }) => document.variant,
];

/** Pairs each subject of the head with the same subject in the base. */
export function pairSubjects<T extends Keyed>(base: readonly T[], head: readonly T[]): Pairing<T> {
  const pairs: Sides<T>[] = [];
  const [bases, heads] = [new Set(base), new Set(head)];
  const pair = (one: T | undefined, other: T | undefined): void => {
    if (!one || !other) return;
    pairs.push({ base: one, head: other });
    bases.delete(one);
    heads.delete(other);
  };
  const matches = (keyOf: (subject: T) => string | undefined): [T[], T[]][] => {
    if (bases.size === 0 || heads.size === 0) return [];
    const kindAndKey = (subject: T): string | undefined => {
      const key = keyOf(subject);
      return key === undefined ? undefined : `${subject.document.kind}\0${key}`;
    };
    const others = groupBy(heads, kindAndKey);
    const found: [T[], T[]][] = [];
    groupBy(bases, kindAndKey).forEach((group, key) => {
      const other = others.get(key);
      if (other) found.push([group, other]);
    });
    return found;
  };
  const pairUnique = (keyOf: (subject: T) => string | undefined): void => {
    for (const [ones, others] of matches(keyOf))
      if (ones.length === 1 && others.length === 1) pair(ones[0], others[0]);
  };

  for (const [one, other] of chainedRenames([...bases], [...heads])) pair(one, other);
  const levels = Math.max(base[0]?.identities.length ?? 0, head[0]?.identities.length ?? 0);
  const identityAt = (level: number, more: (subject: T) => string) => (subject: T) => {
    const identity = subject.identities[level];
    return identity === undefined ? undefined : `${identity}\0${more(subject)}`;
  };
  for (let level = 0; level < levels; level += 1) {
    pairUnique(identityAt(level, placeOf));
    // Copies within one file have nothing but their content and their order to go by.
    for (const more of [(subject: T) => placeOf(subject) + subject.document.contentKey(), placeOf]) {
      for (const [ones, others] of matches(identityAt(level, more)))
        ones.forEach((one, index) => pair(one, others[index]));
    }
    for (const tieBreaker of TIE_BREAKERS) pairUnique(identityAt(level, tieBreaker));
    for (const [ones, others] of matches(identityAt(level, () => ""))) {
      for (const [one, other] of mutuallyClosest(ones, others)) pair(one, other);
    }
    pairUnique(identityAt(level, ({ document }) => document.contentKey()));
    pairUnique(identityAt(level, () => ""));
  }
  // A name that is left out, or that a template hides, may be the same name, where nothing else in the file
  // came or went. The file may have taken a template's extension.
  for (const [[one, ...moreBases], [other, ...moreHeads]] of matches(({ document }) =>
    document.path.replace(/\.[^/]*$/, ""),
  )) {
    if (moreBases.length + moreHeads.length === 0 && [one, other].some(hasHiddenName)) pair(one, other);
  }

  const ambiguous: Pairing<T>["ambiguous"][number][] = [];
  for (let level = 0; level < levels; level += 1) {
    for (const [ones, others] of matches(identityAt(level, () => ""))) {
      const alike = pairsOfEquivalents(ones, others);
      for (const [one, other] of alike ?? []) pair(one, other);
      if (alike) continue;
      ambiguous.push({ bases: ones, heads: others });
      for (const subject of [...ones, ...others]) [bases, heads].forEach((side) => side.delete(subject));
    }
  }
  const unpaired = [
    ...[...bases].map((one) => ({ base: one })),
    ...[...heads].map((other) => ({ head: other })),
  ];
  return { pairs: [...pairs, ...unpaired], ambiguous };
}

/**
 * Specs that all move along by one place with no edit: the first leaves its path empty, each takes the path of
 * the next, and the last takes a new one. By path alone, each would seem to be changed into its neighbour.
 */
function chainedRenames<T extends Keyed>(bases: readonly T[], heads: readonly T[]): [T, T][] {
  const headPlaces = new Set(heads.map(placeOf));
  const starts = bases.filter((subject) => !headPlaces.has(placeOf(subject)));
  if (starts.length === 0) return [];
  const only = (group: readonly T[] | undefined): T | undefined =>
    group?.length === 1 ? group[0] : undefined;
  const [basesByPlace, basesBySource] = [
    groupBy(bases, placeOf),
    groupBy(bases, ({ document }) => document.contentKey()),
  ];
  const headsBySource = groupBy(heads, ({ document }) => document.contentKey());
  return starts.flatMap((start) => {
    const chain: [T, T][] = [];
    for (let from: T | undefined = start; from && chain.length < bases.length;) {
      const to: T | undefined =
        only(basesBySource.get(from.document.contentKey())) &&
        only(headsBySource.get(from.document.contentKey()));
      if (!to) break;
      chain.push([from, to]);
      if (!basesByPlace.has(placeOf(to))) return chain.length > 1 ? chain : [];
      from = only(basesByPlace.get(placeOf(to)));
    }
    return [];
  });
}

/**
 * Specs that agree in all that rules read can be paired in any order, as when a spec gets its first two overlays.
 * One spec of the base may then be paired with several, and those left over count as removed.
 */
function pairsOfEquivalents<T extends Keyed>(ones: readonly T[], others: readonly T[]): [T, T][] | undefined {
  const relevantContent = ({ document }: T): string =>
    (document as SpecDocument).definition
      .relevantFields(document.root)
      .map(({ node }) => node && digestOf(node))
      .join("\0");
  const [bases, heads] = [groupBy(ones, relevantContent), groupBy(others, relevantContent)];
  if (bases.size !== heads.size) return undefined;
  const pairs: [T, T][] = [];
  for (const [key, earlier] of bases) {
    const later = heads.get(key) ?? [];
    if (later.length === 0) return undefined;
    for (const [index, head] of later.entries()) pairs.push([earlier[index] ?? earlier[0], head]);
  }
  return pairs;
}

function hasHiddenName(subject: Keyed | undefined): boolean {
  const metadata = subject?.document.root.get("metadata");
  const name = subject?.nameAt ?? metadata?.get("name");
  return name?.text().state !== "known" || metadata?.get("namespace").type === "unknown";
}

/** Pairs whose paths and variants share more names with each other than with any rival, as after a folder's move. */
function mutuallyClosest<T extends Keyed>(ones: readonly T[], others: readonly T[]): [T, T][] {
  if (Math.max(ones.length, others.length) > MOST_TO_RANK) return [];
  const words = new Map(
    [...ones, ...others].map((subject) => [subject, new Set(placeOf(subject).split(/[/.#\0]/))]),
  );
  const closest = (subject: T, candidates: readonly T[]): T | undefined => {
    const own = [...(words.get(subject) ?? [])];
    const scores = candidates.map(
      (candidate) => own.filter((word) => words.get(candidate)?.has(word)).length,
    );
    const best = Math.max(...scores);
    return scores.indexOf(best) === scores.lastIndexOf(best) ? candidates[scores.indexOf(best)] : undefined;
  };
  return ones.flatMap((one) => {
    const other = closest(one, others);
    return other && closest(other, ones) === one ? [[one, other]] : [];
  });
}
