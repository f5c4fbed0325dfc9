import { cached } from "../../core/collections.js";
import { digestOf, unknownTextsIn } from "../../core/digest.js";
import { hash } from "../../core/hash.js";
import type { Node } from "../../core/node.js";
import { definitionsOf } from "./definitions.js";
import type { Masked } from "./mask.js";
import type { Region, Tag } from "./tag.js";
import { type Values, valuesAt } from "./values.js";

const DEEPEST_CHAIN = 40;
const ASSIGNS =
  /^(?:(?:range|with|if) )?(\$\w+)(?: ?, ?(\$\w+))? ?:?=|^(?:set|for) (\w+)(?:, ?(\w+))?(?: =| in |$)/;
const IMPORTS = /^(?:from|import) .* (?:import|as) (\w+)(?:, ?(\w+))?/;
const MUTATES = /\b(?:un)?set \$?\.Values[\w.]* "([\w-]+)"/;
const REFERENCE = /["']([^"']*)["']|\$?\.?[A-Za-z_][\w-]*(?:\.[\w-]+){0,20}/g;
const TESTS_PRESENCE = /^(?:else )?if (?:not )?\$?\.([\w.]+)$/;

/**
 * Gives each tag a token that changes when its output may: with its own text, or with the values, variables,
 * named templates and files that it mentions. Without that, an edit to a values file could pass unread.
 */
export class Tokens {
  private readonly assignments = new Map<string, Masked["tags"][number][]>();
  private readonly definitions: ReadonlyMap<string, readonly Tag[]>;
  private readonly ofNames = new Map<string, string>();
  private readonly ofRegions = new Map<Region, string>();
  private depth = 0;

  constructor(
    masked: Masked,
    private readonly values: Values,
  ) {
    this.definitions = definitionsOf(masked);
    for (const found of masked.tags) {
      const names: (string | undefined)[] = [ASSIGNS, IMPORTS, MUTATES].flatMap(
        (pattern) => pattern.exec(found.tag.body)?.slice(1) ?? [],
      );
      for (const name of names) if (name) cached(this.assignments, name, () => []).push(found);
    }
  }

  /** Whether the template itself gives this name a value, so that a values file does not have the last word. */
  readonly isAssigned = (name: string): boolean => this.assignments.has(name);

  /** With `under`, for the part of its output under that key. */
  ofTag({ body }: Pick<Tag, "body">, under?: string): string {
    const text = body.replace(/ ?\| ?/g, "|");
    const dependencies = this.dependenciesOf(body, under);
    return dependencies === "" ? text : `${text}#${hash(dependencies)}`;
  }

  ofRegion(region: Region | undefined): string {
    if (!region) return "";
    // An `else if` chain has no bound on its length, so it is walked and not recursed.
    const pending: Region[] = [];
    for (
      let each: Region | undefined = region;
      each && !this.ofRegions.has(each);
      each = each.earlierBranch ?? each.outer
    )
      pending.push(each);
    for (const each of pending.reverse()) {
      const before = each.earlierBranch ?? each.outer;
      this.ofRegions.set(
        each,
        hash(`${(before && this.ofRegions.get(before)) ?? ""}/${this.ofTag(each.tag)}`),
      );
    }
    return this.ofRegions.get(region) ?? "";
  }

  private dependenciesOf(body: string, under?: string): string {
    if (body.startsWith("define ")) return "";
    const tested = TESTS_PRESENCE.exec(body)?.[1]?.split(".");
    if (tested && under === undefined) {
      return (
        valuesAt(this.values, tested)
          .map(({ node }) => (node ? presenceOf(node) : ""))
          .join("") + tested.map((key) => this.ofVariable(key)).join("")
      );
    }
    const references = [...body.matchAll(REFERENCE)];
    return references
      .map(([name, quoted]) =>
        quoted === undefined ? this.ofName(name, under) : this.ofString(quoted, under),
      )
      .join("");
  }

  /** Each engine has its own way to the values (`.Env.A`, `data.values.a`), so every ending of a path is tried. */
  private ofName(name: string, under?: string): string {
    const keys = name.replace(/^\$?\./, "").split(".");
    const ofValues =
      keys.map((_, start) => this.ofValue(keys.slice(start), under)).find((token) => token !== "") ?? "";
    // In `${A-default}` the hyphen ends the name.
    const ofStem = name.includes("-") ? this.ofName(name.slice(0, name.indexOf("-")), under) : "";
    return (
      keys.map((key) => this.ofVariable(key, under)).join("") +
      this.ofDefinition(name, under) +
      ofValues +
      ofStem
    );
  }

  /** A string may name a template, a value or a file. */
  private ofString(text: string, under?: string): string {
    const file = this.values.files.get(text);
    return (
      this.ofDefinition(text, under) +
      this.ofValue([text], under) +
      (file === undefined ? "" : file + this.ofAllValues())
    );
  }

  private ofValue(keys: readonly string[], under?: string): string {
    return this.once(["value", keys.join("."), under], () =>
      valuesAt(this.values, keys)
        .flatMap(({ node }) => (!node ? [] : under === undefined ? [node] : partsMentioning(under, node)))
        // A value may be made from others.
        .flatMap((node) => [
          digestOf(node),
          ...[...unknownTextsIn(node)].map((body) => this.ofTag({ body })),
        ]),
    );
  }

  private ofAllValues(): string {
    return this.once(["all values"], () => [...this.values.chart, ...this.values.stated].map(digestOf));
  }

  private ofVariable(name: string, under?: string): string {
    const assignments = this.assignments.get(name) ?? [];
    return this.once(["variable", name, under], () => {
      const tags = assignments.map(({ tag }) => tag);
      return mentions(tags, under)
        ? assignments.map(({ tag, region }) => this.ofTag(tag) + this.ofRegion(region))
        : this.passedOnBy(tags, under);
    });
  }

  private ofDefinition(name: string, under?: string): string {
    const tags = this.definitions.get(name) ?? this.values.definitions.get(name) ?? [];
    return this.once(["template", name, under], () =>
      mentions(tags, under) ? tags.map((tag) => this.ofTag(tag)) : this.passedOnBy(tags, under),
    );
  }

  /** What does not write a key itself can only pass on what others put under it. */
  private passedOnBy(tags: readonly Tag[], under: string | undefined): string[] {
    return tags.map(({ body }) => this.dependenciesOf(body, under)).filter((token) => token !== "");
  }

  /** Works each name out once. A name that leads back to itself adds nothing the second time. */
  private once(words: readonly (string | undefined)[], partsOf: () => string[]): string {
    const name = words.join("\0");
    const token = this.ofNames.get(name);
    if (token !== undefined || this.depth > DEEPEST_CHAIN) return token ?? "";
    this.ofNames.set(name, "");
    this.depth += 1;
    const parts = partsOf();
    this.depth -= 1;
    const made = parts.length === 0 ? "" : hash(parts.join("\n"));
    this.ofNames.set(name, made);
    return made;
  }
}

function mentions(tags: readonly Tag[], key: string | undefined): boolean {
  return key === undefined || tags.some(({ text }) => text.includes(`${key}:`) || text.includes(`"${key}"`));
}

function partsMentioning(key: string, node: Node): Node[] {
  if (node.kind === "scalar") return node.text === key || node.text.includes(`${key}:`) ? [node] : [];
  if (node.kind === "sequence" && !node.open) return node.items.flatMap((item) => partsMentioning(key, item));
  if (node.kind !== "mapping" || node.open) return [node];
  return node.entries.flatMap((entry) =>
    entry.key === key ? [entry.value] : partsMentioning(key, entry.value),
  );
}

/** All that a bare `if` sees of a map or a list is whether it is empty. */
function presenceOf(node: Node): string {
  if (node.kind === "mapping") return String(node.entries.length > 0);
  return node.kind === "sequence" ? String(node.items.length > 0) : digestOf(node);
}
