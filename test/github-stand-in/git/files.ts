import type { GitStore, TreeEntry } from "./store.js";

export type Content = string | Uint8Array | { readonly symlink: string } | { readonly submodule: string };

/** New contents by path. Null deletes the file. */
export type Changes = Readonly<Record<string, Content | null>>;

export type Edit = readonly [path: string, entry: TreeEntry | undefined];

export function commitChanges(git: GitStore, parent: string | undefined, changes: Changes): string {
  const edits = Object.entries(changes).map(([path, content]): Edit => [path, entryOf(git, content)]);
  const tree = editTree(git, parent && git.commit(parent).tree, edits);
  return git.writeCommit(tree, parent ? [parent] : [], "Change files");
}

function entryOf(git: GitStore, content: Content | null): TreeEntry | undefined {
  if (content === null) return undefined;
  if (typeof content === "object" && "submodule" in content)
    return { mode: "160000", sha: content.submodule };
  if (typeof content === "object" && "symlink" in content) {
    return { mode: "120000", sha: git.writeBlob(Buffer.from(content.symlink)) };
  }
  return { mode: "100644", sha: git.writeBlob(Buffer.from(content)) };
}

/** Rewrites only the folders that the edits touch. */
export function editTree(git: GitStore, sha: string | undefined, edits: readonly Edit[]): string {
  const tree = new Map(git.trees.get(sha ?? ""));
  const below = new Map<string, Edit[]>();
  for (const [path, entry] of edits) {
    const [name = "", ...rest] = path.split("/");
    if (rest.length > 0)
      below
        .set(name, below.get(name) ?? [])
        .get(name)
        ?.push([rest.join("/"), entry]);
    else if (entry) tree.set(name, entry);
    else tree.delete(name);
  }
  for (const [name, inner] of below) {
    const folder = editTree(git, tree.get(name)?.sha, inner);
    if (git.trees.get(folder)?.size) tree.set(name, { mode: "40000", sha: folder });
    else if (tree.get(name)?.mode === "40000") tree.delete(name);
  }
  return git.writeTree(tree);
}

/** Every entry under a tree, each folder before its contents. */
export function* walk(git: GitStore, sha: string, prefix = ""): Generator<readonly [string, TreeEntry]> {
  for (const [name, entry] of git.trees.get(sha) ?? []) {
    yield [prefix + name, entry];
    if (entry.mode === "40000") yield* walk(git, entry.sha, `${prefix}${name}/`);
  }
}

export function filesOf(git: GitStore, commit: string): Map<string, TreeEntry> {
  return new Map([...walk(git, git.commit(commit).tree)].filter(([, entry]) => entry.mode !== "40000"));
}
