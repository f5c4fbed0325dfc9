import { CONFIG_PATHS } from "../config/config.js";
import { cached } from "../core/collections.js";
import type { Document } from "../core/document.js";
import type { SideName } from "../core/field.js";
import type { Format } from "../core/format.js";
import { inGroups } from "../core/pause.js";
import type { Rendered, Unit } from "../core/renderer.js";
import type { ComparedSide, Comparison } from "./configure/comparison.js";
import { type Extracted, extractDocuments } from "./extract/extract-documents.js";
import { type ReadRecord, RecordingFiles } from "./files/recording-files.js";
import { renderUnit } from "./render/render-unit.js";
import { selectUnits, type WiderSearch } from "./select/select-units.js";

/** One unit on one side. */
export interface UnitSide extends Extracted, Omit<Rendered, keyof Extracted> {
  readonly reads: ReadRecord;
}

export interface EvaluatedUnit extends Readonly<Record<SideName, UnitSide>> {
  readonly unit: Unit;
  /** Whether a file that it read differs, or what the configuration states about it. */
  readonly isChanged: boolean;
  /** False for a unit outside the configuration's `paths`, which only the search for a moved spec found. */
  readonly isWatched: boolean;
}

/** Units that are rendered together share their round trips, and the event loop turns between two such groups. */
const UNITS_AT_ONCE = 200;

/** The units that have gone through select, render and extract. None goes through twice. */
export class Evaluation {
  /** While this is false, no spec needs to be searched for unknowns. */
  hasTemplates = false;
  private readonly byId = new Map<string, EvaluatedUnit>();
  private readonly byPath = new Map<string, EvaluatedUnit>();
  private readonly consumers = { base: new Map<string, string[]>(), head: new Map<string, string[]>() };
  private readonly included = new Set<string>();
  private readonly formatFiles = new Map<string, RecordingFiles>();

  constructor(readonly comparison: Comparison) {}

  get units(): EvaluatedUnit[] {
    return [...this.byId.values()];
  }

  get size(): number {
    return this.byId.size;
  }

  /** Evaluates the units that some files are part of. */
  async include(paths: Iterable<string>, wider?: WiderSearch): Promise<void> {
    const fresh = [...new Set(paths)].filter((path) => wider !== undefined || !this.included.has(path));
    if (fresh.length === 0) return;
    for (const path of fresh) this.included.add(path);
    const selected = new Map<string, Unit>();
    for (const unit of await selectUnits(this.comparison, fresh, wider))
      if (!this.byId.has(unit.id) && !selected.has(unit.id)) selected.set(unit.id, unit);
    await inGroups(
      [...selected.values()],
      UNITS_AT_ONCE,
      (unit) => this.evaluate(unit, !wider || this.comparison.specs.isWatched(unit.path)),
      (evaluated) => this.add(evaluated),
    );
    // A file that is part of a larger unit on one side only is deployed alone on the other, and may be the same cluster.
    const { base, head } = this.consumers;
    await this.include([...base.keys(), ...head.keys()].filter((path) => base.has(path) !== head.has(path)));
  }

  isIncluded(path: string): boolean {
    return this.included.has(path);
  }

  unitOf(document: Document): EvaluatedUnit | undefined {
    return this.byId.get(document.unit);
  }

  /** The first unit that this path stands for. */
  unitAt(path: string): EvaluatedUnit | undefined {
    return this.byPath.get(path);
  }

  /** Whether another unit evaluates this one on a side, so that what it yields alone is not deployed. */
  isConsumed({ unit }: EvaluatedUnit, side: SideName): boolean {
    const consumers = this.consumers[side].get(unit.path);
    if (!consumers) return false;
    // Several units may stand for one file and each consume it. The one that was selected last then evaluates it.
    const isSuperseded = (id: string, index: number): boolean =>
      index < consumers.indexOf(unit.id) && this.byId.get(id)?.unit.path === unit.path;
    return consumers.some((id, index) => id !== unit.id && !isSuperseded(id, index));
  }

  /** The reader through which a format reads files that are no specs. */
  filesFor(format: Format, side: SideName): RecordingFiles {
    const {
      tree,
      [side]: { store },
    } = this.comparison;
    return cached(this.formatFiles, `${format.name} ${side}`, () => new RecordingFiles(side, store, tree));
  }

  /**
   * Whether the verdict can depend on a file: the configuration names it, or a format or a relevant unit tried to
   * read it, on either side.
   */
  dependsOn(path: string): boolean {
    const { base, head } = this.comparison;
    return (
      CONFIG_PATHS.includes(path) ||
      [base, head].some(({ settings }) => settings.valuesFiles.has(path)) ||
      [...this.formatFiles.values()].some((files) => files.dependsOn(path)) ||
      this.units.some(
        (each) =>
          (each.base.reads.dependsOn(path) || each.head.reads.dependsOn(path)) && this.isRelevant(each),
      )
    );
  }

  /** Some of the units, as they would be with other text in a few of the head's files. */
  async withHeadEdited(
    units: readonly EvaluatedUnit[],
    texts: ReadonlyMap<string, string>,
  ): Promise<Evaluation> {
    const { head, differing } = this.comparison;
    const isChanged = (path: string): boolean => differing.has(path) || texts.has(path);
    const edited = new Evaluation({
      ...this.comparison,
      head: { ...head, store: head.store.edited(texts), memos: new Map() },
      differing: new Set([
        ...texts.keys(),
        ...units.flatMap((each) => [...each.base.reads.paths, ...each.head.reads.paths].filter(isChanged)),
      ]),
    });
    for (const each of units) {
      const isEdited = [...texts.keys()].some((path) => each.head.reads.dependsOn(path));
      const again = isEdited && {
        head: await edited.evaluateSide(each.unit, edited.comparison.head),
        isChanged: true,
      };
      edited.add({ ...each, ...again });
    }
    return edited;
  }

  private add(evaluated: EvaluatedUnit): void {
    const { unit, base, head } = evaluated;
    this.byId.set(unit.id, evaluated);
    if (!this.byPath.has(unit.path)) this.byPath.set(unit.path, evaluated);
    for (const side of ["base", "head"] as const)
      for (const path of evaluated[side].consumed ?? [])
        cached(this.consumers[side], path, () => []).push(unit.id);
    this.hasTemplates ||= [base, head].some(({ documents }) => documents.some(({ isLiteral }) => !isLiteral));
  }

  /** Whether a unit yields a spec, or something that may affect one, on either side. */
  isRelevant({ base, head }: EvaluatedUnit): boolean {
    return [base, head].some(
      ({ documents, faults, blindSpots = [], patches = [] }) =>
        documents.length > 0 ||
        blindSpots.some(({ isDormant }) => !isDormant) ||
        faults.some(({ isOfSpec }) => isOfSpec) ||
        patches.some((patch) => this.comparison.kinds.patchedBy(patch).length > 0),
    );
  }

  private async evaluate(unit: Unit, isWatched: boolean): Promise<EvaluatedUnit> {
    const { differing, reconfigured } = this.comparison;
    const [base, head] = await Promise.all([
      this.evaluateSide(unit, this.comparison.base),
      this.evaluateSide(unit, this.comparison.head),
    ]);
    const isChanged = (path: string): boolean => differing.has(path) || reconfigured.has(path);
    return {
      unit,
      ...withFallback(base, head),
      isWatched,
      isChanged: isChanged(unit.path) || [...base.reads.paths, ...head.reads.paths].some(isChanged),
    };
  }

  private async evaluateSide(unit: Unit, side: ComparedSide): Promise<UnitSide> {
    const { rendered, reads } = await renderUnit(unit, side, this.comparison);
    return { ...rendered, ...extractDocuments(unit.id, rendered, side, this.comparison), reads };
  }
}

/** Where a rendering fails on one side, the units that it would have consumed are judged in its place on both. */
function withFallback(base: UnitSide, head: UnitSide): Record<SideName, UnitSide> {
  const hasFailed = ({ documents, consumed = [], faults }: UnitSide): boolean =>
    documents.length + consumed.length === 0 && faults.length > 0;
  const adjusted = (own: UnitSide, other: UnitSide): UnitSide => {
    if (hasFailed(other) && own.consumed?.length) return { ...own, documents: [], consumed: [] };
    if (!hasFailed(own) || !other.consumed?.length || other.documents.length === 0) return own;
    return { ...own, faults: own.faults.map((fault) => ({ ...fault, isOfSpec: true })) };
  };
  return { base: adjusted(base, head), head: adjusted(head, base) };
}
