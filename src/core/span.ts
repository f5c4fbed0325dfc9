import type { Span } from "./node.js";

/** The start of a line, for what has no text of its own. */
export function lineSpan(path: string, line: number): Span {
  return { path, line, column: 1, endLine: line, endColumn: 1 };
}

/** A node's position without the rest of it. */
export function spanOf({ path, line, column, endLine, endColumn }: Span): Span {
  return { path, line, column, endLine, endColumn };
}
