// Builds all that the package ships. npm runs this after `npm ci`, before `npm pack` and for a git install.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";

// Standard output stays clear, as callers of `npm pack` read the tarball's name from it.
function node(...args) {
  execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });
}

// A global install from git comes here without the development dependencies, and with its flags inherited.
if (!existsSync("node_modules/esbuild") || !existsSync("node_modules/typescript")) {
  const locally = ["--global=false", "--location=project", `--prefix=${process.cwd()}`, "--dry-run=false"];
  node(
    process.env.npm_execpath,
    "ci",
    ...locally,
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  );
}

node("scripts/build.js", "--prune");
rmSync("dist/types", { recursive: true, force: true });
node("node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json");
