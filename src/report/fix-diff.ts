import { groupBy } from "../core/collections.js";
import type { LineEdit } from "../core/report.js";
import { diffLines } from "./line-diff.js";
import { printableLine } from "./prose.js";

/** A fix as the lines of a unified diff. The edits of a file come in the order of their lines. */
export function fixDiff(edits: readonly LineEdit[]): string[] {
  return [...groupBy(edits, (edit) => edit.path)]
    .flatMap(([path, ofFile]) => [`--- a/${path}`, `+++ b/${path}`, ...hunksOf(ofFile)])
    .map(printableLine);
}

function hunksOf(edits: readonly LineEdit[]): string[] {
  let shift = 0;
  return edits.flatMap(({ line, before, after }) => {
    // A unified diff numbers an empty range by the line above it.
    const newLine = line + shift - Number(after.length === 0);
    shift += after.length - before.length;
    const body = diffLines(before, after).map(({ sign, text }) => sign + text);
    return [`@@ -${line},${before.length} +${newLine},${after.length} @@`, ...body];
  });
}
