// Bundles the source, since loading some two hundred modules one by one would double the time of a small run.
import { chmodSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);
