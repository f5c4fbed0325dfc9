import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { readCatalogue } from "./read-catalogue.js";

const CATALOGUE = fileURLToPath(new URL("../../src/formats/kops/releases/catalogue.json", import.meta.url));

const [checkout, output = CATALOGUE] = process.argv.slice(2);
try {
  if (checkout === undefined) throw new Error("usage: npm run kops-releases -- KOPS_CHECKOUT [OUTPUT]");
  const catalogue = readCatalogue(checkout);
  const style = { ...(await resolveConfig(CATALOGUE)), parser: "json" };
  writeFileSync(output, await format(JSON.stringify(catalogue), style));
  console.log(`Wrote ${catalogue.releases.length} releases, as of ${catalogue.asOf}, to ${output}`);
} catch (error) {
  console.error(error instanceof Error ? error.message.trim() : error);
  process.exitCode = 2;
}
