import { expect, test } from "@jest/globals";
import type { Finding, LineEdit } from "../../../src/core/report.js";
import { hunksOf } from "../../../src/github/publish/anchors.js";
import { inlineComment } from "../../../src/github/publish/inline-comment.js";

const PATCH = `@@ -1,3 +1,4 @@ heading
 one
-old two
+two
+three
 four
@@ -20 +21 @@
-old last
\\ No newline at end of file
+last`;
const diffs = [{ path: "new.yaml", basePath: "old.yaml", hunks: hunksOf(PATCH) }];

function commentOn(fields: Partial<Finding>): ReturnType<typeof inlineComment> {
  const finding = {
    rule: "a/b",
    severity: "error",
    path: "new.yaml",
    line: 2,
    cluster: "",
    field: "",
  } as const;
  const prose = {
    message: "Wrong.",
    remedy: "Mend it.",
    upstream: "accepts",
    docs: "",
    fingerprint: "0",
  } as const;
  return inlineComment([{ ...finding, ...prose, ...fields }], diffs);
}

const edit = (line: number, before: string, after: string[], path = "new.yaml"): LineEdit => ({
  path,
  line,
  before: [before],
  after,
});

test("a comment goes only on a line that the diff shows", () => {
  const lines = [1, 4, 5, 20, 21, 22].map((line) => commentOn({ line })?.anchor.line);
  expect(lines).toEqual([1, 4, undefined, undefined, 21, undefined]);
  expect(commentOn({ path: "other.yaml" })).toBeUndefined();
});

test("a finding in the base goes on the left only where the merge base has the same line", () => {
  const inBase = { side: "base", path: "old.yaml", sourceLine: "old two" } as const;
  expect(commentOn(inBase).anchor).toEqual({ path: "new.yaml", line: 2, side: "LEFT" });
  expect(commentOn({ ...inBase, line: 3 })).toBeUndefined();
});

test("a suggestion keeps the lines between its edits, and outruns their backticks", () => {
  const { anchor, text } = commentOn({ fix: [edit(1, "one", ["```"]), edit(3, "three", [])] });
  expect(anchor).toMatchObject({ start_line: 1, line: 3, start_side: "RIGHT", side: "RIGHT" });
  expect(text).toContain("````suggestion\n```\ntwo\n````");
});

test("a suggestion that deletes its lines is empty", () => {
  expect(commentOn({ fix: [edit(2, "two", [])] }).text).toContain("```suggestion\n```");
});

test.each([
  ["reaches into another hunk", [edit(2, "two", ["2"]), edit(21, "last", ["21"])]],
  ["reaches outside the diff", [edit(2, "two", ["2"]), edit(5, "five", ["5"])]],
  ["reaches into another file", [edit(2, "two", ["2"]), edit(3, "three", ["3"], "values.yaml")]],
  ["expects other text than the diff shows", [edit(2, "deux", ["2"])]],
])("a fix that %s is shown as a diff, and no part is suggested", (_, fix) => {
  const { text } = commentOn({ fix });
  expect(text).toContain("```diff");
  expect(text).not.toContain("suggestion");
});
