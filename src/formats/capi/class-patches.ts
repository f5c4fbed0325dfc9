import type { Cursor } from "../../core/cursor.js";
import type { Node } from "../../core/node.js";
import { TEMPLATE } from "./read-control-plane.js";

const SPEC = "/spec/template/spec";
const ETCD = `${SPEC}/kubeadmConfigSpec/clusterConfiguration/etcd`;

/** What a ClusterClass's patches may do to its control plane template. They are never evaluated. */
export interface PatchReach {
  readonly mode: boolean;
  readonly version: boolean;
  readonly flags: boolean;
  readonly rollout: boolean;
  /** The parts of patches that bear on etcd. */
  readonly parts: readonly Cursor[];
  /** The words of those parts, among which are the variables that they read. */
  readonly words: ReadonlySet<string>;
}

interface Operation {
  /** The JSON pointer; empty where it may be anything. */
  readonly path: string;
  readonly parts: readonly Cursor[];
}

export function patchReachOf(clusterClass: Cursor): PatchReach {
  const operations = each(clusterClass.get("spec", "patches"), operationsOf);
  const reaching = (target: string): Operation[] =>
    operations.filter(({ path }) => `${target}/`.startsWith(`${path}/`) || path.startsWith(`${target}/`));
  const reaches = (target: string): boolean => reaching(target).length > 0;
  const parts = reaching(ETCD).flatMap((operation) => operation.parts);
  return {
    mode: reaches(`${ETCD}/external`),
    version: reaches(`${ETCD}/local/imageTag`),
    flags: reaches(`${ETCD}/local/extraArgs`),
    rollout: reaches(`${SPEC}/rollout/strategy`) || reaches(`${SPEC}/rolloutStrategy`),
    parts,
    words: new Set(
      parts.flatMap(({ node }) => (node ? textsIn(node).flatMap((text) => text.split(/[^\w-]+/)) : [])),
    ),
  };
}

/** A list that a template leaves open may hold any operation. */
function each(list: Cursor, operationsIn: (item: Cursor) => Operation[]): Operation[] {
  const { items, count } = list.items();
  const isOpen = count.state === "unknown" && count.cause === "template";
  return [...items.flatMap(operationsIn), ...(isOpen ? [{ path: "", parts: [] }] : [])];
}

function operationsOf(patch: Cursor): Operation[] {
  const extension = patch.get("external");
  if (extension.present().state !== "absent") return [{ path: "", parts: [extension] }];
  return each(patch.get("definitions"), (definition) => {
    const kind = definition.get("selector", "kind").string();
    if (kind.state === "known" && kind.value !== TEMPLATE) return [];
    return each(definition.get("jsonPatches"), (operation) => {
      const path = operation.get("path").string();
      return [{ path: path.state === "known" ? path.value : "", parts: [operation, patch.get("enabledIf")] }];
    });
  });
}

/** Every key and scalar below a node, placeholders as written. */
export function textsIn(node: Node): string[] {
  if (node.kind === "mapping") return node.entries.flatMap(({ key, value }) => [key, ...textsIn(value)]);
  return node.kind === "sequence" ? node.items.flatMap(textsIn) : [node.text];
}
