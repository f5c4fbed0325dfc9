import { remembering } from "../../core/collections.js";
import type { Document } from "../../core/document.js";
import type { Place } from "../../core/field.js";
import type { Evaluation } from "../evaluation.js";

/** Lines are compared without punctuation, since that is often what a repair changes. */
const wordsOf = (line: string): string => line.replace(/\W+/g, " ").trim();

const wordsOfFile = remembering((lines: readonly string[]) => new Set(lines.map(wordsOf)));

/** Where the base has a syntax error, the head is compared with itself. A problem on a line that the base lacked is still new. */
export function isOnNewLineOfRepair(
  { path, line }: Place,
  document: Document,
  evaluation: Evaluation,
): boolean {
  const unit = path === document.path ? evaluation.unitOf(document) : evaluation.unitAt(path);
  const faults = unit?.base.faults.filter((fault) => fault.path === path) ?? [];
  if (faults.length === 0 || faults.some(({ error }) => error.kind !== "syntax") || unit?.head.faults.length)
    return false;
  const { base, head } = evaluation.comparison;
  const words = wordsOfFile(base.store.linesOf(path) ?? []);
  return !words.has(wordsOf(head.store.linesOf(path)?.[line - 1] ?? ""));
}
