import { firstIndexWhere, groupBy } from "../../core/collections.js";
import { digestOf, unknownTextsIn } from "../../core/digest.js";
import { hash } from "../../core/hash.js";
import type { Entry, Mapping, Node, Placeholder, Scalar, Sequence, Span } from "../../core/node.js";
import { lineSpan, spanOf } from "../../core/span.js";
import { resolvePlain } from "../../core/plain-scalar.js";
import { MASK, type MaskedLine, type Splice } from "./mask.js";
import { isCertainWithin, type Region, type Tag } from "./tag.js";
import type { Tokens } from "./tokens.js";
import { fill, type Values } from "./values.js";

export interface TemplateContext {
  lineAt(line: number): MaskedLine | undefined;
  readonly tokens: Tokens;
  readonly values: Values;
  readonly splices: ReadonlyMap<Node, readonly Splice[]>;
}

interface Guarded {
  readonly entry: Entry;
  readonly guard: Region | undefined;
}

/** Something that may add to a collection. */
type Opening = Pick<Placeholder, "line" | "text" | "token" | "tokenUnder">;

/** Puts back into a masked document's tree what the template leaves open, and fills in what values tell. */
export function unmask(node: Node, region: Region | undefined, context: TemplateContext): Node {
  if (node.kind === "mapping") return unmaskMapping(node, region, context);
  if (node.kind === "sequence") return unmaskSequence(node, region, context);
  return node.kind === "scalar" ? unmaskScalar(node, region, context) : node;
}

function unmaskMapping(node: Mapping, region: Region | undefined, context: TemplateContext): Mapping {
  const openings = splicedInto(node, context);
  const written: Guarded[] = [];
  for (const entry of node.entries) {
    const guard = guardAt(entry.line, region, context);
    const value = unmask(entry.value, guard ?? region, context);
    if (!entry.key.includes("\ue000")) written.push({ entry: withValue(entry, value), guard });
    else {
      const keySpan = {
        line: entry.line,
        column: entry.column,
        endLine: entry.line,
        endColumn: entry.column + entry.key.length + 1,
      };
      const { text, token } = restored(entry.key, tagsIn(keySpan, context), context);
      openings.push({
        line: entry.line,
        text,
        token: context.tokens.ofRegion(guard) + token + digestOf(value),
      });
    }
  }
  const entries = written.some(({ guard }) => guard)
    ? [...groupBy(written, ({ entry }) => entry.key).values()].flatMap((same) =>
        alternatives(same, node.path, context.tokens),
      )
    : written.map(({ entry }) => entry);
  const open = placeholderFor(node.path, openings);
  if (!open && entries.every((entry, index) => entry === node.entries[index])) return node;
  const { flow, path, line, column, endLine, endColumn } = node;
  entries.sort((first, second) => first.line - second.line);
  return { kind: "mapping", entries, flow, path, line, column, endLine, endColumn, open };
}

function withValue(entry: Entry, value: Node): Entry {
  return value === entry.value ? entry : { key: entry.key, line: entry.line, column: entry.column, value };
}

/** The entries of one key are a single conditional one, if any of them may be left out. */
function alternatives(same: readonly [Guarded, ...Guarded[]], path: string, tokens: Tokens): Entry[] {
  const guard = same.find((each) => each.guard)?.guard;
  if (!guard) return same.map(({ entry }) => entry);
  const branches = same.map((each) => ({ guard: tokens.ofRegion(each.guard), node: each.entry.value }));
  const [{ entry }] = same;
  const span = entry.value.path === path ? spanOf(entry.value) : lineSpan(path, entry.line);
  return [withValue(entry, { kind: "conditional", text: guard.tag.text, branches, ...span })];
}

function unmaskSequence(node: Sequence, region: Region | undefined, context: TemplateContext): Sequence {
  const openings = splicedInto(node, context);
  const items = node.items.flatMap((written) => {
    const guard = guardAt(written.line, region, context);
    const item = unmask(written, guard ?? region, context);
    // Between brackets, unquoted output may hold commas, and so be any number of items.
    const isSpread =
      node.flow && item.kind === "placeholder" && written.kind === "scalar" && written.style === "plain";
    if (!guard && !isSpread) return [item];
    openings.push({
      line: written.line,
      text: guard?.tag.text ?? unknownTextsIn(item).next().value ?? "",
      token: context.tokens.ofRegion(guard) + digestOf(item),
    });
    return [];
  });
  const open = placeholderFor(node.path, openings);
  return !open && items.every((item, index) => item === node.items[index]) ? node : { ...node, items, open };
}

function unmaskScalar(node: Scalar, region: Region | undefined, context: TemplateContext): Node {
  const splices = context.splices.get(node) ?? [];
  const guard = guardAt(node.line, region, context) ?? guardAt(node.endLine, region, context);
  if (splices.length === 0 && !guard && !node.text.includes("\ue000")) return node;

  const tags = tagsIn(node, context);
  const filled = splices.length === 0 && !guard ? filledScalar(node, tags, region, context) : undefined;
  if (filled) return filled;
  const { text, token } = restored(node.text, tags, context);
  const spliced = placeholderFor(node.path, splicedInto(node, context));
  const tokenUnder = (key: string): string =>
    restored(node.text, tags, context, key).token +
    context.tokens.ofRegion(guard) +
    (spliced?.tokenUnder?.(key) ?? "");
  return {
    kind: "placeholder",
    text: guard?.tag.text ?? spliced?.text ?? text,
    token: token + context.tokens.ofRegion(guard) + (spliced?.token ?? ""),
    tokenUnder,
    ...spanOf(node),
  };
}

function filledScalar(
  node: Scalar,
  tags: readonly Tag[],
  region: Region | undefined,
  { values, tokens }: TemplateContext,
): Scalar | undefined {
  const scope = { isRescoped: isRescoped(region), isAssigned: tokens.isAssigned };
  const outputs = tags.map((tag) => fill(tag, values, scope)).filter((output) => output !== undefined);
  if (outputs.length !== node.text.match(MASK)?.length || outputs.length !== tags.length) return undefined;
  const isWhole = node.text.replace(MASK, "") === "" && outputs.length === 1;
  const quoted = outputs.some((output) => output.quoted);
  if (quoted && !(isWhole && node.style === "plain")) return undefined;
  let index = 0;
  const text = node.text.replace(MASK, () => outputs[index++]?.text ?? "");
  const isTyped = node.style === "plain" && !quoted;
  // Such output would be read as YAML in its turn.
  if (isTyped && /^["'[{&*!|>]|: | #|\n/.test(text)) return undefined;
  const origin = outputs.find((output) => output.origin)?.origin;
  const style = isWhole && origin ? origin.style : "computed";
  return {
    kind: "scalar",
    value: isTyped ? resolvePlain(text) : text,
    text,
    style,
    ...spanOf(origin ?? node),
  };
}

function isRescoped(inner: Region | undefined): boolean {
  for (let region = inner; region; region = region.earlierBranch ?? region.outer) {
    if (/^(else )?(range|with|define|block|macro)\b|^[#^]/.test(region.tag.body)) return true;
  }
  return false;
}

/** The condition or loop around a line, unless the line is there whenever its context is. */
function guardAt(line: number, region: Region | undefined, context: TemplateContext): Region | undefined {
  const own = context.lineAt(line)?.region;
  return isCertainWithin(own, region) ? undefined : own;
}

function tagsIn(span: Omit<Span, "path">, context: TemplateContext): Tag[] {
  const tags: Tag[] = [];
  for (let line = span.line; line <= span.endLine; line += 1) {
    const masks = context.lineAt(line)?.masks ?? [];
    let index = line === span.line ? firstIndexWhere(masks, ({ column }) => column >= span.column) : 0;
    for (
      let found = masks[index];
      found && (line < span.endLine || found.column < span.endColumn);
      found = masks[++index]
    ) {
      tags.push(found.tag);
    }
  }
  return tags;
}

function restored(
  masked: string,
  tags: readonly Tag[],
  context: TemplateContext,
  under?: string,
): Pick<Placeholder, "text" | "token"> {
  let index = 0;
  return {
    text: masked.replace(MASK, () => tags[index++]?.text ?? "…"),
    token: JSON.stringify([
      masked.replace(MASK, "\ue000"),
      ...tags.map((tag) => context.tokens.ofTag(tag, under)),
    ]),
  };
}

function splicedInto(node: Node, context: TemplateContext): Opening[] {
  return (context.splices.get(node) ?? []).map(({ line, tags }) => {
    const tokenUnder = (key?: string): string =>
      context.tokens.ofRegion(context.lineAt(line)?.region) +
      tags.map((tag) => context.tokens.ofTag(tag, key)).join();
    return { line, text: tags.map((tag) => tag.text).join(" "), token: tokenUnder(), tokenUnder };
  });
}

function placeholderFor(path: string, openings: readonly Opening[]): Placeholder | undefined {
  const [first] = openings;
  if (!first) return undefined;
  const token = hash(openings.map((opening) => opening.token).join("\n"));
  const tokenUnder = (key: string): string =>
    hash(openings.map((opening) => opening.tokenUnder?.(key) ?? opening.token).join("\n"));
  return { kind: "placeholder", text: first.text, token, tokenUnder, ...lineSpan(path, first.line) };
}
