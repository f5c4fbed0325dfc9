import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { hash } from "../core/hash.js";
import { isSameEntry } from "../core/snapshot.js";
import { code } from "../core/text.js";
import { snapshotOfListing, withChanges, type Change, type GitEntry, type Listing } from "./listing.js";
import type { MergeSides } from "./merge-sides.js";
import { runGit } from "./process.js";
import type { Repository } from "./repository.js";

const FILES_AT_ONCE = 500;

/** Writes a listing's files into a temporary folder, for as long as `use` takes. A submodule is left empty. */
export function withCopy<T>(
  repository: Repository,
  listing: Listing,
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  return withTemporaryFolder(async (folder) => {
    // Links come last, so that nothing is written through one.
    const entries = [...listing].sort(
      ([, a], [, b]) => Number(a.kind === "symlink") - Number(b.kind === "symlink"),
    );
    const snapshot = snapshotOfListing(repository, listing);
    for (let start = 0; start < entries.length; start += FILES_AT_ONCE) {
      const paths = entries.slice(start, start + FILES_AT_ONCE).map(([path]) => path);
      for (const [path, content] of await snapshot.read(paths))
        write(folder, path, listing.get(path), content);
    }
    return use(folder);
  });
}

/** Every file as it would be after the merge. It rejects at the first conflict. */
export async function mergeListings(repository: Repository, sides: MergeSides): Promise<Listing> {
  const { ancestor, target, head } = sides;
  const changes: Change[] = [];
  for (const path of new Set([...ancestor.keys(), ...target.keys()])) {
    const [old, theirs, ours] = [ancestor.get(path), target.get(path), head.get(path)];
    if (isSame(theirs, old) || isSame(theirs, ours)) continue;
    changes.push({ path, entry: isSame(ours, old) ? theirs : await mergeFile(repository, sides, path) });
  }
  return withChanges(head, changes);
}

export function entryHolding(content: Uint8Array, isExecutable = false): GitEntry {
  return { id: hash(content), kind: "file", size: content.length, isExecutable, load: () => content };
}

function isSame(a: GitEntry | undefined, b: GitEntry | undefined): boolean {
  return isSameEntry(a, b) && a?.isExecutable === b?.isExecutable;
}

function mergeFile(repository: Repository, sides: MergeSides, path: string): Promise<GitEntry> {
  const conflict = `${code(path)} conflicts with the target branch, so there is no merged copy to render. Update the branch.`;
  const order = ["head", "ancestor", "target"] as const;
  return withTemporaryFolder(async (folder) => {
    for (const side of order) {
      if (sides[side].get(path)?.kind !== "file") throw new Error(conflict);
      const content = await snapshotOfListing(repository, sides[side]).read([path]);
      writeFileSync(join(folder, side), content.get(path) ?? "");
    }
    const merged = await runGit(folder, ["merge-file", "--stdout", ...order]).catch((cause: unknown) => {
      throw new Error(conflict, { cause });
    });
    return entryHolding(Buffer.from(merged, "latin1"), sides.head.get(path)?.isExecutable);
  });
}

function write(folder: string, path: string, entry: GitEntry | undefined, content: Uint8Array): void {
  if (path.split("/").includes("..")) throw new Error(`${code(path)} lies outside the repository.`);
  const file = join(folder, path);
  mkdirSync(entry?.kind === "submodule" ? file : dirname(file), { recursive: true });
  if (entry?.kind === "symlink") symlinkSync(Buffer.from(content), file);
  if (entry?.kind === "file") writeFileSync(file, content, { mode: entry.isExecutable ? 0o755 : 0o644 });
}

async function withTemporaryFolder<T>(use: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "etcd-validate-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
