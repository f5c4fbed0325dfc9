import type { Node } from "../../core/node.js";
import { Budget, type DocumentText, splitDocuments } from "../document-text.js";
import { parseDocument } from "../parse-document.js";
import type { ParsedDocument } from "../parse-file.js";
import { attempt, ReadError } from "../read-error.js";
import { mask, type MaskedLine } from "./mask.js";
import { mayHoldTags, scanLines } from "./scan.js";
import { spliceTargets } from "./splices.js";
import type { Region } from "./tag.js";
import { Tokens } from "./tokens.js";
import { lineSpan, unmask } from "./unmask.js";
import type { Values } from "./values.js";

/** The documents of a template, each at its true lines; undefined if the text is no template. */
export function readTemplate(text: DocumentText, values: Values): ParsedDocument[] | undefined {
  if (!text.lines.some(mayHoldTags)) return undefined;
  const scanned = scanLines(text);
  if (!scanned.some(({ parts }) => parts.some((part) => typeof part !== "string" && part.live)))
    return undefined;

  const masked = mask(text, scanned);
  const tokens = new Tokens(masked, values);
  const lineAt = (line: number): MaskedLine | undefined => masked.lines[line - text.firstLine];
  const budget = new Budget();
  return splitDocuments({ ...text, lines: masked.lines.map((line) => line.text) }).map((document) => {
    const start = document.firstLine - text.firstLine;
    const lines = masked.lines.slice(start, start + document.lines.length);
    const written = { ...document, lines: text.lines.slice(start, start + lines.length) };
    const parsed = attempt(() => parseDocument(document, budget));
    if (parsed instanceof ReadError) {
      if (parsed.kind === "limit") throw parsed;
      // A tag may be what the parser trips on, and then the fault is this reader's and not the file's.
      const isOurs = lines.some((line) => line.reshaped) || Boolean(lineAt(parsed.line)?.masks.length);
      return {
        text: written,
        root: isOurs ? new ReadError("template", parsed.line, parsed.message) : parsed,
      };
    }
    const splices = spliceTargets(
      parsed,
      lines.flatMap((line) => line.splice ?? []),
    );
    const line = kindLineOf(parsed);
    const region: Region | undefined = lineAt(line)?.region;
    const root = unmask(parsed, region, { lineAt, tokens, values, splices });
    if (!region) return { text: written, root };
    const condition = {
      kind: "placeholder",
      text: region.tag.text,
      token: tokens.ofRegion(region),
      ...lineSpan(text.path, line),
    } as const;
    return { text: written, root, condition };
  });
}

/** What surrounds a document's `kind` surrounds the document, and leaves nothing inside it open. */
function kindLineOf(root: Node): number {
  return (
    (root.kind === "mapping" ? root.entries.find(({ key }) => key === "kind") : undefined)?.line ?? root.line
  );
}
