import type { DocumentKind } from "../../core/document.js";
import type { SpecTests } from "../../core/renderer.js";
import { decode } from "../../core/decode.js";
import { indentOf } from "../../syntax/yaml/document-text.js";
import { isOfKind, type KnownKinds, matchesKind } from "./known-kinds.js";

const TYPE_LINE = /(apiVersion|kind)(?<![\w-]\1)["']?[ \t]*:[ \t]*["']?([\w.-]+|\{\{|\$)/g;

/** Tells specs from other files by their text, so that most files are never parsed. */
export function specTestsFor({
  definitions,
}: KnownKinds): Omit<SpecTests, "isWatched" | "isInScope" | "isIgnored"> {
  const signatures = definitions.flatMap(({ signature }) => signature ?? []);
  const namesKind = (text: string): boolean =>
    definitions.some(
      ({ kind, groups, distinctive, ownKey }) =>
        text.includes(kind) &&
        (distinctive || [...groups, ownKey].some((word) => word && text.includes(word))),
    );
  const mayHoldSpec = (text: string): boolean =>
    namesKind(text) || signatures.some((each) => each.mayBeIn(text));
  // A reference to one of our kinds, or a sample inside another document, is not enough to block a merge.
  const declaresSpec = (text: string): boolean =>
    startsWithTypeOf(definitions, text) ||
    (namesKind(text) && text.split(/^---(?!\S)/m).some((document) => declaresOneOf(definitions, document))) ||
    signatures.some((each) => each.mayBeIn(text) && each.isDeclaredIn(text));
  return {
    mayHoldSpec,
    declaresSpec,
    mayBeSpecKind: (kind) => definitions.some((definition) => matchesKind(definition, kind)),
    isGenerated: (path, text) => definitions.some((kind) => kind.isGenerated?.(path, text)),
    bytesDeclareSpec(bytes) {
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      const encoding = buffer.subarray(0, 4).includes(0) ? "utf16le" : "utf8";
      const holds = (word: string): boolean => buffer.includes(Buffer.from(word, encoding).subarray(0, -1));
      return (
        definitions.some(({ kind, groups }) => holds(kind) && groups.some(holds)) &&
        declaresSpec(decode(bytes))
      );
    },
  };
}

/** Most specs start with their type, which spares a search of the rest. */
function startsWithTypeOf(definitions: readonly DocumentKind[], text: string): boolean {
  const match = /^apiVersion: (\w[\w.-]*)\/\w+\nkind: (\w+)\n/.exec(text);
  if (!match) return false;
  const { 1: group = "", 2: kind = "" } = match;
  return definitions.some((definition) => isOfKind(definition, kind) && definition.groups.includes(group));
}

/** The values of `kind` and `apiVersion` in a document, with `?` for a placeholder. */
interface Types {
  readonly kind: Set<string>;
  readonly apiVersion: Set<string>;
}

function declaresOneOf(definitions: readonly DocumentKind[], document: string): boolean {
  const { top, anywhere } = typesIn(document);
  const holds = ({ kind, apiVersion }: Types, definition: DocumentKind): boolean =>
    [...kind].some((each) => isOfKind(definition, each)) &&
    (definition.groups.some((group) => apiVersion.has(group)) ||
      (definition.distinctive === true && apiVersion.has("?")));
  const carries = ({ carrier }: DocumentKind): boolean =>
    top.kind.has("List") ||
    (carrier !== undefined && top.kind.has(carrier.kind) && document.includes(carrier.name));
  return definitions.some((kind) => holds(top, kind) || (carries(kind) && holds(anywhere, kind)));
}

function typesIn(document: string): Record<"top" | "anywhere", Types> {
  const [top, anywhere]: [Types, Types] = [
    { kind: new Set(), apiVersion: new Set() },
    { kind: new Set(), apiVersion: new Set() },
  ];
  const firstKey = /^[ \t]*(?=["']?\w[\w./-]{0,200}["']?[ \t]*:)/m.exec(document)?.[0].length;
  const isOneFlow = /^\s*\{[ \t]*["'\w]/.test(document.slice(0, 1000));
  for (const { 1: written, 2: value = "", index: keyAt } of document.matchAll(TYPE_LINE)) {
    const index = keyAt - Number(/["']/.test(document.charAt(keyAt - 1)));
    const [key, type] = [
      written === "kind" ? "kind" : "apiVersion",
      /^\w/.test(value) ? value : "?",
    ] as const;
    anywhere[key].add(type);
    const start = index - (firstKey ?? 0);
    const startsLine = start === 0 || document[start - 1] === "\n";
    if (
      isOneFlow ||
      (startsLine && indentOf(document.slice(start, index).replaceAll("\t", " ")) === firstKey)
    )
      top[key].add(type);
  }
  return { top, anywhere };
}
