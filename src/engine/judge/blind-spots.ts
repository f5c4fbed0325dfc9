import { groupBy } from "../../core/collections.js";
import type { BlindSpot } from "../../core/renderer.js";
import type { EvaluatedUnit, Evaluation } from "../evaluation.js";

export interface ChangedBlindSpot extends Pick<BlindSpot, "at"> {
  readonly reason: string;
  readonly unit: EvaluatedUnit;
}

interface Pair {
  readonly unit: EvaluatedUnit;
  readonly before?: BlindSpot;
  readonly after?: BlindSpot;
}

/** What some units could not see into, where it differs between the sides. */
export function changedBlindSpots(
  units: readonly EvaluatedUnit[],
  evaluation: Evaluation,
): ChangedBlindSpot[] {
  let evaluated: Set<string> | undefined;
  const isCoveredByOtherUnit = (each: EvaluatedUnit): boolean =>
    each.unit.isFallback
      ? (evaluated ??= evaluatedFiles(evaluation)).has(each.unit.path)
      : evaluation.isConsumed(each, "base") || evaluation.isConsumed(each, "head");
  const pairs = units.flatMap((unit) => {
    const differing = differingIn(unit);
    return differing.length === 0 || isCoveredByOtherUnit(unit) ? [] : differing;
  });
  return withoutMoves(pairs).flatMap(({ unit, before, after }) => {
    const reason = after ? after.describe("head", before) : before?.describe("base");
    const at = (after ?? before)?.at;
    return reason === undefined || !at ? [] : [{ at, reason, unit }];
  });
}

function differingIn(unit: EvaluatedUnit): Pair[] {
  if (!unit.base.blindSpots && !unit.head.blindSpots) return [];
  const [before, after] = [unit.base, unit.head].map(
    ({ blindSpots = [] }) => new Map(blindSpots.map((spot) => [spot.id, spot])),
  );
  return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])]
    .map((id) => ({ unit, before: before?.get(id), after: after?.get(id) }))
    .filter((pair) => pair.before?.token !== pair.after?.token)
    .filter((pair) => [pair.before, pair.after].some((spot) => spot && !spot.isDormant));
}

function evaluatedFiles(evaluation: Evaluation): Set<string> {
  const units = evaluation.units.filter((each) => !each.unit.isFallback && evaluation.isRelevant(each));
  return new Set(
    units.flatMap(({ base, head }) =>
      [base, head].flatMap(({ reads, consumed = [] }) => [...reads.paths, ...consumed]),
    ),
  );
}

/** Drops those that left one unit and appear unchanged in another, since only their file moved. */
function withoutMoves(pairs: readonly Pair[]): Pair[] {
  const keyOf = (spot: BlindSpot): string => `${spot.id}\0${spot.token}`;
  const removed = groupBy(pairs, ({ before, after }) => (before && !after ? keyOf(before) : undefined));
  const moved = new Set(
    pairs.flatMap((pair) => {
      const from = pair.after && !pair.before ? removed.get(keyOf(pair.after))?.pop() : undefined;
      return from ? [from, pair] : [];
    }),
  );
  return pairs.filter((pair) => !moved.has(pair));
}
