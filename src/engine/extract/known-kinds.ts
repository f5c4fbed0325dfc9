import { Cursor } from "../../core/cursor.js";
import type { DocumentKind } from "../../core/document.js";
import { absent, type Field, mapField } from "../../core/field.js";
import type { Format } from "../../core/format.js";
import type { RenderedPatch } from "../../core/renderer.js";

export interface Recognised {
  readonly format: Format;
  readonly definition: DocumentKind;
  readonly kind: string;
  readonly version: Field<string>;
}

/** The kinds of document that some formats read. */
export class KnownKinds {
  readonly definitions: readonly DocumentKind[];
  private readonly kinds: readonly { format: Format; definition: DocumentKind }[];

  constructor(readonly formats: readonly Format[]) {
    const all = formats.flatMap((format) => format.kinds.map((definition) => ({ format, definition })));
    // A kind that is listed by name goes before one that stands for all others.
    this.kinds = all.toSorted(
      (one, other) => Number("acceptsOther" in one.definition) - Number("acceptsOther" in other.definition),
    );
    this.definitions = this.kinds.map(({ definition }) => definition);
  }

  /** Which format reads an object. Other products use the same kind names, so the group must match too. */
  recognise(root: Cursor, givenKind?: string): Recognised | undefined {
    const named = this.kinds.find(({ definition }) =>
      givenKind === undefined ? definition.signature?.matches(root) : definition.kind === givenKind,
    );
    if (named || givenKind !== undefined)
      return named && { ...named, kind: named.definition.kind, version: absent(root) };
    const kind = root.get("kind").label() ?? "";
    const apiVersion = root.get("apiVersion");
    const group = groupOf(apiVersion);
    const isHidden = apiVersion.type === "unknown" && !/^[\w.-]+$/.test(group ?? "");
    const isRecognisableByContent = ({ distinctive, ownKey }: DocumentKind): boolean =>
      distinctive === true || (ownKey !== undefined && root.get("spec", ownKey).entry !== undefined);
    const found = this.kinds.find(
      ({ definition }) =>
        !definition.signature &&
        isOfKind(definition, kind) &&
        (definition.groups.includes(group ?? "") || (isHidden && isRecognisableByContent(definition))),
    );
    return (
      found && {
        format: found.format,
        definition: found.definition,
        kind,
        version: mapField(apiVersion.text(), (text) => text.slice((group?.length ?? 0) + 1)),
      }
    );
  }

  /** The kinds that a patch may apply to. If it has a target, the kind that it states itself may be a placeholder. */
  patchedBy({ root: node, target }: RenderedPatch): DocumentKind[] {
    const root = Cursor.root(node);
    const own = this.recognise(root);
    if (own || !target) return own ? [own.definition] : [];
    const { kind, group } = target;
    if (kind === undefined && root.get("apiVersion").entry && root.get("kind").entry) return [];
    return this.definitions.filter(
      (definition) =>
        definition.groups.some((own) => (group ?? own) === own) &&
        (kind === undefined || matchesKind(definition, kind)),
    );
  }

  /** The texts in which an object carries a spec, as a ConfigMap may. */
  carriedBy(root: Cursor): Cursor[] {
    return this.definitions.flatMap(({ carrier }) =>
      carrier &&
      root.get("kind").label() === carrier.kind &&
      root.get("metadata", "name").label() === carrier.name
        ? [root.get(...carrier.keys)]
        : [],
    );
  }
}

export function isOfKind(definition: DocumentKind, kind: string): boolean {
  return definition.acceptsOther
    ? kind.endsWith(definition.kind) && definition.acceptsOther(kind)
    : definition.kind === kind;
}

/** A target's kind may be a regular expression. It is not run, so then any kind may match. */
export function matchesKind(definition: DocumentKind, pattern: string): boolean {
  return /\W/.test(pattern) || isOfKind(definition, pattern);
}

export function groupOf(apiVersion: Cursor): string | undefined {
  const { node } = apiVersion;
  const written =
    node?.kind === "conditional" && node.branches[0] ? Cursor.root(node.branches[0].node) : apiVersion;
  return written.label()?.split("/")[0];
}
