import type { Files } from "../../core/files.js";
import { hash } from "../../core/hash.js";
import type { Node } from "../../core/node.js";
import { foldersAbove } from "../../core/paths.js";
import { attempt, ReadError } from "../../core/read-error.js";
import type { Fault, RenderContext, Rendered, RenderedDocument, SpecTests } from "../../core/renderer.js";
import { movedTo } from "../../core/span.js";
import { code } from "../../core/text.js";
import { notAFile } from "../../syntax/limits.js";
import type { DocumentText } from "../../syntax/yaml/document-text.js";
import { parseFile, wholeFile } from "../../syntax/yaml/parse-file.js";
import { ParsedParts } from "../../syntax/yaml/parsed-parts.js";
import { FEWEST_SKIMMED_LINES } from "../../syntax/yaml/skim.js";
import type { VariableFile } from "../placeholders/possible-variables.js";
import { parseTemplate, type TemplateDocument } from "../placeholders/read-template.js";
import { mayHoldTags } from "../placeholders/scan.js";
import { readTemplateInputs, type Variant } from "../placeholders/template-inputs.js";

/** The documents of one file, once for each set of values that fills it. */
export async function renderSpecFile(
  path: string,
  context: RenderContext,
  variableFiles: readonly VariableFile[] = [],
): Promise<Rendered> {
  const { files, specs } = context;
  const text = (await files.read(path)) ?? linkAbove(path, files);
  if (text === undefined) return {};
  if (text instanceof ReadError) {
    const bytes = text.kind === "limit" ? await files.readBytes(path) : undefined;
    const isOfSpec = bytes !== undefined && specs.bytesDeclareSpec(bytes);
    return { faults: [{ path, error: text, source: hash(files.entry(path)?.id ?? ""), isOfSpec }] };
  }
  if (specs.isGenerated(path, text)) return {};
  if (!mayHoldTags(text)) {
    const parts = context.memoAcrossSides(`parts ${path}`, () => new ParsedParts());
    const whole = { ...wholeFile(path, text, parts), fewestSkimmedLines: FEWEST_SKIMMED_LINES };
    return readDocuments(whole, { specs, file: text });
  }

  const { variants, faults, ...rest } = await readTemplateInputs(path, text, variableFiles, context);
  const read = variants.map((variant) =>
    readDocuments(wholeFile(path, text), { specs, file: text, variant }),
  );
  return {
    ...rest,
    documents: read.flatMap((each) => each.documents),
    faults: [...read.flatMap((each) => each.faults), ...faults],
  };
}

/** A spec whose folder became a link or a submodule cannot be read, which is not the same as deleted. */
function linkAbove(path: string, files: Files): ReadError | undefined {
  for (const folder of foldersAbove(path)) {
    const entry = files.entry(folder);
    if (entry && entry.kind !== "file") return notAFile(entry, `its folder ${code(folder)}`);
  }
  return undefined;
}

interface Reading {
  readonly specs: SpecTests;
  /** The whole file's text. */
  readonly file: string;
  /** Undefined for a file that holds no template tag. */
  readonly variant?: Variant;
  /** For text that has no lines of its own, such as a quoted string: where all of it is said to be. */
  readonly holder?: Node;
}

interface Read {
  readonly documents: RenderedDocument[];
  readonly faults: Fault[];
}

function readDocuments(text: DocumentText, reading: Reading): Read {
  const { specs, variant, holder } = reading;
  const { path } = text;
  const faultOf = (error: ReadError, written: string): Fault => ({
    path,
    error: holder ? new ReadError(error.kind, holder.line, error.message) : error,
    source: sourceOf(written, variant),
    isOfSpec: specs.declaresSpec(reading.file),
  });
  const parsed = attempt((): TemplateDocument[] =>
    variant ? parseTemplate(text, variant.values) : parseFile(text),
  );
  if (parsed instanceof ReadError) return { documents: [], faults: [faultOf(parsed, text.lines.join("\n"))] };

  const read: Read = { documents: [], faults: [] };
  for (const { root, text: part, condition } of parsed) {
    const written = withoutCopy(part.lines.join("\n"), reading.file);
    if (!(root instanceof ReadError))
      read.documents.push(documentOf(root, condition, { path, firstLine: part.firstLine, written }, reading));
    // A neighbour that is beyond the template reader cannot hide a spec.
    else if (root.kind !== "template" || specs.mayHoldSpec(written)) read.faults.push(faultOf(root, written));
  }
  return read;
}

/** Most documents are their whole file, and a slice of that takes no memory of its own. */
function withoutCopy(text: string, file: string): string {
  const start = file.slice(0, text.length);
  return start === text ? start : text;
}

/** A document's text. It is kept for the whole run, and one string takes far less memory than its lines. */
interface WrittenDocument extends Pick<DocumentText, "path" | "firstLine"> {
  readonly written: string;
}

function documentOf(
  root: Node,
  condition: RenderedDocument["condition"],
  part: WrittenDocument,
  reading: Reading,
): RenderedDocument {
  const { variant, holder } = reading;
  // A list may hold thousands of texts, which must not each split it again.
  let lines: readonly string[] | undefined;
  return {
    root: holder ? movedTo(root, holder) : root,
    path: part.path,
    variant: variant?.name,
    condition,
    isLiteral: !variant,
    source: () => sourceOf(part.written, variant),
    text: () => part.written,
    parseEmbedded: (node) =>
      readEmbedded(node, { ...part, lines: (lines ??= part.written.split("\n")) }, reading),
  };
}

function readEmbedded(node: Node, part: DocumentText, reading: Reading): Partial<Read> {
  if (node.kind === "mapping" || node.kind === "sequence") return {};
  const header = node.line - part.firstLine;
  if (node.path === part.path && part.lines[header]?.[node.column - 1] === "|") {
    // The lines as written are an indented document, so every position comes out true.
    const lines = part.lines.slice(header + 1, node.endLine - part.firstLine + 1);
    return readDocuments({ path: part.path, firstLine: node.line + 1, lines }, reading);
  }
  return node.kind === "conditional"
    ? {}
    : readDocuments(wholeFile(part.path, node.text), { ...reading, holder: node });
}

function sourceOf(written: string, variant: Variant | undefined): string {
  const text = written.trim();
  return variant && mayHoldTags(text) ? `${text}\0${variant.source}` : text;
}
