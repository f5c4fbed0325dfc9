import { changedPaths, type Snapshot } from "../../src/core/snapshot.js";

/** Every file of a snapshot as text, by path. */
export async function contentsOf(snapshot: Snapshot): Promise<Record<string, string>> {
  const files = await snapshot.read([...(await snapshot.list()).keys()]);
  return Object.fromEntries([...files].map(([path, bytes]) => [path, Buffer.from(bytes).toString()]));
}

export async function differences(before: Snapshot, after: Snapshot): Promise<string[]> {
  return changedPaths(await before.list(), await after.list()).sort();
}

export const ODD_NAMES = ["a b.yaml", "new\nline.yaml", 'q"\\.yaml', "-x.yaml", ":tab\t.yaml", "集群/é.yaml"];
