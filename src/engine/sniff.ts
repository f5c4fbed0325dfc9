import type { DocumentKind } from "../core/document.js";
import { formats } from "../formats/formats.js";
import { decode } from "../yaml/decode.js";
import { indentOf } from "../yaml/document-text.js";

const kinds = formats.flatMap((format) => format.kinds);

const TYPE_LINE = /(?<![\w-])["']?(apiVersion|kind)["']?[ \t]*:[ \t]*["']?([\w.-]+|\{\{|\$)/g;

/** A cheap test that no spec fails, so that most files are never parsed. */
export function mayBeSpec(text: string): boolean {
  return kinds.some(
    ({ kind, groups, distinctive, ownKey }) =>
      text.includes(kind) && (distinctive || [...groups, ownKey].some((word) => word && text.includes(word))),
  );
}

/** Flux applies patches of its own, written inline in its `Kustomization` objects. */
export function mayHoldFluxPatches(text: string): boolean {
  return text.includes("kustomize.toolkit.fluxcd.io/") && text.includes("patches:");
}

/** Whether a text reads like a list of JSON Patch operations on a spec. */
export function mayBeOperations(text: string): boolean {
  return /\bop["']?: /.test(text) && /\bpath["']?: +["']?\/spec\b/.test(text);
}

export function isGenerated(path: string, text: string): boolean {
  return kinds.some((kind) => kind.isGenerated?.(path, text));
}

/** The same question as `plainlyIsSpec`, for a file too large to decode without cause. */
export function oversizedIsSpec(bytes: Uint8Array): boolean {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = buffer.subarray(0, 4).includes(0) ? "utf16le" : "utf8";
  const holds = (word: string): boolean => buffer.includes(Buffer.from(word, encoding).subarray(0, -1));
  return kinds.some(({ kind, groups }) => holds(kind) && groups.some(holds)) && plainlyIsSpec(decode(bytes));
}

/**
 * For a text that cannot be parsed: whether a document of it says, at its top level, that it is a spec.
 * A reference to such a kind, or a sample inside another document, is not enough to block a merge.
 */
export function plainlyIsSpec(text: string): boolean {
  return mayBeSpec(text) && text.split(/^---(?!\S)/m).some(declaresSpec);
}

function declaresSpec(document: string): boolean {
  const [top, anywhere] = [new Set<string>(), new Set<string>()];
  const firstKey = /^[ \t]*(?=["']?\w[\w./-]{0,200}["']?[ \t]*:)/m.exec(document)?.[0].length;
  const isOneFlow = /^\s*\{[ \t]*["'\w]/.test(document.slice(0, 1000));
  for (const { 1: key, 2: value, index } of document.matchAll(TYPE_LINE)) {
    const pair = `${key ?? ""}=${/^\w/.test(value ?? "") ? (value ?? "") : "?"}`;
    anywhere.add(pair);
    const start = index - (firstKey ?? 0);
    const startsLine = start === 0 || document[start - 1] === "\n";
    if (
      isOneFlow ||
      (startsLine && indentOf(document.slice(start, index).replaceAll("\t", " ")) === firstKey)
    )
      top.add(pair);
  }
  const holds = (pairs: Set<string>, { kind, groups, distinctive }: DocumentKind): boolean =>
    pairs.has(`kind=${kind}`) &&
    (groups.some((group) => pairs.has(`apiVersion=${group}`)) ||
      (distinctive === true && pairs.has("apiVersion=?")));
  const carries = ({ carrier }: DocumentKind): boolean =>
    top.has("kind=List") ||
    (carrier !== undefined && top.has(`kind=${carrier.kind}`) && document.includes(carrier.name));
  return kinds.some((kind) => holds(top, kind) || (carries(kind) && holds(anywhere, kind)));
}
