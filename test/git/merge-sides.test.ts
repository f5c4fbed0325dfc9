import { symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { snapshotOfListing } from "../../src/git/listing.js";
import { listMergeSides, type Selection } from "../../src/git/merge-sides.js";
import { withRepository } from "../../src/git/repository.js";
import { cloneOf, commit, git, repositoryWith, writeFiles } from "../support/folders.js";
import { differences, contentsOf, ODD_NAMES } from "./contents.js";

function sidesIn(folder: string, selection: Selection = {}) {
  return withRepository(folder, async (repository) => {
    const sides = await listMergeSides(repository, selection);
    const snapshots = [sides.ancestor, sides.target, sides.head].map((side) =>
      snapshotOfListing(repository, side),
    );
    const [ancestor, target, head] = await Promise.all(snapshots.map(contentsOf));
    const kinds = Object.fromEntries([...sides.head].map(([path, { kind }]) => [path, kind]));
    return { ancestor, target, head, kinds, changed: await differences(snapshots[0], snapshots[2]) };
  });
}

/** On `topic`, which left `main` one commit ago. */
function diverged(): string {
  const folder = repositoryWith({ a: "start", b: "start" });
  git(folder, "branch", "topic");
  commit(folder, { b: "main" });
  git(folder, "switch", "topic");
  commit(folder, { a: "topic" });
  return folder;
}

describe("the sides of a merge", () => {
  test("are the common ancestor, the target's tip and the head", async () => {
    expect(await sidesIn(diverged())).toMatchObject({
      ancestor: { a: "start", b: "start" },
      target: { a: "start", b: "main" },
      head: { a: "topic", b: "start" },
    });
  });

  test("take the head from the working tree, the index or a commit", async () => {
    const folder = repositoryWith({ a: "committed", gone: "x", ".gitignore": "ignored" });
    writeFiles(folder, { a: "staged" });
    git(folder, "add", "a");
    writeFiles(folder, { a: "edited", gone: null, "new/b": "untracked", ignored: "x" });
    const rest = { ".gitignore": "ignored" };
    expect((await sidesIn(folder)).head).toEqual({ ...rest, a: "edited", "new/b": "untracked" });
    expect((await sidesIn(folder, { staged: true })).head).toEqual({ ...rest, a: "staged", gone: "x" });
    expect((await sidesIn(folder, { head: "HEAD" })).head).toEqual({ ...rest, a: "committed", gone: "x" });
  });

  test("count a merge in progress as done", async () => {
    const folder = diverged();
    git(folder, "merge", "--no-commit", "main");
    expect((await sidesIn(folder, { staged: true })).changed).toEqual(["a"]);
  });

  test("prefer the remote's default branch to a local main", async () => {
    const origin = repositoryWith({ a: "trunk" });
    git(origin, "branch", "--move", "trunk");
    const folder = cloneOf(origin);
    git(folder, "switch", "--create", "main");
    commit(folder, { a: "local" });
    expect((await sidesIn(folder)).target).toEqual({ a: "trunk" });
  });

  test("are the whole repository, from any of its folders", async () => {
    const folder = repositoryWith({ top: "1", "deep/er/a": "1" });
    writeFiles(folder, { top: "2", "new.yaml": "3" });
    expect((await sidesIn(join(folder, "deep/er"))).head).toEqual({
      top: "2",
      "new.yaml": "3",
      "deep/er/a": "1",
    });
  });

  test.each([true, false])("are empty before the first commit (staged: %s)", async (staged) => {
    const folder = repositoryWith();
    writeFiles(folder, { "a.yaml": "first" });
    git(folder, "add", "a.yaml");
    const { target, head } = await sidesIn(folder, { staged });
    expect([target, head]).toEqual([{}, { "a.yaml": "first" }]);
  });

  test("come from a bare repository, given a head", async () => {
    const bare = cloneOf(diverged(), "--bare");
    expect((await sidesIn(bare, { base: "main", head: "topic" })).changed).toEqual(["a"]);
  });
});

describe("files", () => {
  test("keep odd names, committed or edited", async () => {
    const filesWith = (text: string) => Object.fromEntries(ODD_NAMES.map((name) => [name, text + name]));
    const folder = repositoryWith(filesWith("old"));
    writeFiles(folder, filesWith("new"));
    const { target, head } = await sidesIn(folder);
    expect([target, head]).toEqual([filesWith("old"), filesWith("new")]);
  });

  (process.platform === "linux" ? test : test.skip)("are read under a name that is not UTF-8", async () => {
    const folder = repositoryWith({});
    writeFileSync(Buffer.from(`${folder}/\xe9.yaml`, "latin1"), "text");
    expect((await sidesIn(folder)).head).toEqual({ "\ufffd.yaml": "text" });
  });

  test("come whole when empty, or far larger than a pipe", async () => {
    const files = { a: "", b: "0 blob 1\n".repeat(300_000), c: "\n", d: "" };
    expect((await sidesIn(repositoryWith(files))).target).toEqual(files);
  });

  test.each(["sha1", "sha256"])("are unchanged when only touched or unstaged, with %s", async (format) => {
    const folder = repositoryWith({ touched: "1", unstaged: "2" }, `--object-format=${format}`);
    symlinkSync("touched", join(folder, "link"));
    commit(folder, {});
    utimesSync(join(folder, "touched"), 1, 1);
    git(folder, "rm", "--cached", "unstaged", "link");
    expect((await sidesIn(folder)).changed).toEqual([]);
  });

  test("have the line endings that a commit would give them", async () => {
    const folder = repositoryWith({ ".gitattributes": "a eol=crlf", a: "1\n", b: "1\n" });
    writeFiles(folder, { a: "2\r\n", b: "2\r\n" });
    expect((await sidesIn(folder)).head).toMatchObject({ a: "2\n", b: "2\r\n" });
  });

  test("are told from links, which are not followed, and from submodules", async () => {
    const folder = repositoryWith({ file: "text" });
    symlinkSync("file", join(folder, "link"));
    git(folder, "clone", repositoryWith({ inner: "x" }), "module");
    commit(folder, {});
    symlinkSync("nowhere", join(folder, "broken.yaml"));
    git(folder, "clone", repositoryWith({ inner: "x" }), "untracked");
    const { head, kinds } = await sidesIn(folder);
    expect(kinds).toEqual({ file: "file", link: "symlink", "broken.yaml": "symlink", module: "submodule" });
    expect(head).toMatchObject({ link: "file", "broken.yaml": "nowhere" });
  });

  test("outside a sparse checkout are not deleted", async () => {
    const folder = repositoryWith({ "in/a": "1", "out/b": "2" });
    git(folder, "sparse-checkout", "set", "in");
    expect((await sidesIn(folder)).head).toEqual({ "in/a": "1", "out/b": "2" });
  });

  test("in conflict are read from the working tree, and refused from the index", async () => {
    const folder = diverged();
    commit(folder, { b: "topic" });
    expect(() => git(folder, "merge", "main")).toThrow();
    writeFiles(folder, { b: "resolved" });
    expect((await sidesIn(folder)).head).toEqual({ a: "topic", b: "resolved" });
    await expect(sidesIn(folder, { staged: true })).rejects.toThrow("`b` has a merge conflict");
  });
});

describe("a shallow clone", () => {
  test("will do if it reaches back to where the sides parted", async () => {
    const folder = cloneOf(diverged(), "--depth=2", "--no-single-branch");
    expect((await sidesIn(folder, { base: "origin/main" })).changed).toEqual(["a"]);
  });

  test("is refused if it hides the latest common ancestor behind an older one", async () => {
    const origin = repositoryWith({ a: "1" });
    git(origin, "branch", "side");
    commit(origin, { a: "2" });
    git(origin, "branch", "topic");
    for (const text of "3456") commit(origin, { a: text });
    git(origin, "switch", "side");
    commit(origin, { b: "side" });
    git(origin, "switch", "main");
    git(origin, "merge", "--no-edit", "side");
    const folder = cloneOf(origin, "--depth=3", "--no-single-branch");
    await expect(sidesIn(folder, { head: "origin/topic" })).rejects.toThrow(/Cannot tell .* shallow clone/);
  });
});
