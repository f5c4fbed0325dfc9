import { expect, test } from "@jest/globals";
import { Cursor } from "../../src/core/cursor.js";
import { checkShape } from "../../src/core/shape.js";
import { readableRoots } from "../../src/syntax/yaml/parse-file.js";

function problemsIn(text, shape) {
  const problems = checkShape(Cursor.root(readableRoots("f.yaml", text)[0]), shape);
  return Object.entries(problems).flatMap(([kind, found]) => found.map(({ at }) => `${kind} ${at.field}`));
}

const VALUES = ["word", '"3"', "3", "3.5", "true", "null", "[]", "{}"];

test.each([
  ["string", ["word", '"3"']],
  ["integer", ["3"]],
  ["number", ["3", "3.5"]],
  ["boolean", ["true"]],
  ["string-or-number", ["word", '"3"', "3", "3.5"]],
  ["any", VALUES],
  [{ listOf: "string" }, ["[]"]],
  [{ mapOf: "string" }, ["{}"]],
  [{ fields: {} }, ["{}"]],
])("%j takes null and %j, and no other value", (shape, fitting) => {
  const taken = VALUES.filter((value) => problemsIn(`a: ${value}`, { fields: { a: shape } }).length === 0);
  expect(taken).toEqual(VALUES.filter((value) => value === "null" || fitting.includes(value)));
});

test.each([
  ["- {a: x, b: {c: 1}}", []],
  ["- {a: x}\n- {a: 1}", ["wrongTypes [1].a"]],
  ["- {a: x, b: {c: 1, d: y}}", ["wrongTypes [0].b.d"]],
  ["- {a: x, constructor: y}", ["unknownKeys [0].constructor"]],
  ["- {a: x, a: z}", ["repeatedKeys [0].a"]],
  ["- {a: x, b: {c: 1, c: 1}}", ["repeatedKeys [0].b.c"]],
])("one problem among values that fit is found: %j", (text, expected) => {
  expect(problemsIn(text, { listOf: { fields: { a: "string", b: { mapOf: "integer" } } } })).toEqual(
    expected,
  );
});

test("a partial shape allows other keys, and still checks those that it lists", () => {
  const shape = { fields: { a: "string" }, partial: true };
  expect([problemsIn("a: x\nb: 1", shape), problemsIn("a: 1\nb: 1", shape)]).toEqual([[], ["wrongTypes a"]]);
});
