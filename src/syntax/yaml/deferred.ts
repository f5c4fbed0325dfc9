// A tree takes about twelve times the memory of its text, and rules read little of a very large spec. So a large
// collection is only checked at first, by skimming it or by parsing and dropping it, until something looks inside it.
import type { Mapping, Sequence, Span } from "../../core/node.js";
import { spanOf } from "../../core/span.js";

export type Collection = Mapping | Sequence;

/** The number of values from which a collection is worth parsing twice. */
export const FEWEST_DEFERRED_VALUES = 5000;

/** The same node, but its children are parsed when they are first asked for. */
export function withDeferredChildren<Kind extends Collection>(
  node: Span & Pick<Kind, "kind" | "flow">,
  parseAgain: () => Kind,
): Kind {
  let parsed: Kind | undefined;
  const key = node.kind === "mapping" ? "entries" : "items";
  return Object.defineProperty({ kind: node.kind, flow: node.flow, ...spanOf(node) }, key, {
    enumerable: true,
    get: () => (parsed ??= parseAgain())[key as keyof Kind],
  }) as Kind;
}
