import type { Snapshot } from "../core/snapshot.js";
import { code } from "../core/text.js";
import type { GitHubApi } from "./api.js";
import { BlobReader } from "./blobs.js";
import { createObjectCache, type ObjectCache } from "./object-cache.js";
import type { Repository } from "./repository.js";
import { TreeReader } from "./trees.js";

/**
 * Gives the snapshot of any commit of a repository, a fork's commits included. Make one for each run: its
 * snapshots share their requests, and their failures.
 */
export function snapshotsOf(
  api: GitHubApi,
  repository: Repository,
  cache: ObjectCache = createObjectCache(),
): (commit: string) => Snapshot {
  const trees = new TreeReader(api, repository, cache);
  const blobs = new BlobReader(api, repository, cache);
  return (commit) => ({
    list: () => trees.list(commit),
    async read(paths) {
      const files = await trees.list(commit);
      const contents = paths.map(async (path) => {
        const file = files.get(path);
        if (!file || file.kind === "submodule") throw new Error(`${code(path)} is not a file in ${commit}`);
        return [path, await blobs.read(file)] as const;
      });
      return new Map(await Promise.all(contents));
    },
  });
}
