import { Cursor } from "../core/cursor.js";
import type { DocumentKind } from "../core/document.js";
import { type Field, mapField } from "../core/field.js";
import type { Format } from "../core/format.js";
import { formats } from "../formats/formats.js";

export interface Recognised {
  readonly format: Format;
  readonly definition: DocumentKind;
  readonly version: Field<string>;
}

const kinds = formats.flatMap((format) => format.kinds.map((definition) => ({ format, definition })));

/** Which format reads an object. Other products use the same kind names, so the group must match too. */
export function recognise(root: Cursor): Recognised | undefined {
  const kind = root.get("kind").label();
  const apiVersion = root.get("apiVersion");
  const group = groupOf(apiVersion);
  const isHidden = apiVersion.type === "unknown" && !/^[\w.-]+$/.test(group ?? "");
  const isTelling = ({ distinctive, ownKey }: DocumentKind): boolean =>
    distinctive === true || (ownKey !== undefined && root.get("spec", ownKey).entry !== undefined);
  const found = kinds.find(
    ({ definition }) =>
      definition.kind === kind &&
      (definition.groups.includes(group ?? "") || (isHidden && isTelling(definition))),
  );
  return (
    found && {
      ...found,
      version: mapField(apiVersion.text(), (text) => text.slice((group?.length ?? 0) + 1)),
    }
  );
}

export function groupOf(apiVersion: Cursor): string | undefined {
  const { node } = apiVersion;
  const written =
    node?.kind === "conditional" && node.branches[0] ? Cursor.root(node.branches[0].node) : apiVersion;
  return written.label()?.split("/")[0];
}

/** The kinds that a patch's target may select. */
export function kindsSelectedBy(target: Cursor): DocumentKind[] {
  const [kind, group] = [target.get("kind").label(), target.get("group").label()];
  const isSelected = ({ kind: own, groups }: DocumentKind): boolean =>
    (kind ?? own) === own && (group === undefined || groups.includes(group));
  return target.node ? kinds.map(({ definition }) => definition).filter(isSelected) : [];
}

/** The texts in which an object carries a spec, as the `kubeadm-config` ConfigMap does. */
export function carriedBy(root: Cursor): Cursor[] {
  return kinds.flatMap(({ definition: { carrier } }) =>
    carrier &&
    root.get("kind").label() === carrier.kind &&
    root.get("metadata", "name").label() === carrier.name
      ? [root.get(...carrier.keys)]
      : [],
  );
}

/** The objects of a `kind: List`, or of a bare list such as `kops get -o json` prints. */
export function listedIn(root: Cursor): Cursor | undefined {
  if (root.type === "sequence") return root;
  return root.get("kind").label()?.endsWith("List") ? root.get("items") : undefined;
}
