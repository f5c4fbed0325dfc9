#!/usr/bin/env node
// Most of a small run goes into compiling. So `check` and `diff` start from a script that scripts/precompile.js has
// made of start.ts, with V8's bytecode for it. That is the same program: only the way it is loaded differs.
import { createRequire } from "node:module";

// Set by the build: the paths from here of that script and of the evaluators, and the Node that compiled them.
declare const SCRIPTS: readonly [string, string] | undefined;
declare const BYTECODE_FOR: string;

type Loaders = Readonly<Record<string, (() => unknown) | undefined>>;

const LONG_RUN_MS = 200;

const command = process.argv[2];
const usesGitHub = process.argv.some((argument) => argument.startsWith("--policy-of"));
if (typeof SCRIPTS === "object" && (command === "check" || command === "diff") && !usesGitHub)
  runScripts(SCRIPTS);
else void import("./start.js");

function runScripts([firstScript, evaluatorsScript]: readonly [string, string]): void {
  // Importing a built-in module would also load all that it loads only on demand.
  const require = createRequire(import.meta.url);
  const { existsSync, readFileSync } = require("node:fs") as typeof import("node:fs");
  const { Script } = require("node:vm") as typeof import("node:vm");
  const { pathToFileURL } = require("node:url") as typeof import("node:url");
  const fits = BYTECODE_FOR === `${process.version} ${process.platform} ${process.arch}`;
  // A run of seconds spends more on inlining than that saves: about a tenth of its time. A small one never gets here.
  // V8 reads this flag before it hands work to its compiler threads. To change one that they read can crash it.
  let isLong = false;
  const setInlining = (isOn: boolean): void =>
    (require("node:v8") as typeof import("node:v8")).setFlagsFromString(
      `--${isOn ? "" : "no-"}turbo-inlining`,
    );
  setTimeout(() => {
    isLong = true;
    setInlining(false);
  }, LONG_RUN_MS).unref();
  const open = (script: string): Loaders => {
    const filename = require.resolve(script);
    const bytecode = `${filename}.bytecode`;
    const cachedData = fits && existsSync(bytecode) ? readFileSync(bytecode) : undefined;
    // V8 accepts bytecode only under the flags that it was made with.
    if (isLong) setInlining(true);
    const compiled = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
    if (isLong) setInlining(false);
    const start = compiled.runInThisContext() as (load: (id: string) => unknown, url: string) => Loaders;
    return start(load, pathToFileURL(filename).href);
  };
  let evaluators: Loaders | undefined;
  const load = (id: string): unknown => {
    if (!id.startsWith("other:")) return require(id);
    const path = id.slice("other:".length);
    return (first[path] ?? (evaluators ??= open(evaluatorsScript))[path])?.();
  };
  const first = open(firstScript);
  load("other:src/cli/start.ts");
}
