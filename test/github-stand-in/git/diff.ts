import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { gitEnvironment, type GitStore } from "./store.js";

export interface FileDiff {
  readonly filename: string;
  readonly previous_filename?: string;
  readonly status: "added" | "removed" | "modified" | "renamed" | "changed";
  readonly sha: string;
  /** Absent for a binary file, a pure rename or a very large change. */
  readonly patch?: string;
}

const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" } as const;
/** GitHub states no figure, only that large changes come without a patch. */
const LONGEST_PATCH = 400_000;

const diffs = new WeakMap<GitStore, Map<string, Promise<FileDiff[]>>>();

/** What git says changed between two commits. It is asked once for each pair. */
export function diffCommits(git: GitStore, from: string, to: string): Promise<FileDiff[]> {
  const known = diffs.get(git) ?? new Map<string, Promise<FileDiff[]>>();
  const diff = known.get(from + to) ?? runDiff(git, from, to);
  diffs.set(git, known.set(from + to, diff));
  return diff;
}

async function runDiff(git: GitStore, from: string, to: string): Promise<FileDiff[]> {
  const { stdout } = await promisify(execFile)(
    "git",
    ["--git-dir", git.directory, "diff-tree", "-r", "-z", "-M", "--raw", "--patch", from, to],
    { env: gitEnvironment, maxBuffer: Infinity },
  );
  const [listing = "", text = ""] = stdout.split("\0\0");
  const patches = text.split(/^diff --git .*\n/m).slice(1);
  const fields = listing.split("\0");
  const files: FileDiff[] = [];
  while (fields.length > 1) {
    const [, , oldSha = "", newSha = "", letters = ""] = (fields.shift() ?? "").split(" ");
    const status = STATUSES[letters[0] as keyof typeof STATUSES];
    const previous_filename = status === "renamed" ? fields.shift() : undefined;
    // Git prints a change of type as a removal and an addition.
    const patch = patches
      .splice(0, status === "changed" ? 2 : 1)
      .map((part) => /^@@ [^]*/m.exec(part)?.[0].replace(/\n$/, ""))
      .at(-1);
    files.push({
      filename: fields.shift() ?? "",
      previous_filename,
      status,
      sha: status === "removed" ? oldSha : newSha,
      patch: patch && patch.length <= LONGEST_PATCH ? patch : undefined,
    });
  }
  return files;
}

/** The first and last line that each hunk shows of one side. */
export function hunksOf(patch: string, side: "LEFT" | "RIGHT"): { first: number; last: number }[] {
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map((match) => {
    const [start, count = "1"] = side === "LEFT" ? match.slice(1, 3) : match.slice(3, 5);
    return { first: Number(start), last: Number(start) + Number(count) - 1 };
  });
}

/** Resolves once git is no longer reading the repository. */
export async function diffsSettled(git: GitStore): Promise<void> {
  await Promise.allSettled(diffs.get(git)?.values() ?? []);
}
