import { hash } from "../../core/hash.js";
import type { FindingGroup } from "../../report/groups.js";
import { marked, readMarker } from "./marker.js";

/** How a comment or a review's body records a group of findings that it shows. It names no line or commit. */
export interface Entry {
  /** Changes when the group gains or loses a finding. */
  readonly digest: string;
  /** The starts of some of its fingerprints. Sharing one makes it the same group. */
  readonly keys: readonly string[];
}

const KEY_LENGTH = 12;
const MOST_KEYS = 16;

export function keyOf({ fingerprint }: { readonly fingerprint: string }): string {
  return fingerprint.slice(0, KEY_LENGTH);
}

export function entryOf(group: FindingGroup): Entry {
  const keys = [...new Set(group.map(keyOf))].sort();
  return { digest: hash([group[0].severity, ...keys].join()).slice(0, 8), keys: keys.slice(0, MOST_KEYS) };
}

export function withEntries(groups: readonly FindingGroup[], text: string): string {
  const entries = groups.map(entryOf).map(({ digest, keys }) => `${digest}:${keys.join(",")}`);
  return marked("findings", entries.join(" ") || "none", text);
}

/** Undefined for a text without the marker. */
export function readEntries(body: string | null | undefined): Entry[] | undefined {
  const payload = readMarker("findings", body)?.payload;
  if (payload === undefined) return undefined;
  return [...payload.matchAll(/(\w+):([\w,]+)/g)].map(([, digest = "", keys = ""]) => ({
    digest,
    keys: keys.split(","),
  }));
}
