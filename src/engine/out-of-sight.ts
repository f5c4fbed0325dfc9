import { cached, groupBy } from "../core/collections.js";
import type { Cursor } from "../core/cursor.js";
import type { Subject } from "../core/format.js";
import { hasSpecExtension } from "../core/paths.js";
import type { Gap } from "../core/run-rules.js";
import { code } from "../core/text.js";
import { LIMITS } from "../yaml/limits.js";
import type { Loader } from "./loader.js";
import { groupOf } from "./recognise.js";
import type { Revision } from "./revision.js";
import type { Stranger } from "./spec-file.js";
import { documentsIn, objectKeyOf, type Workspace } from "./workspace.js";

const nameOf = (root: Cursor): string =>
  (root.type === "mapping" ? root.get("metadata", "name").label() : undefined) ?? "";

/** As a `kubeadm-config` ConfigMap does that has lost its name. */
function carriesKind(root: Cursor, kind: string): boolean {
  return root
    .get("data")
    .entries()
    .items.some((value) => value.label()?.includes(`kind: ${kind}`));
}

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

/**
 * Tells, for a cluster that the head lacks, whether its document is in fact still there: with a slip in
 * its `kind` or `apiVersion`, or turned into a patch.
 */
export function slippedOutOfSight(workspace: Workspace): (lost: Subject<unknown>) => Gap | undefined {
  const newcomers = new Map<string, Map<string, Stranger[]>>();
  const newcomersIn = (path: string): Map<string, Stranger[]> =>
    cached(newcomers, path, () => {
      const keyOf = ({ root, kind, group }: Stranger): string => [kind, group, nameOf(root)].join("\0");
      const old = new Set(workspace.base.file(path).strangers.map(keyOf));
      const fragments = documentsIn(workspace, "head", path).fragments.map(({ root, kind }) => ({
        root,
        kind,
      }));
      const strangers = workspace.head.file(path).strangers.filter((stranger) => !old.has(keyOf(stranger)));
      return groupBy([...strangers, ...fragments], ({ root }) => nameOf(root));
    });

  // With the `---` between two documents gone, the later `kind` hides the earlier.
  const fused = new Map<string, Stranger[]>();
  const fusedIn = (path: string): Stranger[] =>
    cached(fused, path, () =>
      workspace.head
        .file(path)
        .strangers.filter(({ root }) => root.repeatedEntries().some(({ key }) => key === "kind")),
    );
  let inAddedFiles: Map<string, Stranger[]> | undefined;
  const added = (): Map<string, Stranger[]> => {
    const { base, head } = workspace;
    const isAdded = (path: string): boolean => hasSpecExtension(path) && !base.setup.entries.has(path);
    return (inAddedFiles ??= groupBy(
      [...head.texts.keys()].filter(isAdded).flatMap((path) => head.file(path).strangers),
      ({ root }) => nameOf(root),
    ));
  };

  return ({ name, document }) => {
    const [group, own] = [groupOf(document.root.get("apiVersion")), nameOf(document.root)];
    const named = newcomersIn(document.path);
    const isAlike = (stranger: Stranger): boolean =>
      stranger.kind === document.kind || stranger.group === group || stranger.kind === undefined;
    const slip =
      named.get(own)?.find((stranger) => own !== "" || isAlike(stranger)) ??
      named.get("")?.find(isAlike) ??
      fusedIn(document.path)[0] ??
      [...(document.standalone ? [] : named.values())]
        .flat()
        .find(({ root }) => carriesKind(root, document.kind)) ??
      added()
        .get(own)
        ?.find((stranger) => stranger.kind === document.kind || stranger.group === group);
    if (!slip) return undefined;
    const reason = `The ${document.kind} ${code(name)} seems to be still here, but is no longer read as one, so it was not checked. See its ${code("kind")} and ${code("apiVersion")}, and whether it became a patch.`;
    return { at: slip.root.get("kind"), reason };
  };
}
