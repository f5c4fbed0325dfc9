import type { Report } from "../core/report.js";
import { changedPaths, type Snapshot } from "../core/snapshot.js";
import type { Branches } from "./merge/merged-snapshot.js";
import type { Listed } from "./merge/renames.js";
import { validate, type ValidateOptions } from "./validate.js";

/**
 * Judges what will be merged: the target's tip against the result of merging the head into it. So a branch
 * that is merely behind is not blamed for what the target did since. Lines in the report are the head's.
 */
export async function validateMerge(
  branches: Branches<Snapshot>,
  options: ValidateOptions = {},
): Promise<Report> {
  const listed = async (snapshot: Snapshot): Promise<Listed> => ({
    snapshot,
    entries: await snapshot.list(),
  });
  const [ancestor, target, head] = await Promise.all([
    listed(branches.ancestor),
    listed(branches.target),
    listed(branches.head),
  ]);
  const isUpToDate =
    ancestor.entries === target.entries || changedPaths(ancestor.entries, target.entries).length === 0;
  if (isUpToDate) return validate(branches.target, branches.head, options);
  const { judgeMerge } = await import("./merge/judge-merge.js");
  return judgeMerge({ ancestor, target, head }, options);
}
