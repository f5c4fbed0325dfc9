import { expect, test } from "@jest/globals";
import { firstParents, replay } from "../../src/git/history.js";
import { withRepository } from "../../src/git/repository.js";
import { commit, git, repositoryWith } from "../support/folders.js";
import { contentsOf } from "./contents.js";

function stepsIn(folder: string, limit?: number): Promise<unknown[]> {
  return withRepository(folder, async (repository) => {
    const steps = [];
    const commits = await firstParents(repository, git(folder, "rev-parse", "HEAD"), limit);
    for await (const { commit, before, after } of replay(repository, commits)) {
      steps.push([commit.subject, await contentsOf(before), await contentsOf(after)]);
    }
    return steps;
  });
}

test("a replay follows first parents, and takes a merged branch as one step", async () => {
  const odd = ":odd\nname";
  const folder = repositoryWith({ a: "1" });
  git(folder, "switch", "--create", "topic");
  commit(folder, { a: "2" });
  commit(folder, { a: null, [odd]: "3" });
  git(folder, "switch", "main");
  commit(folder, {}, ":100644 Nothing, été");
  git(folder, "merge", "--message=Merge", "topic");
  const merge = ["Merge", { a: "1" }, { [odd]: "3" }];
  expect(await stepsIn(folder)).toEqual([
    ["Start", {}, { a: "1" }],
    [":100644 Nothing, été", { a: "1" }, { a: "1" }],
    merge,
  ]);
  expect(await stepsIn(folder, 1)).toEqual([merge]);
});
