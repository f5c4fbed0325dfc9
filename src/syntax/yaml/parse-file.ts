import type { Node } from "../../core/node.js";
import { Budget, type DocumentText, splitDocuments } from "./document-text.js";
import { splitJsonStream } from "./json-stream.js";
import { refuseLeadingTabs } from "./leading-tabs.js";
import { parseDocument } from "./parse-document.js";
import type { ParsedParts } from "./parsed-parts.js";
import { attempt, ReadError } from "../../core/read-error.js";

export interface ParsedDocument {
  /** The lines as written. */
  readonly text: DocumentText;
  readonly root: Node | ReadError;
}

/** Several plain searches take a fraction of the time of one pattern for all of them. */
export function isPlainText(text: string): boolean {
  if (/[^\n -~]/.test(text) || text.includes("<<<<<<< ") || text.includes(">>>>>>> ")) return false;
  return !(text.includes("---") || text.includes("...")) || !/^(?:---|\.\.\.)\S/m.test(text);
}

export function wholeFile(path: string, text: string, parts?: ParsedParts): DocumentText {
  return {
    path,
    firstLine: 1,
    lines: text.split("\n"),
    isPlain: isPlainText(text),
    parts,
  };
}

/**
 * The documents of a YAML or JSON text, in which braces and dollar signs are just text. Throws a ReadError for
 * a fault of the whole text; a fault of one document takes the place of its root.
 */
export function parseLiteral(text: DocumentText): ParsedDocument[] {
  const budget = new Budget();
  const documents = splitDocuments(text)
    .flatMap(splitJsonStream)
    .map((document) => {
      const root = attempt(() => {
        const parsed = parseDocument(document, budget);
        refuseLeadingTabs(document);
        return parsed;
      });
      if (root instanceof ReadError && root.kind === "limit") throw root;
      return { text: document, root };
    });
  text.parts?.endVersion();
  return documents;
}

/** As `parseLiteral`, but it first refuses what `refuseNonYaml` does. */
export function parseFile(text: DocumentText): ParsedDocument[] {
  refuseNonYaml(text);
  return parseLiteral(text);
}

/** The documents of a file that can be read. The others are left out. */
export function readableRoots(path: string, text: string): Node[] {
  const documents = attempt(() => parseLiteral(wholeFile(path, text)));
  return documents instanceof ReadError
    ? []
    : documents.flatMap(({ root }) => (root instanceof ReadError ? [] : [root]));
}

/** Throws a ReadError for a Git LFS pointer, for binary data, and for the markers of a merge conflict. */
export function refuseNonYaml({ lines, firstLine, isPlain }: DocumentText): void {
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
