import { groupBy } from "../core/collections.js";
import { Cursor } from "../core/cursor.js";
import { digestOf } from "../core/digest.js";
import type { Document, DocumentKind } from "../core/document.js";
import type { Place } from "../core/field.js";
import type { Node } from "../core/node.js";
import type { Gap } from "../core/run-rules.js";
import { spanOf } from "../core/span.js";
import { code } from "../core/text.js";
import { isKustomization, objectsIn, type Patch, patchesOf, userOf } from "./kustomize.js";
import { kindsSelectedBy, recognise } from "./recognise.js";
import type { Revision } from "./revision.js";
import { mayHoldFluxPatches } from "./sniff.js";
import { documentsIn, objectKeyOf, type SideName, type Workspace } from "./workspace.js";

/** A field that a fragment sets and that rules depend on. */
interface Setting {
  readonly key: string;
  readonly at: Place;
}

/** A fragment is only part of a spec, so it is not judged. But when it changes something that matters, that is said. */
export function fragmentGaps(workspace: Workspace): { gap: Gap; side: SideName }[] {
  const [before, after] = [settingsOf(workspace, "base"), settingsOf(workspace, "head")];
  const onlyIn = (own: Setting[], other: Setting[]): Setting[] => {
    const keys = new Set(other.map(({ key }) => key));
    return own.filter(({ key }) => !keys.has(key));
  };
  const added = onlyIn(after, before);
  const placeKey = ({ at }: Setting): string => `${at.path}\0${at.field}`;
  const reported = groupBy(added, placeKey);
  const advice =
    "in a patch or a partial spec, which cannot be judged alone. `check --render` judges the whole.";
  return [
    ...added.map(({ at }) => ({
      side: "head" as const,
      gap: { at, reason: `${code(at.field)} is new or changed ${advice}` },
    })),
    ...onlyIn(before, after)
      .filter((setting) => !reported.has(placeKey(setting)))
      .map(({ at }) => ({
        side: "base" as const,
        gap: { at, reason: `${code(at.field)} is no longer set ${advice}` },
      })),
  ];
}

function settingsOf(workspace: Workspace, side: SideName): Setting[] {
  const revision = workspace[side];
  const ofFiles = [...workspace.specPaths].flatMap((path) => {
    const isPatch = workspace.base.patches.has(path) || workspace.head.patches.has(path);
    // A patch takes effect once for each kustomization that lists it.
    const users = isPatch ? [...(revision.patches.get(path) ?? [])] : [path];
    // A file that comes or goes whole, and names no cluster, alters none.
    const isWhole = workspace.base.setup.entries.has(path) !== workspace.head.setup.entries.has(path);
    const applies = ({ root }: Document): boolean =>
      isPatch || !isWhole || root.get("metadata", "name").label() !== undefined;
    return documentsIn(workspace, side, path)
      .fragments.filter(applies)
      .flatMap((document) =>
        users.flatMap((user) =>
          mattering(document.definition, document.root, `${user}\0${objectKeyOf(document)}`, isPatch),
        ),
      );
  });
  const kustomizations = [...revision.texts.keys()].filter(
    (path) =>
      (isKustomization(path) || mayHoldFluxPatches(revision.text(path) ?? "")) &&
      workspace.policy.watches(path),
  );
  const ofKustomizations = kustomizations
    .flatMap((path) => patchesOf(revision, path))
    .filter(
      ({ at, file }) => workspace.changed.has(at.path) || (file !== undefined && workspace.changed.has(file)),
    )
    .flatMap((patch) => settingsOfPatch(patch, revision));
  return [...ofFiles, ...ofKustomizations];
}

function mattering(definition: DocumentKind, root: Cursor, owner: string, isPatch = true): Setting[] {
  return definition.matters(root, isPatch).flatMap((field) => {
    const at = field.node ? field : deletionAbove(field);
    return at?.node ? [{ at, key: `${owner}\0${at.field}\0${digestOf(at.node)}` }] : [];
  });
}

/** In a patch, a null or a `$patch` directive takes away what lies below it. */
function deletionAbove({ parent }: Cursor): Cursor | undefined {
  if (!parent || parent.type === "null") return parent;
  return parent.get("$patch").node ? parent.get("$patch") : deletionAbove(parent);
}

/** Patches that are no spec file of their own: those written inline, and lists of JSON Patch operations. */
function settingsOfPatch({ at, file, inline }: Patch, revision: Revision): Setting[] {
  const [targeted, owner] = [kindsSelectedBy(at.get("target")), userOf(at)];
  const text = inline ?? (file === undefined ? undefined : revision.text(file));
  const settings = objectsIn(file ?? at.path, text ?? "").flatMap((root) => {
    const { items: operations } = root.items();
    if (operations.length > 0)
      return targeted.flatMap((kind) => operations.flatMap((step) => settingsOfOperation(kind, step, owner)));
    // With a target, a patch's own kind counts for nothing.
    const own = recognise(root)?.definition;
    const kinds = own ? (inline === undefined ? [] : [own]) : targeted;
    return kinds.flatMap((kind) => mattering(kind, root, owner));
  });
  return inline === undefined
    ? settings
    : settings.map(({ key, at: { field } }) => ({ key, at: { path: at.path, line: at.line, field } }));
}

/** Reads an operation as the fragment that would set the same field. */
function settingsOfOperation(definition: DocumentKind, operation: Cursor, owner: string): Setting[] {
  const { node } = operation;
  const steps = (operation.get("path").label() ?? "").split("/", 50).slice(1);
  if (!node) return [];
  const span = spanOf(node);
  // A removal has no value, and takes with it whatever was below.
  const leaf = operation.get("value").node ?? {
    kind: "placeholder",
    text: "",
    token: digestOf(node),
    ...span,
  };
  const fragment = steps.reduceRight<Node>((value, step) => {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    return {
      kind: "mapping",
      flow: true,
      entries: [{ key, line: span.line, column: span.column, value }],
      ...span,
    };
  }, leaf);
  return mattering(definition, Cursor.root(fragment), owner);
}
