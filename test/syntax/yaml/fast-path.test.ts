import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { stringify } from "yaml";
import { attempt } from "../../../src/core/read-error.js";
import { LIMITS } from "../../../src/syntax/limits.js";
import { Budget, splitDocuments } from "../../../src/syntax/yaml/document-text.js";
import { parseLiteral, wholeFile } from "../../../src/syntax/yaml/parse-file.js";
import { parseGeneral } from "../../../src/syntax/yaml/parse-general.js";
import { parseSimple } from "../../../src/syntax/yaml/parse-simple.js";
import { ParsedParts } from "../../../src/syntax/yaml/parsed-parts.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 1500);

const key = fc.constantFrom("a", "name", "etcd.io/x-y", "1", "on", "b c", "$ref", "", "é", "-k");
const scalar = fc.oneof(
  fc.constantFrom(
    "3.5",
    "1.30",
    "yes",
    "~",
    "",
    "a: b",
    "a #b",
    "a#b",
    "- x",
    "-1",
    "[",
    "x\ny\n",
    "x\n\n y",
    "it's",
    '"',
    "\\",
    "s3://b/k",
    "重要",
    "😀",
  ),
  fc.integer(),
  fc.boolean(),
  fc.constant(null),
  fc.string({ maxLength: 6 }),
);
const { collection } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, scalar, tie("collection")),
  collection: fc.oneof(
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 4, noNullPrototype: true }),
  ),
}));
const layout = fc.record({
  indent: fc.integer({ min: 1, max: 4 }),
  indentSeq: fc.boolean(),
  nullStr: fc.constantFrom("", "null"),
  collectionStyle: fc.constantFrom("any", "any", "flow"),
  lineWidth: fc.constantFrom(0, 20),
});
const shared = fc
  .tuple(collection, collection)
  .map(([one, other]) => ({ a: one, b: { c: one, d: [other, one, other] } }));
const word = fc.constantFrom("a", "3.5", "x:y", "a#b", "a: b", null);
const { tidy } = fc.letrec((tie) => {
  const value = fc.oneof({ maxDepth: 3 }, word, tie("tidy"));
  return {
    tidy: fc.oneof(
      fc.array(value, { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "b.c", "d"), value, { noNullPrototype: true }),
    ),
  };
});
const sound = fc.oneof(
  fc
    .tuple(tidy, fc.boolean())
    .map(([section, indentSeq]) => stringify({ spec: { section } }, { indentSeq, nullStr: "" })),
  fc
    .tuple(fc.array(collection, { minLength: 4, maxLength: 6 }), layout)
    .map(([section, options]) => stringify({ spec: { section, next: 1 } }, options)),
  fc.tuple(shared, layout).map(([value, options]) => stringify(value, options)),
  fc.tuple(shared, layout).map(([value, options]) => stringify(value, options).replace("c: *", "<<: *")),
  fc.tuple(collection, layout).map(([value, options]) => stringify(value, options)),
  fc
    .tuple(collection, fc.constantFrom(0, 2, "\t"))
    .map(([value, indent]) => JSON.stringify(value, null, indent)),
);
const slip = fc.record({
  at: fc.nat(),
  remove: fc.nat(2),
  insert: fc.constantFrom(
    ..." \n:-#,[]{}\"'|>&*!?%\t",
    "",
    " # c",
    "\n# c\n",
    "\n  # c\n",
    "\n\n",
    "- ",
    ": ",
    "\n  ",
    "<<: ",
    "|\n",
    "\u00a0",
  ),
});
const mangled = fc.tuple(sound, fc.array(slip, { minLength: 1, maxLength: 2 })).map(([text, slips]) =>
  slips.reduce((edited, { at, remove, insert }) => {
    const index = at % (edited.length + 1);
    return edited.slice(0, index) + insert + edited.slice(index + remove);
  }, text),
);

/** The tree with every section that can be skimmed left unparsed until it is read. */
function skimmed(document) {
  const budget = new Budget();
  return { tree: parseSimple({ ...document, fewestSkimmedLines: 1 }, budget), spent: budget.spent };
}

const isDeferred = (node) =>
  "get" in (Object.getOwnPropertyDescriptor(node, node.kind === "mapping" ? "entries" : "items") ?? {});

/** Whether the fast path took the text. If it did, the general parser must give the same tree and count. */
function agrees(text) {
  const [fast, general] = [new Budget(), new Budget()];
  const [document] = splitDocuments(wholeFile("f.yaml", text));
  const tree = document && parseSimple(document, fast);
  if (document) expect(structuredClone(skimmed(document))).toEqual({ tree, spent: fast.spent });
  if (!tree) return false;
  expect(tree).toEqual(parseGeneral(document, general));
  expect(fast.spent).toBe(general.spent);
  // With every collection of three values or more dropped and parsed again. A copy reads their children.
  expect(structuredClone(parseSimple(document, new Budget(), 3))).toEqual(tree);
  return true;
}

describe("the fast path gives the general parser's values and positions, or gives way", () => {
  test.each([
    ["sound YAML and JSON", sound, 0.5],
    ["text with slips in it", mangled, 0.1],
  ])("on %s", (_, texts, leastShare) => {
    let taken = 0;
    fc.assert(
      fc.property(texts, (text) => void (taken += Number(agrees(text)))),
      { seed: 7, numRuns: RUNS },
    );
    expect(taken / RUNS).toBeGreaterThan(leastShare);
  });

  test("an everyday spec stays on it", () => {
    const spec = `# prod\nspec:\n  policy: |\n    [{"a": 1}]\n\n  etcdClusters:\n  - name: "main" # first\n    members: [a, b]\n  cni: {}\n  empty:\n`;
    expect(agrees(spec)).toBe(true);
  });
});

test("a version of a file that shares parts with an earlier one has the tree that it has alone", () => {
  const parse = (text, parts?) => {
    const budget = new Budget();
    const trees = splitDocuments(wholeFile("f.yaml", text, parts)).map((each) => parseSimple(each, budget));
    parts?.endVersion();
    return { trees, spent: budget.spent };
  };
  const long = fc
    .array(tidy, { minLength: 3, maxLength: 6 })
    .map((sections) => stringify({ spec: sections }));
  let shared = 0;
  fc.assert(
    fc.property(long, slip, (text, { at, remove, insert }) => {
      const parts = new ParsedParts();
      const index = at % text.length;
      const edited = text.slice(0, index) + insert + text.slice(index + remove);
      const [before, after] = [parse(text, parts), parse(edited, parts)];
      expect(after).toEqual(parse(edited));
      const [old, fresh] = [before, after].map(({ trees }) => trees[0]?.entries?.[0].value.items ?? []);
      shared += Number(fresh.some((item) => old.includes(item)));
    }),
    { seed: 7, numRuns: 400 },
  );
  expect(shared).toBeGreaterThan(20);
});

test("a large collection is parsed again when it is first read, and then kept", () => {
  const [document] = splitDocuments(wholeFile("f.yaml", `small: [a]\nlarge:\n${"- a\n".repeat(6000)}`));
  const [small, large] = parseSimple(document, new Budget()).entries.map(({ value }) => value);
  expect([small, large].map(isDeferred)).toEqual([false, true]);
  expect(large).toMatchObject({ line: 3, endLine: 6002 });
  expect(large.items).toHaveLength(6000);
  expect(large.items).toBe(large.items);
});

test("the parts of a file are let go once its second version has been read", () => {
  const [text, parts] = [`list:\n${"- a\n".repeat(10)}`, new ParsedParts()];
  const [first, second, third] = [1, 2, 3].map(
    () => parseLiteral(wholeFile("f.yaml", text, parts))[0].root.entries[0],
  );
  expect(second).toBe(first);
  expect(third).not.toBe(first);
  expect(third).toEqual(first);
});

test.each([
  ["a line below continues it", "a: one\n  two\nb:\n- three\n  four\n"],
  ["a blank line stands before its continuation", "a: one\n\n  two\nb:\n- three\n\n  four\n"],
  ["a comment follows it", "a: one # c\nb: two\n# c\nc:\n- three # c\n- four\n  # c\n"],
  ["it holds a colon or a hash", "a: s3://b:1/c#d\nb:\n- e:f#g\n- h:\n"],
  ["it has a type", "a: 010\nb: 20\nc: 1_0\nd: on\ne:\n- 1.30\n- null\n- 9007199254740993\n"],
  ["it is like another in its length and both its ends", "abc: axc\nayc:\n- abc\n- axc"],
])("a word that ends its line is read as the general parser reads it where %s", (_, text) => {
  expect(agrees(text)).toBe(true);
});

describe("a section that is skimmed", () => {
  const sectionOf = (text) => {
    const [document] = splitDocuments(wholeFile("f.yaml", text));
    return skimmed(document).tree?.entries[0].value.entries[0].value;
  };

  test("is one that the general parser reads the same way, whatever its lines and indents", () => {
    const content = fc.constantFrom("a: b", "a:", "- c", "- d: e", "- f:", 'g: "h: i"', "j", "# k", "", "-");
    const line = fc.tuple(fc.constantFrom(2, 2, 3, 4, 4, 4, 6, 6, 8), content);
    const starts = fc.constantFrom("    a: b", "    a:", "  - c", "  - d: e", "  - f:", "    - d: e");
    let taken = 0;
    fc.assert(
      fc.property(starts, fc.array(line, { minLength: 1, maxLength: 4 }), (first, lines) => {
        const rest = lines.map(([indent, text]) => " ".repeat(indent) + text);
        const text = ["spec:", "  section:", first, ...rest, ""].join("\n");
        taken += Number(agrees(text) && isDeferred(sectionOf(text)));
      }),
      { seed: 7, numRuns: RUNS },
    );
    expect(taken / RUNS).toBeGreaterThan(0.05);
  });

  test("is parsed when it is first read, and then kept", () => {
    const section = sectionOf("spec:\n  section:\n  - a: b\n    c:\n    - d\n\n  # e\n  next: 1\n");
    expect(isDeferred(section)).toBe(true);
    expect(section).toMatchObject({ kind: "sequence", line: 3, column: 3, endLine: 5, endColumn: 8 });
    expect(section.items).toHaveLength(1);
    expect(section.items).toBe(section.items);
  });

  test("is held to the limits, at the line that passes them", () => {
    const nested = Array.from({ length: LIMITS.depth }, (_, level) => `${" ".repeat(level)}a:\n`).join("");
    expect(sectionOf.bind(null, `${nested}${" ".repeat(LIMITS.depth)}a: b\n`)).toThrow("levels of nesting");
    const [document] = splitDocuments(wholeFile("f.yaml", `spec:\n  section:\n${"  - a\n".repeat(10)}`));
    const budget = Object.assign(new Budget(), { spent: LIMITS.values - 8 });
    expect(attempt(() => parseSimple({ ...document, fewestSkimmedLines: 1 }, budget))).toMatchObject({
      kind: "limit",
      line: 8,
    });
  });
});
