import type { Files } from "../../../core/files.js";
import { fileNameOf, folderOf } from "../../../core/paths.js";

export type PinSyntax = "tool-versions" | "mise" | "aqua" | "script";

export interface PinFile {
  readonly syntax: PinSyntax;
  /** The folder for which, and below which, its pin holds. */
  readonly folder: string;
}

const WORKFLOWS = ".github/workflows";

/** The folders in which tools keep a file that applies to the folder above. */
const TOOL_FOLDERS = [".config/mise", ".config", ".mise", "mise", ".aqua", "aqua", WORKFLOWS];

const NESTED_MISE = /(?:^|\/)(?:\.config\/mise(?:\/config)?|\.?mise\/config)\.toml$/;
const NESTED_AQUA = /(?:^|\/)\.?aqua\/aqua\.ya?ml$/;
const SCRIPT =
  /^(?:(?:gnu)?makefile|\.envrc|(?:docker|container)file(?:\..+)?)$|\.(?:mk|sh|bash|dockerfile)$/i;

/** What kind of file this is, if it is one that may pin a kOps release. */
export function pinFileAt(path: string): PinFile | undefined {
  const [folder, name] = [folderOf(path), fileNameOf(path)];
  if (folder === WORKFLOWS && /\.ya?ml$/.test(name)) return { syntax: "script", folder: "" };
  if (NESTED_MISE.test(path)) return { syntax: "mise", folder: path.replace(NESTED_MISE, "") };
  if (NESTED_AQUA.test(path)) return { syntax: "aqua", folder: path.replace(NESTED_AQUA, "") };
  if (name === ".tool-versions") return { syntax: "tool-versions", folder };
  if (/^\.?mise\.toml$/.test(name)) return { syntax: "mise", folder };
  if (/^\.?aqua\.ya?ml$/.test(name)) return { syntax: "aqua", folder };
  return SCRIPT.test(name) ? { syntax: "script", folder } : undefined;
}

/** The files that may pin a release for exactly this folder. */
export function pinFilesOf(files: Files, folder: string): string[] {
  const isPin = (path: string): boolean => pinFileAt(path)?.folder === folder;
  return files.filesIn(folder, isPin, TOOL_FOLDERS).toSorted();
}
