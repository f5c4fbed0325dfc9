import type * as z from "zod/mini";
import { Cursor } from "../core/cursor.js";
import { known, type Place } from "../core/field.js";
import { code, nearestName } from "../core/text.js";
import { parseLiteral, wholeFile } from "../yaml/parse-file.js";
import { attempt, ReadError } from "../yaml/read-error.js";
import { type Config, type ConfigProblem, DEFAULT_CONFIG } from "./config.js";
import { fromRoot, matcherOf } from "./globs.js";
import { clusterSchema, configSchema, overridesSchema, type WrittenConfig } from "./schema.js";

export type ParsedConfig = { readonly config: Config } | { readonly problems: readonly ConfigProblem[] };

const TYPED_KEYS = new Set(["version", "created", "allowAuthor"]);

/** `ruleIds` are the rules whose severity may be set. */
export function parseConfig(path: string, text: string, ruleIds: readonly string[]): ParsedConfig {
  const documents = attempt(() => parseLiteral(wholeFile(path, text)));
  if (documents instanceof ReadError) return { problems: [unreadableConfig(path, documents)] };
  const [first, second] = documents;
  if (!first) return { config: DEFAULT_CONFIG };
  if (first.root instanceof ReadError) return { problems: [unreadableConfig(path, first.root)] };
  if (second) {
    return {
      problems: [
        { path, line: second.text.firstLine, field: "", message: "The configuration must be one document." },
      ],
    };
  }

  const root = Cursor.root(first.root);
  const problems: ConfigProblem[] = [];
  const parsed = configSchema.safeParse(plainOf(root, problems) ?? {});
  const all = [
    ...problems,
    ...(parsed.error?.issues ?? []).flatMap((issue) => problemsOf(issue, root)),
    ...unknownRules(root, ruleIds),
  ];
  if (!parsed.success || all.length > 0) return { problems: all.sort((one, other) => one.line - other.line) };
  return { config: configOf(parsed.data, root) };
}

export function unreadableConfig(path: string, error: ReadError): ConfigProblem {
  return {
    path,
    line: error.line,
    field: "",
    message: `The configuration cannot be read: ${error.message}.`,
  };
}

/** Scalars stay text where text is wanted, so that an unquoted `off` or `1.30` means what it says. */
function plainOf(cursor: Cursor, problems: ConfigProblem[]): unknown {
  const { node } = cursor;
  if (node?.kind === "sequence") return cursor.items().items.map((item) => plainOf(item, problems));
  if (node?.kind === "scalar")
    return node.value === null ? undefined : TYPED_KEYS.has(cursor.key) ? node.value : node.text;
  for (const repeated of cursor.repeatedEntries()) {
    problems.push(problemAt(repeated.keyPlace, `${code(repeated.key)} is written more than once.`));
  }
  return Object.fromEntries(cursor.entries().items.map((entry) => [entry.key, plainOf(entry, problems)]));
}

function problemsOf(issue: z.core.$ZodIssue, root: Cursor): ConfigProblem[] {
  const at = issue.path.reduce<Cursor>(
    (cursor, step) =>
      typeof step === "number" ? (cursor.items().items[step] ?? cursor) : cursor.get(String(step)),
    root,
  );
  if (issue.code !== "unrecognized_keys") {
    const written = at.label();
    const subject = at.field === "" ? "The configuration" : code(at.field);
    return [
      problemAt(at, `${subject} ${issue.message}${written === undefined ? "" : `, not ${code(written)}`}.`),
    ];
  }
  const schema = [configSchema, overridesSchema, clusterSchema][issue.path.length] ?? configSchema;
  return issue.keys.map((key) => unknownName("key", at.get(key), Object.keys(schema.shape)));
}

function unknownRules(root: Cursor, ruleIds: readonly string[]): ConfigProblem[] {
  return [root, ...root.get("clusters").items().items]
    .flatMap((owner) => owner.get("rules").entries().items)
    .filter(({ key }) => !ruleIds.includes(key))
    .map((entry) => unknownName("rule whose severity can be set", entry, ruleIds));
}

function unknownName(what: string, entry: Cursor, names: readonly string[]): ConfigProblem {
  const nearest = nearestName(entry.key, names)?.name ?? "";
  return problemAt(
    entry.keyPlace,
    `${code(entry.key)} is not a known ${what}. The nearest is ${code(nearest)}.`,
  );
}

function problemAt({ path, line, field }: Place, message: string): ConfigProblem {
  return { path, line, field, message };
}

function configOf(written: WrittenConfig, root: Cursor): Config {
  const { policy } = DEFAULT_CONFIG;
  const isListed = matcherOf(written.paths ?? ["**"]);
  const isIgnored = matcherOf(written.ignore ?? []);
  const entries = root.get("clusters").items().items;
  return {
    watches: (path) => isListed(path) && !isIgnored(path),
    policy: {
      mode: written.mode ?? policy.mode,
      unchecked: written.unchecked ?? policy.unchecked,
      overrides: {
        role: written.overrides?.role ?? policy.overrides.role,
        allowAuthor: written.overrides?.allowAuthor ?? policy.overrides.allowAuthor,
      },
    },
    rules: written.rules ?? {},
    extraEtcdVersions: written.extraEtcdVersions ?? [],
    clusters: (written.clusters ?? []).map(({ paths, kopsVersion, values, ...rest }, index) => ({
      ...rest,
      matches: matcherOf(paths),
      kopsVersion:
        kopsVersion === undefined
          ? undefined
          : known(kopsVersion, (entries[index] ?? root).get("kopsVersion")),
      values: values?.map(fromRoot),
    })),
  };
}
