import type { Signature } from "../../../core/document.js";
import type { Question } from "../../../core/renderer.js";
import { distributionIn } from "../releases/release.js";

const DATASTORE_KEYS =
  "cluster-(?:init|reset|reset-restore-path)|datastore-endpoint|disable-etcd|etcd-(?:arg|image|disable-snapshots|expose-metrics|snapshot-[\\w-]{1,40}|s3[\\w-]{0,40})";
/** No other program has these, so they identify a server's configuration in any folder. */
const TELLING_KEYS = "tls-san|write-kubeconfig-mode|cluster-init";

const named = (keys: string): RegExp => new RegExp(`^(?:${keys})\\+?$`);
const atTopLevel = (keys: string): RegExp => new RegExp(`^["']?(?:${keys})\\+?["']?[ \\t]*:`, "m");

const KEY = { datastore: named(DATASTORE_KEYS), telling: named(TELLING_KEYS) };
const LINE = {
  datastore: atTopLevel(DATASTORE_KEYS),
  telling: atTopLevel(TELLING_KEYS),
  object: atTopLevel("apiVersion|kind"),
};
const ANYWHERE = new RegExp(`(?:${DATASTORE_KEYS})\\+?["']? ?:`);

/** A script that writes a configuration has its keys at the start of a line too. */
const SCRIPT = /^#!|^[^\s#][^\n]{0,200}<<-? ?["']?[A-Z]{2,20}\b/m;

const DROP_IN = /^(.*\.ya?ml)\.d\/[^/]+\.ya?ml(\.(j2|tpl|tftpl|tmpl|template|gotmpl))?$/i;

/** What one file shows of being part of a server's configuration. */
export interface Signs {
  readonly hasDatastoreKey: boolean;
  readonly hasTellingKey: boolean;
}

/** The name `config.yaml` proves nothing, so the keys decide. */
export function isConfiguration(path: string, signs: readonly Signs[]): boolean {
  return (
    signs.some(({ hasDatastoreKey }) => hasDatastoreKey) &&
    (distributionIn(path) !== undefined || signs.some(({ hasTellingKey }) => hasTellingKey))
  );
}

/** Knows a configuration that is whole in one file, or that a template or a script writes. */
export const signature: Signature = {
  mayBeIn: (text) => ANYWHERE.test(text),
  isDeclaredIn: (text) => isConfiguration("", [signsIn(text) ?? []].flat()),
  matches(root) {
    if (root.node?.kind !== "mapping" || root.get("kind").entry || root.get("apiVersion").entry) return false;
    const { entries } = root.node;
    const has = (pattern: RegExp): boolean => entries.some(({ key }) => pattern.test(key));
    return has(KEY.datastore) && (has(KEY.telling) || distributionIn(root.path) !== undefined);
  },
};

export const signsQuestion: Question<Signs & { readonly needsMerge: boolean }> = {
  name: "k3s or RKE2 configuration",
  answer(text) {
    const signs = signsIn(text);
    return signs && { ...signs, needsMerge: /^sops:|^["']?[\w-]{1,60}\+["']?:/m.test(text) };
  },
};

function signsIn(text: string): Signs | undefined {
  // Most files are objects, and say so in their first line.
  if (LINE.object.test(text)) return undefined;
  const [hasDatastoreKey, hasTellingKey] = [LINE.datastore.test(text), LINE.telling.test(text)];
  if ((!hasDatastoreKey && !hasTellingKey) || SCRIPT.test(text)) return undefined;
  return { hasDatastoreKey, hasTellingKey };
}

/** The main file of the configuration that a path may be part of. It need not exist. */
export function mainFileOf(path: string): string {
  return (path.includes(".d/") ? DROP_IN.exec(path)?.[1] : undefined) ?? path;
}

export function isDropIn(path: string): boolean {
  return mainFileOf(path) !== path;
}
