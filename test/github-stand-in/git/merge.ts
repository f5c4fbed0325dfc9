import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Edit, editTree, filesOf } from "./files.js";
import { gitEnvironment, type GitStore, type TreeEntry } from "./store.js";

/** Merges `head` into `target`, file by file with git's own merge. Throws on a conflict. */
export function mergeCommits(git: GitStore, target: string, head: string, message: string): string {
  const ancestor = filesOf(git, git.mergeBase(target, head) ?? target);
  const [ours, theirs] = [filesOf(git, target), filesOf(git, head)];
  const edits = [...new Set([...ancestor.keys(), ...theirs.keys()])].flatMap((path): Edit[] => {
    const [old, our, their] = [ancestor.get(path), ours.get(path), theirs.get(path)];
    if (their?.sha === old?.sha || their?.sha === our?.sha) return [];
    if (our?.sha === old?.sha) return [[path, their]];
    const merged = our && old && their && mergeFile(git, [our, old, their]);
    if (!merged) throw new Error(`Merge conflict in ${path}`);
    return [[path, merged]];
  });
  return git.writeCommit(editTree(git, git.commit(target).tree, edits), [target, head], message);
}

function mergeFile(git: GitStore, versions: readonly TreeEntry[]): TreeEntry | undefined {
  const files = versions.map(({ sha }, index) => {
    const file = join(git.directory, `MERGE_INPUT_${index}`);
    writeFileSync(file, git.blobs.get(sha) ?? "");
    return file;
  });
  const { status, stdout } = spawnSync("git", ["merge-file", "--stdout", ...files], { env: gitEnvironment });
  return status === 0 ? { mode: "100644", sha: git.writeBlob(stdout) } : undefined;
}
