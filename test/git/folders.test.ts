import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { folderReader } from "../../src/git/folders.js";
import { folderWith } from "../support/folders.js";
import { differences, contentsOf, ODD_NAMES } from "./contents.js";

test("a folder's files are read under any name, without .git and without following a link", async () => {
  const files = Object.fromEntries(ODD_NAMES.map((name) => [name, name]));
  const folder = folderWith({ ...files, ".git/config": "x" });
  symlinkSync(".", join(folder, "loop"));
  const snapshot = folderReader()(folder);
  expect(await contentsOf(snapshot)).toEqual({ ...files, loop: "." });
  expect((await snapshot.list()).get("loop")?.kind).toBe("symlink");
});

test("ids are equal for equal content and for no other, whatever the size or path", async () => {
  const large = "x".repeat(3_000_000);
  const readFolder = folderReader();
  const before = readFolder(
    folderWith({ same: "1", edited: "ab", grown: "abc", old: "moved text", large, end: `${large}a` }),
  );
  const after = readFolder(
    folderWith({ same: "1", edited: "ba", grown: "abcd", new: "moved text", large, end: `${large}b` }),
  );
  expect(await differences(before, after)).toEqual(["edited", "end", "grown", "new", "old"]);
  expect((await before.list()).get("old")?.id).toBe((await after.list()).get("new")?.id);
});
