import { lastTwo } from "../core/collections.js";
import type { Place } from "../core/field.js";
import type { Workspace } from "./workspace.js";

/** A repair may be to a line's own punctuation. */
const wordsOf = (line: string): string => line.replace(/\W+/g, " ").trim();

const wordsOfLines = lastTwo((lines: readonly string[]) => new Set(lines.map(wordsOf)));

/** Where the base could not be read, the head stands in for it. A line that the base lacked is new all the same. */
export function isOnNewLineOfRepair({ base, head, specPaths }: Workspace, { path, line }: Place): boolean {
  const { faults } = specPaths.has(path) ? base.file(path) : { faults: [] };
  if (
    faults.length === 0 ||
    faults.some(({ error }) => error.kind !== "syntax") ||
    head.file(path).faults.length > 0
  )
    return false;
  return !wordsOfLines(base.linesOf(path) ?? []).has(wordsOf(head.linesOf(path)?.[line - 1] ?? ""));
}
