import { createHash } from "node:crypto";
import { lstatSync, type PathLike, readFileSync, readlinkSync } from "node:fs";
import { hasSpecExtension } from "../core/paths.js";
import { code } from "../core/text.js";
import { parseChanges, RAW_DIFF, type Change, type GitEntry } from "./listing.js";
import { decodeName, diskPath, quotedName } from "./names.js";
import type { Repository } from "./repository.js";

/** How the index differs from a commit. */
export async function stagedChanges(repository: Repository, commit: string | undefined): Promise<Change[]> {
  const tree = commit ?? (await emptyTree(repository));
  const changes = parseChanges(
    await repository.git(["diff-index", "--cached", "--ita-invisible-in-index", ...RAW_DIFF, tree]),
  );
  const unmerged = changes.find(({ status }) => status === "U");
  if (unmerged)
    throw new Error(`${code(unmerged.path)} has a merge conflict. Resolve it and stage the result.`);
  return changes;
}

/** How the working tree differs from a commit, with the untracked files that are not ignored. */
export async function workingChanges(repository: Repository, commit: string | undefined): Promise<Change[]> {
  const tree = commit ?? (await emptyTree(repository));
  const [tracked, others] = await Promise.all([
    repository.git(["diff-index", ...RAW_DIFF, tree]).then(parseChanges),
    repository.git(["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  // git gives no id for a file that was touched since it was staged. A name with a slash is another repository.
  const touched = tracked.filter(({ entry, status }) => status === "U" || /^0+$/.test(entry?.id ?? ""));
  const untracked = others.split("\0").filter((name) => name !== "" && !name.endsWith("/"));
  const known = new Set(tracked.map(({ rawName }) => rawName));
  const files = [...touched.map(({ rawName }) => rawName), ...untracked].map((rawName) => ({
    rawName,
    stats: lstatSync(diskPath(repository.root, rawName), { throwIfNoEntry: false }),
  }));
  // Any other new file differs from every commit by its name alone, so it need not be read.
  const hashed = files.filter(
    ({ rawName, stats }) => stats?.isFile() && (known.has(rawName) || hasSpecExtension(rawName)),
  );
  const ids = await hashFiles(
    repository,
    hashed.map(({ rawName }) => rawName),
  );
  const onDisk = files.map(({ rawName, stats }): Change => {
    const [path, file] = [decodeName(rawName), diskPath(repository.root, rawName)];
    if (stats?.isSymbolicLink()) return { path, entry: linkEntry(file, tree) };
    if (stats?.isDirectory())
      return { path, entry: { id: `new:${path}`, kind: "submodule", isExecutable: false } };
    const id = ids.get(rawName) ?? `new:${path}`;
    const load = (): Uint8Array => asCommitted(readFileSync(file), id);
    return {
      path,
      entry: stats && { id, kind: "file", size: stats.size, isExecutable: (stats.mode & 0o100) !== 0, load },
    };
  });
  return [...tracked, ...onDisk];
}

async function emptyTree(repository: Repository): Promise<string> {
  return (await repository.git(["hash-object", "-t", "tree", "--stdin"])).trim();
}

/** git does the hashing, since it knows which line endings and filters a commit would apply. */
async function hashFiles(
  repository: Repository,
  rawNames: readonly string[],
): Promise<Map<string, string | undefined>> {
  if (rawNames.length === 0) return new Map();
  const input = Buffer.from(rawNames.map((name) => `${quotedName(name)}\n`).join(""));
  const ids = (await repository.git(["hash-object", "--stdin-paths"], { input })).split("\n");
  return new Map(rawNames.map((name, index) => [name, ids[index]]));
}

function linkEntry(file: PathLike, sampleId: string): GitEntry {
  const target = readlinkSync(file, "buffer");
  return { id: blobId(target, sampleId), kind: "symlink", isExecutable: false, load: () => target };
}

/** With the line endings that git would store, or else every line would conflict in a merge. */
function asCommitted(content: Buffer, id: string): Buffer {
  if (!content.includes("\r\n")) return content;
  const converted = Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return blobId(converted, id) === id ? converted : content;
}

/** The length of any other id tells which hash the repository uses. */
function blobId(content: Buffer, sampleId: string): string {
  const hash = createHash(sampleId.length === 64 ? "sha256" : "sha1");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex");
}
