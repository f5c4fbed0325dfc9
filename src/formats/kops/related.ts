import { groupBy } from "../../core/collections.js";
import type { Document } from "../../core/document.js";
import type { Scope, Side } from "../../core/format.js";
import { folderOf, foldersAbove } from "../../core/paths.js";
import { assignGroups } from "./ownership.js";
import { pinFileAt, pinFilesOf } from "./pins/pin-files.js";
import { pinsAmong } from "./pins/pins.js";

/** The clusters that changed groups and pins bear on, and the groups and pins of every cluster to be judged. */
export function related(scope: Scope): string[] {
  const { changed, tree } = scope;
  const repinned = repinnedFolders(scope);
  const isChanged = ({ path }: Document): boolean => changed.has(path);
  const isRepinned = ({ path }: Document): boolean =>
    foldersAbove(path).some((folder) => repinned.has(folder));

  const sides = [scope.base, scope.head].map((side) => assignGroups(side.documents));
  const judged = sides
    .flatMap(({ clusters }) => [...clusters])
    .filter(([cluster, groups]) => isChanged(cluster) || groups.some(isChanged) || isRepinned(cluster))
    .map(([cluster]) => cluster);
  const seekers = sides.flatMap(({ strays }) => strays.filter(isChanged));

  const searched = new Set([...repinned, ...judged.map(({ path }) => folderOf(path))]);
  return [
    ...outermost(searched).flatMap((folder) => tree.specFilesUnder(folder)),
    ...foldersAboveAll(seekers).flatMap((folder) => tree.specFilesIn(folder)),
    ...foldersAboveAll(judged).flatMap((folder) => pinFilesOf(tree, folder)),
  ];
}

/** The folders whose pins this change alters, as against the other contents of the files that hold them. */
function repinnedFolders({ changed, base, head }: Scope): Set<string> {
  const stated = (side: Side, paths: readonly string[]): string => {
    const { versions, skipFlags } = pinsAmong(side, paths);
    return [...new Set(versions.map(({ value }) => value))].sort().join() + String(skipFlags.length > 0);
  };
  const byFolder = groupBy(changed, (path) => pinFileAt(path)?.folder);
  return new Set(
    [...byFolder]
      .filter(([, paths]) => stated(base, paths) !== stated(head, paths))
      .map(([folder]) => folder),
  );
}

function foldersAboveAll(documents: readonly Document[]): string[] {
  return [...new Set(documents.flatMap(({ path }) => foldersAbove(path)))];
}

function outermost(folders: ReadonlySet<string>): string[] {
  return [...folders].filter(
    (folder) => folder === "" || !foldersAbove(folder).some((above) => folders.has(above)),
  );
}
