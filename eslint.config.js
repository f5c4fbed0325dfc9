import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of src that each folder may import from. Imports point inward, towards core. */
const layers = {
  core: [],
  yaml: ["core"],
  etcd: ["core"],
  formats: ["core", "etcd"],
  config: ["core", "yaml"],
  engine: ["core", "yaml", "config", "formats"],
  report: ["core"],
  git: ["core"],
  github: ["core", "engine", "report"],
  app: ["core", "engine", "report", "github"],
  cli: ["core", "config", "engine", "report", "git", "github", "app"],
};

const pureLayers = ["core", "yaml", "etcd", "formats", "config", "engine", "report"];

const layerRules = Object.entries(layers).map(([layer, allowed]) => {
  const barred = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const outward = { regex: `^(\\.\\./)+(${barred.join("|")})/`, message: "Imports point inward." };
  const io = { regex: "^node:(fs|child_process|https?|net|os)", message: "This layer does no I/O." };
  return {
    files: [`src/${layer}/**`],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: pureLayers.includes(layer) ? [outward, io] : [outward] },
      ],
    },
  };
});

export default defineConfig(
  { ignores: ["dist", "coverage"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["src/**/*.ts", "scripts/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": [
        "error",
        { allowNumber: true, allowBoolean: true },
      ],
    },
  },
  layerRules,
);
