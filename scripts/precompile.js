// Makes the script that src/cli/main.ts runs for `check` and `diff`: one file, with its bytecode beside it.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

/** The source loads `yaml` on demand through `createRequire`, where the bundler would not see it. */
const bundleLazyYaml = {
  name: "bundle-lazy-yaml",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:module$/ }, ({ path }) => ({ path, namespace: "lazy" }));
    onLoad({ filter: /./, namespace: "lazy" }, () => ({
      contents: `export const createRequire = () => (id) => (id === "yaml" ? require("yaml") : require(id));`,
      resolveDir: ".",
    }));
  },
};

export async function precompile(options) {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: ["src/cli/start.ts"],
    format: "cjs",
    metafile: true,
    minifyWhitespace: true,
    lineLimit: 200,
    external: ["audit", "rules", "pr", "doctor", "serve"].map((other) => `./commands/${other}.js`),
    define: { "import.meta.url": "undefined" },
    plugins: [bundleLazyYaml],
  });
  const source = `(function (require) {${outputFiles[0].text}\n})`;
  const node = `${process.version} ${process.platform} ${process.arch}`;
  // V8 ties bytecode to its source only by length, so the name must do the rest.
  const hash = createHash("sha256").update(source).update(node).digest("hex").slice(0, 16);
  const script = `./chunks/precompiled-${hash}.js`;
  const files = [
    { path: resolve("dist", script), contents: source },
    { path: resolve("dist", `${script}.bytecode`), contents: bytecodeOf(source) },
    { path: resolve("dist/third-party-licences.txt"), contents: licencesOf(Object.keys(metafile.inputs)) },
  ];
  return { script, node, files };
}

/** V8 compiles a function at its first call unless told otherwise, and accepts bytecode only under its own flags. */
function bytecodeOf(source) {
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** The script holds copies of some dependencies, so their notices ship with it. */
function licencesOf(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const noticeOf = (folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(resolve(folder, file), "utf8")}`;
  };
  return [...folders].sort().map(noticeOf).join("\n\n");
}
