import { groupBy } from "../../core/collections.js";
import type { SideName } from "../../core/field.js";
import type { Format, Lookup } from "../../core/format.js";
import { folderOf, hasSpecExtension } from "../../core/paths.js";
import type { Question } from "../../core/renderer.js";
import { LIMITS } from "../../syntax/limits.js";
import type { Evaluation } from "../evaluation.js";
import { indexOf } from "../select/select-units.js";
import type { SpecDocument } from "./extract-documents.js";
import { sortDocuments, type SortedDocuments } from "./whole-documents.js";

/** Parsing more added files than this in full, to look for a mistyped spec, is not worth its cost. */
const MOST_CANDIDATES = 100;

/** Brings in the objects that the changed ones cannot be judged without, and gives all documents that are then at hand. */
export async function lookUpRelated(evaluation: Evaluation): Promise<SortedDocuments> {
  const { comparison } = evaluation;
  if (!comparison.isLimitedToFiles) {
    let unmatched = unmatchedDocuments(evaluation);
    if (unmatched.base.length > 0) {
      await includePossibleNewLocations(evaluation);
      unmatched = unmatchedDocuments(evaluation);
    }
    await includeSameNamed(unmatched.head, evaluation);
  }

  let latest = { size: evaluation.size, sorted: sortDocuments(evaluation) };
  const sorted = (): SortedDocuments => {
    if (latest.size !== evaluation.size)
      latest = { size: evaluation.size, sorted: sortDocuments(evaluation) };
    return latest.sorted;
  };
  const sideFor = (format: Format, side: SideName): Lookup[SideName] => ({
    get documents() {
      return sorted()[side].whole.get(format) ?? [];
    },
    files: evaluation.filesFor(format, side),
    survey: (question, paths) => indexOf(comparison, comparison[side]).survey(question, paths),
  });
  const changedUnits = evaluation.units.filter(({ isChanged }) => isChanged);
  const changed = new Set([
    ...comparison.differing,
    ...changedUnits.flatMap(({ base, head }) =>
      [...base.documents, ...head.documents].map(({ path }) => path),
    ),
  ]);
  for (const format of comparison.registry.formats) {
    await format.lookUp?.({
      changed,
      base: sideFor(format, "base"),
      head: sideFor(format, "head"),
      tree: comparison.tree,
      include: (paths) => evaluation.include(paths),
      isIncluded: (path) => evaluation.isIncluded(path),
    });
  }
  return sorted();
}

/** The documents that have no object of the same kind and name left for them on the other side. */
function unmatchedDocuments({ units }: Evaluation): Record<SideName, SpecDocument[]> {
  const byKey = (side: SideName): Map<string, SpecDocument[]> =>
    groupBy(
      units.flatMap((each) => each[side].documents),
      ({ objectKey }) => objectKey,
    );
  const [base, head] = [byKey("base"), byKey("head")];
  const leftOver = (own: typeof base, other: typeof base): SpecDocument[] => {
    const documents: SpecDocument[] = [];
    own.forEach((same, key) => {
      for (const document of same.slice(other.get(key)?.length)) documents.push(document);
    });
    return documents;
  };
  return { base: leftOver(base, head), head: leftOver(head, base) };
}

/** A spec may have left the watched paths, taken another extension, or been mistyped or encrypted in a move. */
async function includePossibleNewLocations(evaluation: Evaluation): Promise<void> {
  const { base, head, differing } = evaluation.comparison;
  const small = [...differing].filter(
    (path) => head.store.entries.has(path) && (head.store.entries.get(path)?.size ?? 0) <= LIMITS.bytes,
  );
  const isAdded = (path: string): boolean => !base.store.entries.has(path);
  const candidates = new Set(
    small
      .filter((path) => isAdded(path) && [path, path.replace(/\.\w+$/, "")].some(hasSpecExtension))
      .slice(0, MOST_CANDIDATES),
  );
  await evaluation.include(
    small.filter((path) => hasSpecExtension(path) || isAdded(path)),
    { isWatched: (path) => differing.has(path), isSuspect: (path) => candidates.has(path) },
  );
}

/** A new document may be a second copy of a cluster that is running, in a file that the change leaves alone. */
async function includeSameNamed(added: readonly SpecDocument[], evaluation: Evaluation): Promise<void> {
  const { comparison } = evaluation;
  const { tree, specs, base } = comparison;
  if (added.length === 0 || base.store.entries.size === 0) return;
  const question: Question<string[]> = {
    name: "names",
    answer: (text) => (specs.mayHoldSpec(text) ? namesIn(text) : undefined),
  };
  const names = new Set(added.flatMap(({ path }) => namesIn(comparison.head.store.textOf(path) ?? "")));
  const candidates = added.some(({ definition }) => definition.hasUniqueName)
    ? tree.specFilesUnder("")
    : [...new Set(added.map(({ path }) => folderOf(path)))].flatMap((folder) => tree.specFilesIn(folder));
  const found = await indexOf(comparison, base).survey(
    question,
    candidates.filter((path) => !evaluation.isIncluded(path)),
  );
  await evaluation.include(
    [...found].filter(([, own]) => own.some((name) => names.has(name))).map(([path]) => path),
  );
}

/** The values of keys that end in "name", near the top of a document. */
function namesIn(text: string): string[] {
  const found = text.matchAll(/(?:^[ \t]{0,4}|[{,] ?)"?[a-z]{0,20}[nN]ame"?: *["']?([\w.-]+)/gm);
  return [...new Set([...found].map(([, name]) => name ?? ""))];
}
