// Bundles the source, since loading some two hundred modules one by one would double the time of a small run.
// With --prune it also removes the chunks of earlier builds, which a running process may still need.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const CHUNKS = resolve("dist/chunks");

const { outputFiles } = await build({
  entryPoints: { cli: "src/cli/main.ts", action: "src/cli/action/main.ts", index: "src/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  logLevel: "warning",
  write: false,
});

// Chunks go first and each file is renamed into place, so dist/ can be run at any moment of a build.
mkdirSync(CHUNKS, { recursive: true });
const isEntry = ({ path }) => Number(!path.startsWith(CHUNKS));
for (const { path, contents, text } of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, contents, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(draft, path);
}

if (process.argv.includes("--prune")) {
  const current = new Set(outputFiles.map(({ path }) => path));
  for (const name of readdirSync(CHUNKS)) {
    if (!current.has(resolve(CHUNKS, name))) rmSync(resolve(CHUNKS, name));
  }
}
