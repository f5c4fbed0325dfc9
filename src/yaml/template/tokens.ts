import { cached } from "../../core/collections.js";
import { digestOf } from "../../core/digest.js";
import { hash } from "../../core/hash.js";
import { definitionsOf } from "./definitions.js";
import type { Masked } from "./mask.js";
import type { Region, Tag } from "./tag.js";
import { type Values, valuesAt } from "./values.js";

const DEEPEST_CHAIN = 40;
const ASSIGNS =
  /^(?:(?:range|with|if) )?(\$\w+)(?: ?, ?(\$\w+))? ?:?=|^(?:set|for) (\w+)(?:, ?(\w+))? (?:=|in )/;
const REFERENCE = /\b(?:include|template) "([^"]*)"|"[^"]*"|(\$?\w*)((?:\.\w+){1,20})|(\$?[A-Za-z_]\w*)/g;

/**
 * Gives each tag a token that changes when its output may: with its own text, or with the values, variables
 * and named templates that it mentions. Without that, an edit to a values file could pass unread.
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
      const names: (string | undefined)[] = ASSIGNS.exec(found.tag.body)?.slice(1) ?? [];
      for (const name of names) if (name) cached(this.assignments, name, () => []).push(found);
    }
  }

  ofTag({ body }: Tag): string {
    const dependencies = [...body.matchAll(REFERENCE)].map(([, template, owner, path, name]) => {
      if (template !== undefined) return this.ofDefinition(template);
      const first = owner ?? name;
      if (first === undefined) return "";
      const keys = [...(/^\w/.test(first) ? [first] : []), ...(path?.slice(1).split(".") ?? [])];
      return this.ofVariable(first) + (name ? this.ofDefinition(name) : "") + this.ofValue(keys);
    });
    const joined = dependencies.join("");
    return joined === "" ? body : `${body}#${hash(dependencies.join())}`;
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

  private ofValue(keys: readonly string[]): string {
    if (keys.length === 0) return "";
    return this.once(`value ${keys.join(".")}`, () =>
      valuesAt(this.values, keys).flatMap(({ node }) => (node ? [digestOf(node)] : [])),
    );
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
