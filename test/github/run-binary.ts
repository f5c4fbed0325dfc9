import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

const BINARY = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs the built command with no other environment. It must not block, since the stand-in shares the process. */
export function runBinary(
  args: readonly string[],
  env: Record<string, string | undefined>,
): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [BINARY, ...args], { env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}
