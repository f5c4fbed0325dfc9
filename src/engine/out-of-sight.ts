import { cached, groupBy } from "../core/collections.js";
import type { Cursor } from "../core/cursor.js";
import type { Subject } from "../core/format.js";
import { hasSpecExtension } from "../core/paths.js";
import type { Gap } from "../core/run-rules.js";
import { code } from "../core/text.js";
import { groupOf } from "./recognise.js";
import type { Stranger } from "./spec-file.js";
import { documentsIn, type Workspace } from "./workspace.js";

const nameOf = (root: Cursor): string =>
  (root.type === "mapping" ? root.get("metadata", "name").label() : undefined) ?? "";

/** As a `kubeadm-config` ConfigMap does that has lost its name. */
function carriesKind(root: Cursor, kind: string): boolean {
  return root
    .get("data")
    .entries()
    .items.some((value) => value.label()?.includes(`kind: ${kind}`));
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
