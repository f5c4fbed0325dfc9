export type MarkerKind = "findings" | "reply" | "shown";

const VERSION = "v1";

/** Puts a hidden line first in a text. The payload must be the App's own words, on one line. */
export function marked(kind: MarkerKind, payload: string, text: string): string {
  return `<!-- etcd-validate:${kind} ${VERSION} ${payload} -->\n\n${text}`;
}

/** Reads a marker from the very start only, where no quoted text can put one. */
export function readMarker(
  kind: MarkerKind,
  body: string | null | undefined,
): { readonly payload: string; readonly text: string } | undefined {
  const match = /^<!-- etcd-validate:(\w+) (v\d+) (.*?) -->(?:\r?\n|$)/.exec(body ?? "");
  if (match?.[1] !== kind || match[2] !== VERSION) return undefined;
  return { payload: match[3] ?? "", text: match.input.slice(match[0].length).trim() };
}

/** Undefined for what is not JSON, since anyone with write access can edit a comment. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
