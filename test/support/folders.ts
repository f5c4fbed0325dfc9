import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "@jest/globals";

/** Content by path. Null deletes the file. */
export type Edits = Readonly<Record<string, string | Uint8Array | null>>;

const made: string[] = [];
afterAll(() => made.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** The same git on every machine, whatever its user has set. */
export const GIT_ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
};

/** A temporary folder, removed when the test file ends. */
export function folderWith(files: Edits = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "etcd-validate-test-"));
  made.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Edits): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
}

export function git(folder: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const options = { cwd: folder, env: GIT_ENVIRONMENT, encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync("git", [...identity, ...args], options).trim();
}

/** Commits the edits and all else that has changed, and gives the commit's id. */
export function commit(folder: string, files: Edits, subject = "Change"): string {
  writeFiles(folder, files);
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "--message", subject);
  return git(folder, "rev-parse", "HEAD");
}

/** A repository on `main`, with one commit if it is given files. */
export function repositoryWith(files?: Edits, ...initOptions: string[]): string {
  const folder = folderWith();
  git(folder, "init", "--initial-branch=main", ...initOptions);
  if (files) commit(folder, files, "Start");
  return folder;
}

export function cloneOf(origin: string, ...options: string[]): string {
  const folder = folderWith();
  git(folder, "clone", ...options, `file://${origin}`, ".");
  return folder;
}
