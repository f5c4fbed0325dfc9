import { cached } from "../../core/collections.js";
import type { DocumentText } from "../document-text.js";
import { mask, type Masked } from "./mask.js";
import { scanLines } from "./scan.js";
import type { Region, Tag } from "./tag.js";

/** The named templates in a chart's helper files. */
export function definitionsIn(files: readonly DocumentText[]): Map<string, readonly Tag[]> {
  return new Map(files.flatMap((file) => [...definitionsOf(mask(file, scanLines(file)))]));
}

/** What each named template consists of: its tags, and its text as further tags. */
export function definitionsOf({ lines, tags }: Masked): Map<string, Tag[]> {
  const definitions = new Map<string, Tag[]>();
  const add = (name: string | undefined, tag: Tag): void => {
    if (name !== undefined) cached(definitions, name, () => []).push(tag);
  };
  for (const { tag, region } of tags) {
    if (!/^\/\*/.test(tag.body))
      add(nameAround(region) ?? /^\{\{-? *define "([^"]*)"/.exec(tag.text)?.[1], tag);
  }
  for (const { text, region } of lines) {
    if (!region) continue;
    const literal = text.replace(/[\ue000\ue001]/g, "").trimEnd();
    if (literal !== "")
      add(nameAround(region), {
        syntax: "other",
        text: literal,
        body: JSON.stringify(literal),
        role: "silent",
      });
  }
  return definitions;
}

function nameAround(inner: Region | undefined): string | undefined {
  let region = inner;
  while (region?.outer) region = region.outer;
  return /^(?:define "|macro |set )([^"(]*)/.exec(region?.tag.body ?? "")?.[1];
}
