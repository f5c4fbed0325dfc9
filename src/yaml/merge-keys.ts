import type { Entry, Mapping, Node } from "../core/node.js";
import { ReadError } from "./read-error.js";

/** The maps that the value of a `<<` key names. */
export function mergeSources(value: Node, line: number): Mapping[] {
  return (value.kind === "sequence" ? value.items : [value]).map((source) => {
    if (source.kind !== "mapping")
      throw new ReadError("syntax", line, "a merge key needs a map, or a list of maps");
    return source;
  });
}

/** A map's own keys win over merged ones, and an earlier source over a later. */
export function withInherited(own: Entry[], sources: readonly Mapping[]): Entry[] {
  if (sources.length === 0) return own;
  const taken = new Set(own.map(({ key }) => key));
  const inherited = sources.flatMap(({ entries }) =>
    entries.toReversed().filter(({ key }) => !taken.has(key) && taken.add(key)),
  );
  return [
    ...inherited.sort((first, second) => first.line - second.line || first.column - second.column),
    ...own,
  ];
}
