import { cached } from "../../core/collections.js";
import { digestOf, firstUnknownIn } from "../../core/digest.js";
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

  ofTag({ body }: Tag): string {
    const tested = TESTS_PRESENCE.exec(body)?.[1]?.split(".");
    const dependencies = tested
      ? [this.ofValue(tested, presenceOf), ...tested.map((key) => this.ofVariable(key))]
      : [...body.matchAll(REFERENCE)].map(([name, quoted]) =>
          quoted === undefined ? this.ofName(name) : this.ofString(quoted),
        );
    const text = body.replace(/ ?\| ?/g, "|");
    return dependencies.join("") === "" ? text : `${text}#${hash(dependencies.join())}`;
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

  /** Each engine has its own way to the values (`.Env.A`, `data.values.a`), so every ending of a path is tried. */
  private ofName(name: string): string {
    const keys = name.replace(/^\$?\./, "").split(".");
    const ofValues =
      keys.map((_, start) => this.ofValue(keys.slice(start))).find((token) => token !== "") ?? "";
    // In `${A-default}` the hyphen ends the name.
    const ofStem = name.includes("-") ? this.ofName(name.slice(0, name.indexOf("-"))) : "";
    return keys.map((key) => this.ofVariable(key)).join("") + this.ofDefinition(name) + ofValues + ofStem;
  }

  /** A string may name a template, a value or a file. */
  private ofString(text: string): string {
    const file = this.values.files.get(text);
    return (
      this.ofDefinition(text) + this.ofValue([text]) + (file === undefined ? "" : file + this.ofAllValues())
    );
  }

  private ofValue(keys: readonly string[], describe: (node: Node) => string = digestOf): string {
    return this.once(`${describe.name} ${keys.join(".")}`, () =>
      valuesAt(this.values, keys).flatMap(({ node }) => {
        if (!node) return [];
        // A value that holds a tag may be made from any other.
        return firstUnknownIn(node) ? [describe(node), this.ofAllValues()] : [describe(node)];
      }),
    );
  }

  private ofAllValues(): string {
    return this.once("all values", () => [...this.values.chart, ...this.values.stated].map(digestOf));
  }

  private ofVariable(name: string): string {
    return this.once(`variable ${name}`, () =>
      (this.assignments.get(name) ?? []).map(({ tag, region }) => this.ofTag(tag) + this.ofRegion(region)),
    );
  }

  private ofDefinition(name: string): string {
    const tags = this.definitions.get(name) ?? this.values.definitions.get(name) ?? [];
    return this.once(`template ${name}`, () => tags.map((tag) => this.ofTag(tag)));
  }

  /** Works each name out once. A name that leads back to itself adds nothing the second time. */
  private once(name: string, partsOf: () => string[]): string {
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

/** All that a bare `if` sees of a map or a list is whether it is empty. */
function presenceOf(node: Node): string {
  if (node.kind === "mapping") return String(node.entries.length > 0);
  return node.kind === "sequence" ? String(node.items.length > 0) : digestOf(node);
}
