import { groupBy } from "../../core/collections.js";
import type { SideName } from "../../core/field.js";
import type { Format } from "../../core/format.js";
import type { Fault } from "../../core/renderer.js";
import type { EvaluatedUnit, Evaluation, UnitSide } from "../evaluation.js";
import type { SpecDocument } from "./extract-documents.js";
import { awaitsEnvironments } from "./unfilled-templates.js";

/** One side's documents, split into those that rules can judge and those that are only part of a spec. */
export interface SideDocuments {
  readonly whole: ReadonlyMap<Format, readonly SpecDocument[]>;
  /** Documents in a file that something lists as a patch. */
  readonly patches: readonly SpecDocument[];
  /** Documents that lack so much that they must be a patch or a snippet. */
  readonly partial: readonly SpecDocument[];
}

export type SortedDocuments = Readonly<Record<SideName, SideDocuments>>;

const OTHER_SIDE = { base: "head", head: "base" } as const;

export function sortDocuments(evaluation: Evaluation): SortedDocuments {
  const units = evaluation.units.sort(
    ({ unit: one }, { unit: other }) => Number(one.path > other.path) - Number(one.path < other.path),
  );
  const listedAsPatch = (side: SideName): Set<string> =>
    new Set(units.flatMap((each) => each[side].patchFiles ?? []));
  const patchFiles = { base: listedAsPatch("base"), head: listedAsPatch("head") };
  const sortSide = (side: SideName): SideDocuments => {
    const [whole, patches, partial]: [SpecDocument[], SpecDocument[], SpecDocument[]] = [[], [], []];
    for (const each of units) {
      if (evaluation.isConsumed(each, side)) continue;
      const { path } = each.unit;
      // A file that the base lists as a patch is one on both sides, even if the head drops it from the list.
      // A spec that is edited as it becomes a patch stays a spec in the base, so that the edit is seen.
      const isPatch =
        patchFiles.base.has(path) || (patchFiles.head.has(path) && (side === "head" || !each.isChanged));
      for (const document of documentsOf(each, side, evaluation)) {
        if (awaitsEnvironments(document, side, evaluation.comparison)) continue;
        if (isPatch) patches.push(document);
        else (isPartial(document, each[OTHER_SIDE[side]].documents) ? partial : whole).push(document);
      }
    }
    return { whole: groupBy(whole, ({ format }) => format), patches, partial };
  };
  return { base: sortSide("base"), head: sortSide("head") };
}

/**
 * Where a part of a unit cannot be read, the other side's documents stand in, so that the fault is reported once
 * and not as a string of removals.
 */
function documentsOf(unit: EvaluatedUnit, side: SideName, evaluation: Evaluation): readonly SpecDocument[] {
  const [own, other] = [unit[side], unit[OTHER_SIDE[side]]];
  if (own.faults.length === 0) return own.documents;
  const fresh = faultsOnlyIn(faultsOf(unit, side, evaluation), other.faults);
  if (!fresh.some((fault) => hidesDocuments(fault, own))) return own.documents;
  const readable = new Set(own.documents.map(({ objectKey }) => objectKey));
  return [...own.documents, ...other.documents.filter(({ objectKey }) => !readable.has(objectKey))];
}

/** A values file that cannot be read only leaves values unknown. */
export function hidesDocuments({ path, error }: Fault, { sources }: UnitSide): boolean {
  return error.kind === "template" || sources?.includes(path) !== true;
}

/** A unit's faults. A link that replaces a folder is no fault if the specs of that folder have moved elsewhere. */
export function faultsOf(unit: EvaluatedUnit, side: SideName, evaluation: Evaluation): readonly Fault[] {
  const faults = evaluation.isConsumed(unit, side) ? [] : unit[side].faults;
  const { base, head } = evaluation.comparison;
  if (side === "base" || faults.length === 0 || faults.some(({ path }) => head.store.entries.has(path)))
    return faults;
  const added = evaluation.units.filter((each) => !base.store.entries.has(each.unit.path));
  const kinds = new Set(added.flatMap((each) => each.head.documents.map(({ kind }) => kind)));
  return unit.base.documents.every(({ kind }) => kinds.has(kind)) ? [] : faults;
}

export function faultsOnlyIn<F extends Fault>(own: readonly F[], other: readonly Fault[]): F[] {
  const sources = new Set(other.map(({ source }) => source));
  return own.filter(({ source }) => !sources.has(source));
}

/** A spec that is whole on the other side has lost or gained its parts in this change, and is judged for that. */
function isPartial({ looksPartial, objectKey }: SpecDocument, others: readonly SpecDocument[]): boolean {
  return looksPartial && !others.some((other) => other.objectKey === objectKey && !other.looksPartial);
}
