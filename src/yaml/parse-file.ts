import type { Node, Placeholder } from "../core/node.js";
import { Budget, type DocumentText, splitDocuments } from "./document-text.js";
import { parseDocument } from "./parse-document.js";
import { attempt, ReadError } from "./read-error.js";
import { readTemplate } from "./template/read-template.js";
import { mayHoldTags } from "./template/scan.js";
import { NO_VALUES, type Values } from "./template/values.js";

export interface ParsedDocument {
  /** The lines as written. */
  readonly text: DocumentText;
  readonly root: Node | ReadError;
  /** The condition or loop around the whole document. */
  readonly condition?: Placeholder;
}

const NOT_PLAIN = /[^\n -~]|<<<<<<< |>>>>>>> |^(?:---|\.\.\.)\S/m;

export function wholeFile(path: string, text: string): DocumentText {
  return {
    path,
    firstLine: 1,
    lines: text.split("\n"),
    isPlain: !NOT_PLAIN.test(text) && !mayHoldTags(text),
  };
}

/**
 * The documents of a YAML or JSON text, or of a template of one. Throws a ReadError for a fault of the whole
 * text; a fault of one document takes the place of its root.
 */
export function parseFile(text: DocumentText, values: Values = NO_VALUES): ParsedDocument[] {
  refuseNonYaml(text);
  return (text.isPlain ? undefined : readTemplate(text, values)) ?? parseLiteral(text);
}

/** The same, for a file that no template engine reads, so that braces and dollar signs are just text. */
export function parseLiteral(text: DocumentText): ParsedDocument[] {
  const budget = new Budget();
  return splitDocuments(text).map((document) => {
    const root = attempt(() => parseDocument(document, budget));
    if (root instanceof ReadError && root.kind === "limit") throw root;
    return { text: document, root };
  });
}

function refuseNonYaml({ lines, firstLine, isPlain }: DocumentText): void {
  if (lines[0]?.startsWith("version https://git-lfs.github.com/spec/")) {
    throw new ReadError(
      "not-text",
      firstLine,
      "it is a Git LFS pointer, and the content is stored elsewhere",
    );
  }
  if (isPlain) return;
  lines.forEach((line, row) => {
    if (line.startsWith("<<<<<<< ") || line.startsWith(">>>>>>> ")) {
      throw new ReadError("syntax", firstLine + row, "it holds the markers of an unresolved merge conflict");
    }
    if (line.includes("\0")) throw new ReadError("not-text", firstLine + row, "it holds binary data");
  });
}
