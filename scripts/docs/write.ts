import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { generatedFiles, RULES_FOLDER } from "./pages.js";

const files = generatedFiles();
rmSync(RULES_FOLDER, { recursive: true, force: true });
mkdirSync(RULES_FOLDER, { recursive: true });
for (const [path, text] of files) writeFileSync(path, text);
console.log(`Wrote ${[...files.keys()].join(", ")}`);
