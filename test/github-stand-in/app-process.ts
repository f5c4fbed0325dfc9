import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { GitHub } from "./index.js";
import { until } from "./until.js";

export interface AppProcess {
  readonly url: string;
  readonly pid: number;
  /** All that it has printed so far. */
  output(): string;
  /** Resolves with the exit status, which is null when the signal ended it. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

const BINARY = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Probot takes port 0 for its default, so a free one has to be found first. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs the built App against the stand-in, and has the webhooks sent to it. */
export async function startAppProcess(
  github: GitHub,
  environment: Readonly<Record<string, string>> = {},
): Promise<AppProcess> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // An empty folder and a bare environment keep a developer's own .env and credentials out.
  const cwd = mkdtempSync(join(tmpdir(), "etcd-validate-app-"));
  const env = {
    ...github.appEnvironment,
    NODE_ENV: "production",
    HOST: "127.0.0.1",
    PORT: String(port),
    ...environment,
  };
  const child = spawn(process.execPath, [BINARY, "serve"], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const kill = (): boolean => child.kill("SIGKILL");
  process.once("exit", kill);

  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (output += text));
  }
  let running = true;
  const ended = once(child, "close").then(() => {
    running = false;
    process.off("exit", kill);
    rmSync(cwd, { recursive: true, force: true });
    return child.exitCode;
  });

  await until(() => {
    if (!running) throw new Error(`The App did not start:\n${output}`);
    return fetch(`${url}/ping`).then(
      (response) => response.text(),
      () => undefined,
    );
  }, "the App to listen").catch((error: unknown) => {
    kill();
    throw error;
  });
  github.webhooks.sendTo(url);
  return {
    url,
    pid: child.pid ?? 0,
    output: () => output,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}
