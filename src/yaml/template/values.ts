import { Cursor } from "../../core/cursor.js";
import type { Node, Scalar } from "../../core/node.js";
import type { Tag } from "./tag.js";

/** What is known to fill a template. In each list a later file wins. */
export interface Values {
  /** From the configuration's `values`. */
  readonly stated: readonly Node[];
  /** A Helm chart's own defaults, which serve `.Values` alone. */
  readonly chart: readonly Node[];
  /** The named templates of the chart, each as the tags in it and one more that holds its text. */
  readonly definitions: ReadonlyMap<string, readonly Tag[]>;
}

export const NO_VALUES: Values = { stated: [], chart: [], definitions: new Map() };

export interface Filled {
  readonly text: string;
  readonly quoted: boolean;
  /** Where the value is written, unless it is the tag's own default. */
  readonly origin?: Scalar;
}

interface LookUp {
  readonly keys: readonly string[];
  readonly fallback?: string;
  readonly quoted: boolean;
}

const NAME = String.raw`\$?\.?[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*){0,20}`;
const LITERAL = String.raw`"[^"\\]*"|'[^'\\]*'|-?\d[\d.]*|true|false`;
const SUBJECT = new RegExp(String.raw`^(?:(quote) |default (${LITERAL}) )?(${NAME})$`);
const DEFAULT = new RegExp(String.raw`^default(?: (${LITERAL})| ?\( ?(${LITERAL}) ?\))$`);

/** What each values file holds at a path such as `Values.etcd.version`, the one that wins last. */
export function valuesAt(values: Values, keys: readonly string[]): Cursor[] {
  const [first, ...rest] = keys;
  const layers = first === "Values" ? [...values.chart, ...values.stated] : values.stated;
  const path = first === "Values" || (first === "var" && rest.length > 0) ? rest : keys;
  return layers.map((root) => Cursor.root(root).get(...path));
}

/** The output of a plain look-up. Anything further is left unknown: this is no template engine. */
export function fill(tag: Tag, values: Values, isRescoped: boolean): Filled | undefined {
  const lookUp =
    tag.syntax === "dollar"
      ? dollarLookUp(tag.body)
      : tag.syntax === "braces"
        ? bracesLookUp(tag.body, isRescoped)
        : undefined;
  if (!lookUp) return undefined;
  const { keys, fallback, quoted } = lookUp;
  const layers = valuesAt(values, keys);
  // Without values, a default says nothing about what is really used; nor do values hold Helm's own objects.
  if (layers.length === 0 || /^(Release|Chart|Capabilities)$/.test(keys[0] ?? "")) return undefined;
  const node = layers.findLast((cursor) => cursor.node)?.node;
  if (node && node.kind !== "scalar") return undefined;
  const isEmpty =
    !node ||
    node.value === null ||
    node.text === "" ||
    (tag.syntax === "braces" && fallback !== undefined && !node.value);
  if (!isEmpty) return { text: node.text, quoted, origin: node };
  if (fallback !== undefined) return { text: fallback, quoted };
  // A chart leaves a value empty for its users to give.
  return node?.value === "" && !values.chart.some(({ path }) => path === node.path)
    ? { text: "", quoted, origin: node }
    : undefined;
}

function dollarLookUp(body: string): LookUp | undefined {
  const [, name, fallback] = /^([A-Za-z_][\w.]*)(?::?[-=]([^$]*))?$/.exec(body) ?? [];
  return name === undefined ? undefined : { keys: name.split(".", 20), fallback, quoted: false };
}

function bracesLookUp(body: string, isRescoped: boolean): LookUp | undefined {
  const [subject = "", ...filters] = body.split("|").map((stage) => stage.trim());
  const [, quote, leadingDefault, name] = SUBJECT.exec(subject) ?? [];
  // Inside `with` or a loop, only `$.` still means the top. `$name` is a variable.
  if (name === undefined || /^\$[^.]/.test(name) || (isRescoped && !name.startsWith("$."))) return undefined;
  let [fallback, quoted] = [leadingDefault, quote !== undefined];
  for (const filter of filters) {
    const match = DEFAULT.exec(filter);
    if (match && !quoted) fallback ??= match[1] ?? match[2];
    else if (/^s?quote$/.test(filter) && !quoted) quoted = true;
    else return undefined;
  }
  return {
    keys: name.replace(/^\$?\./, "").split("."),
    fallback: fallback?.replace(/^["']|["']$/g, ""),
    quoted,
  };
}
