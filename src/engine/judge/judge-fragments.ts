import { RENDER_IN_CI } from "../../core/advice.js";
import { groupBy } from "../../core/collections.js";
import { Cursor } from "../../core/cursor.js";
import { digestOf } from "../../core/digest.js";
import type { DocumentKind } from "../../core/document.js";
import type { Place, SideName } from "../../core/field.js";
import { fileNameOf } from "../../core/paths.js";
import type { RenderedPatch } from "../../core/renderer.js";
import { code } from "../../core/text.js";
import type { EvaluatedUnit, Evaluation } from "../evaluation.js";
import type { SortedDocuments } from "../extract/whole-documents.js";
import { NO_OWNER, type Results } from "./results.js";

/** A field that a fragment sets and that rules depend on. */
interface SetField {
  readonly key: string;
  /** The same wherever its file is. */
  readonly content: string;
  readonly at: Place;
}

/** A patch or a snippet is only part of a spec, so rules cannot run on it. A change to a field that they read is reported as not checked. */
export function judgeFragments(evaluation: Evaluation, documents: SortedDocuments, results: Results): void {
  const [before, after] = [
    fieldsSetOn("base", evaluation, documents),
    fieldsSetOn("head", evaluation, documents),
  ];
  const [added, removed] = withoutMoves(onlyIn(after, before), onlyIn(before, after), evaluation);
  const placeOf = ({ at }: SetField): string => `${at.path}\0${at.field}`;
  const reported = new Set(added.map(placeOf));
  for (const { at } of [...added, ...removed.filter((field) => !reported.has(placeOf(field)))]) {
    const reason = `With this change, a patch ${at.side === "head" ? "sets" : "no longer sets"} ${code(at.field)}. We could not see the whole spec that it applies to, so we cannot tell what that does to etcd. To have it checked, ${RENDER_IN_CI}.`;
    results.gaps.push({ at, reason, owner: NO_OWNER, boundTo: [at.path] });
  }
}

/** Drops the fields that left with a deleted file, and appear unchanged in a new file of the same name. */
function withoutMoves(
  added: SetField[],
  removed: SetField[],
  { comparison }: Evaluation,
): [SetField[], SetField[]] {
  // A key starts with the file that lists the patch. If that one stays, the patch may have gone to another cluster.
  const keyIfNotIn = (side: SideName, { at, key, content }: SetField): string | undefined =>
    [at.path, key.slice(0, key.indexOf("\0"))].some((path) => comparison[side].store.entries.has(path))
      ? undefined
      : `${fileNameOf(at.path)}\0${content}`;
  const deleted = groupBy(removed, (field) => keyIfNotIn("head", field));
  const moved = new Set(
    added.flatMap((field) => {
      const from = deleted.get(keyIfNotIn("base", field) ?? "")?.pop();
      return from ? [from, field] : [];
    }),
  );
  return [added.filter((field) => !moved.has(field)), removed.filter((field) => !moved.has(field))];
}

function onlyIn(own: readonly SetField[], other: readonly SetField[]): SetField[] {
  const keys = new Set(other.map(({ key }) => key));
  return own.filter(({ key }) => !keys.has(key));
}

function fieldsSetOn(side: SideName, evaluation: Evaluation, documents: SortedDocuments): SetField[] {
  const { base, head, kinds } = evaluation.comparison;
  // Adding or deleting a snippet that names no cluster cannot change one.
  const snippets = documents[side].partial.filter(
    ({ path, root }) =>
      base.store.entries.has(path) === head.store.entries.has(path) ||
      root.get("metadata", "name").label() !== undefined,
  );
  const ofSnippets = snippets.flatMap((document) =>
    relevantFields(document.definition, document.root, `${document.path}\0${document.objectKey}`, false),
  );
  const ofPatches = evaluation.units
    .flatMap((unit) => (evaluation.isConsumed(unit, side) ? [] : unjudgedPatchesOf(unit, side)))
    .flatMap((patch) => {
      const root = Cursor.root(patch.root, { side });
      const target = ["kind", "metadata.namespace", "metadata.name"].map((field) =>
        root.get(...field.split(".")).label(),
      );
      return kinds
        .patchedBy(patch)
        .flatMap((kind) => relevantFields(kind, root, [patch.user, ...target].join("\0"), true));
    });
  return [...ofSnippets, ...withOrder(ofPatches)];
}

/** A patch whose spec was out of sight before the change, and is evaluated with it now, is judged as part of that spec. */
function unjudgedPatchesOf(unit: EvaluatedUnit, side: SideName): readonly RenderedPatch[] {
  const { patches = [] } = unit[side];
  const { documents, patchFiles = [], patches: unapplied = [] } = unit.head;
  const isEvaluatedNow = side === "base" && documents.length > 0 && unapplied.length === 0;
  return isEvaluatedNow ? patches.filter(({ root }) => !patchFiles.includes(root.path)) : patches;
}

/** Of two patches to one field the later wins, so their order is part of what they set. */
function withOrder(fields: readonly SetField[]): SetField[] {
  const earlier = new Map<string, string>();
  return fields.map(({ key, ...field }) => {
    const slot = key.slice(0, key.lastIndexOf("\0"));
    const ordered = `${key}\0${earlier.get(slot) ?? ""}`;
    earlier.set(slot, key);
    return { key: ordered, ...field };
  });
}

function relevantFields(definition: DocumentKind, root: Cursor, owner: string, isPatch: boolean): SetField[] {
  return definition.relevantFields(root, isPatch).flatMap((field) => {
    const at = field.node ? field : deletionAbove(field);
    if (!at?.node) return [];
    const content = `${root.get("metadata", "name").label() ?? ""}\0${at.field}\0${digestOf(at.node)}`;
    return [{ at, content, key: `${owner}\0${at.field}\0${digestOf(at.node)}` }];
  });
}

/** In a patch, a null or a `$patch` directive takes away what lies below it. */
function deletionAbove({ parent }: Cursor): Cursor | undefined {
  if (!parent || parent.type === "null") return parent;
  return parent.get("$patch").node ? parent.get("$patch") : deletionAbove(parent);
}
