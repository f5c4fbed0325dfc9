import { type Config, CONFIG_PATHS, type ConfigProblem, DEFAULT_CONFIG } from "../config/config.js";
import type { Policy } from "../core/report.js";
import type { Snapshot } from "../core/snapshot.js";
import { formats } from "../formats/formats.js";
import { ReadError } from "../yaml/read-error.js";
import { configurableRuleIds } from "./rules.js";
import { readTexts } from "./texts.js";

export { CONFIG_PATH } from "../config/config.js";

export interface Configuration {
  /** Undefined where the file is invalid. */
  readonly config: Config | undefined;
  readonly problems: readonly ConfigProblem[];
  readonly file?: { readonly path: string; readonly text: string };
}

export async function configurationOf(snapshot: Snapshot): Promise<Configuration> {
  const entries = await snapshot.list();
  const [path, second] = CONFIG_PATHS.filter((each) => entries.has(each));
  if (path === undefined) return { config: DEFAULT_CONFIG, problems: [] };
  // The schema library is loaded only where there is a file, since it would double the time of a small run.
  const [{ parseConfig, unreadableConfig }, texts] = await Promise.all([
    import("../config/parse-config.js"),
    readTexts(snapshot, entries, [path]),
  ]);
  const text = texts.get(path) ?? "";
  if (text instanceof ReadError)
    return { config: undefined, problems: [unreadableConfig(path, text)], file: { path, text: "" } };
  const parsed = second
    ? {
        problems: [
          {
            path: second,
            line: 1,
            field: "",
            message: "There are two configuration files, `.yml` and `.yaml`. Keep one.",
          },
        ],
      }
    : parseConfig(path, text, configurableRuleIds());
  return { config: undefined, problems: [], ...parsed, file: { path, text } };
}

/** Undefined where there is no configuration file. */
export async function configProblems(snapshot: Snapshot): Promise<readonly ConfigProblem[] | undefined> {
  const { file, problems } = await configurationOf(snapshot);
  return file && problems;
}

export async function policyOf(snapshot: Snapshot): Promise<Policy> {
  return ((await configurationOf(snapshot)).config ?? DEFAULT_CONFIG).policy;
}

/** Whether a file that is no spec can bear on a verdict, as the configuration and version pins do. */
export function isVerdictInput(path: string): boolean {
  return CONFIG_PATHS.includes(path) || formats.some((format) => format.isInput?.(path));
}
