/** The root folder is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function inFolder(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** A file's own folder, then each one above it, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folders[0]; folder;) folders.push((folder = folderOf(folder)));
  return folders;
}

export function isUnder(folder: string, path: string): boolean {
  return folder === "" || path.startsWith(`${folder}/`);
}

export function hasSpecExtension(path: string): boolean {
  return /\.(ya?ml|json|tpl|tftpl|tmpl|template|gotmpl|j2)$/i.test(path);
}
