import { hasSpecExtension } from "../core/paths.js";
import { LIMITS } from "../yaml/limits.js";
import type { Loader } from "./loader.js";
import type { Revision } from "./revision.js";
import { objectKeyOf, type Workspace } from "./workspace.js";

/** Reading more added files than this in full, to look for a mistyped spec, is not worth its cost. */
const MOST_ADDED = 100;

function objectKeysIn(revision: Revision, paths: Iterable<string>): string[] {
  return [...paths].flatMap((path) => revision.file(path).documents.map(objectKeyOf));
}

export function hasLostObject({ base, head, specPaths }: Workspace): boolean {
  const [before, after] = [objectKeysIn(base, specPaths), objectKeysIn(head, specPaths)];
  const remaining = new Set(after);
  return before.length > after.length || before.some((key) => !remaining.has(key));
}

/** Reads where a spec may have gone: outside the watched paths, under another extension, or mistyped in a move. */
export async function lookForLost(workspace: Workspace, loader: Loader): Promise<void> {
  const { base, head, changed } = workspace;
  const small = [...changed].filter(
    (path) => (head.setup.entries.get(path)?.size ?? 0) <= LIMITS.bytes && head.setup.entries.has(path),
  );
  const isAdded = (path: string): boolean => !base.setup.entries.has(path);
  await loader.loadSpecs(small.filter((path) => hasSpecExtension(path) || isAdded(path)));
  await loader.loadTexts(
    small.filter((path) => hasSpecExtension(path) && isAdded(path)).slice(0, MOST_ADDED),
  );
}

/** A link in place of a folder hides nothing if the specs that were in it have moved. */
export function forgetMovedBehindLinks({ base, head, specPaths }: Workspace): void {
  const hidden = [...specPaths].filter((path) => head.texts.has(path) && !head.setup.entries.has(path));
  if (hidden.length === 0) return;
  const kindsIn = (revision: Revision, path: string): string[] =>
    revision.file(path).documents.map(({ kind }) => kind);
  const added = new Set(
    [...specPaths].filter((path) => !base.setup.entries.has(path)).flatMap((path) => kindsIn(head, path)),
  );
  for (const path of hidden)
    if (base.isSpec(path) && kindsIn(base, path).every((kind) => added.has(kind))) head.forget(path);
}
