import { execFileSync } from "node:child_process";
import compare from "semver/functions/compare.js";
import valid from "semver/functions/valid.js";
import { z } from "zod";
import { type Catalogue, minorOf } from "../../src/formats/kops/releases/catalogue.js";
import { readRelease } from "./read-release.js";
import { catalogueSchema } from "./schema.js";

const FIRST_MINOR = 24;

/** The catalogue that the tags of a kOps checkout give, checked against its schema. */
export function readCatalogue(checkout: string): Catalogue {
  const git = (...args: string[]): string =>
    execFileSync("git", ["-C", checkout, ...args], {
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 26,
    });
  const dateOf = (tag: string): string => git("log", "-1", "--format=%as", tag).trim();

  const releases = listedAmong(git("tag", "--list", "v1.*").split("\n")).map((kops) => {
    const tag = `refs/tags/v${kops}`;
    try {
      return readRelease(kops, dateOf(tag), (path) => git("show", `${tag}:${path}`));
    } catch (error) {
      throw new Error(`v${kops}: ${error instanceof Error ? error.message : String(error)}`, {
        cause: error,
      });
    }
  });
  if (releases.length === 0)
    throw new Error(`${checkout} has no kOps release tags; run git fetch --tags there`);

  const lastCommit = git("log", "-1", "--format=%cs").trim();
  const asOf = [lastCommit, ...releases.map(({ date }) => date)].sort().at(-1);
  const checked = catalogueSchema.safeParse({ asOf, releases });
  if (!checked.success) throw new Error(z.prettifyError(checked.error));
  return checked.data;
}

/** Every final release, and the pre-releases of a minor that has no final one yet. */
function listedAmong(tags: readonly string[]): string[] {
  const versions = tags
    .flatMap((tag) => valid(tag) ?? [])
    .filter((version) => minorOf(version) >= FIRST_MINOR);
  const released = new Set(versions.filter((version) => !version.includes("-")).map(minorOf));
  return versions
    .filter((version) => !version.includes("-") || !released.has(minorOf(version)))
    .sort(compare);
}
