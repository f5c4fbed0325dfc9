import type { FileTree } from "../core/file-tree.js";
import { fileNameOf, foldersAbove, inFolder } from "../core/paths.js";

const INCLUDES = /\b(?:include|import|from|Files\.Get|file|readFile)[ (]+["']([^"'\n]{1,200})["']/g;

/** The files that a template includes, by the name that it uses for them. Where they are sought is up to its engine. */
export function snippetsNamedIn(text: string, tree: FileTree): Map<string, readonly string[]> {
  const names = new Set([...text.matchAll(INCLUDES)].map(([, name]) => name ?? ""));
  return new Map(
    [...names]
      .map((name) => [name, tree.filesNamed(fileNameOf(name))] as const)
      .filter(([, paths]) => paths.length > 0),
  );
}

/** Whether a file that is no spec reads like a part of one that bears on etcd. */
export function mayBeSnippet(text: string): boolean {
  return /^[ \t-]*(etcd|etcdClusters|etcdMembers|kubernetesVersion):/m.test(text);
}

/** Where the templates that include a snippet are looked for. */
export function includersOf(snippet: string, tree: FileTree): string[] {
  return foldersAbove(snippet).flatMap((folder) => [
    ...tree.specFilesIn(folder),
    ...tree.specFilesIn(inFolder(folder, "templates")),
  ]);
}
