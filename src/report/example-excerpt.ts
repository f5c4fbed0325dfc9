import { stringify } from "yaml";
import type { Example, ExampleFiles } from "../core/example.js";
import type { RuleInfo } from "../core/rule.js";
import { diffLines, type DiffLine } from "./line-diff.js";

/** The lines of one file's diff, by its title. */
type Diffs = ReadonlyMap<string, readonly DiffLine[]>;

/** Each example as a short diff: what changes, what sets it apart from the other, and the keys above those. */
export function exampleExcerpts({ examples }: RuleInfo): { bad: string[]; good: string[] } {
  const [bad, good] = [diffsOf(examples.bad), diffsOf(examples.good)];
  return { bad: excerptOf(bad, good), good: excerptOf(good, bad) };
}

function diffsOf(example: Example): Diffs {
  const { base, head, ancestor } = example();
  if (!ancestor) return new Map(diffsBetween(base, head));
  return new Map([
    ...diffsBetween(ancestor, base, ", on the target branch"),
    ...diffsBetween(ancestor, head, ", in the pull request"),
  ]);
}

function diffsBetween(before: ExampleFiles, after: ExampleFiles, where = ""): [string, DiffLine[]][] {
  const paths = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...paths].map((path) => [path + where, diffLines(linesOf(before[path]), linesOf(after[path]))]);
}

function linesOf(file: ExampleFiles[string] | undefined): string[] {
  if (file === undefined) return [];
  const options = { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 } as const;
  const text = typeof file === "string" ? file : file.map((each) => stringify(each, options)).join("---\n");
  return text.trimEnd().split("\n");
}

const FILE_STATES = { "+": " (new)", "-": " (deleted)", " ": " (unchanged)", edited: "" };
const SHORT_FILE = 6;

function excerptOf(diffs: Diffs, others: Diffs): string[] {
  return [...diffs].flatMap(([title, lines]) => {
    const [state, other] = [stateOf(lines), others.get(title)];
    const telling = other ? differencesFrom(other, lines) : new Set(state === " " ? lines.keys() : []);
    const editedThere = new Set(editsOf(other ?? []).map(({ text }) => text));
    const edits = new Set(editsOf(lines));
    lines.forEach((line, index) => (edits.has(line) || editedThere.has(line.text)) && telling.add(index));
    if (telling.size === 0 && state === " ") return [];
    const shown = lines.length <= SHORT_FILE ? new Set(lines.keys()) : withContext(lines, telling);
    const body = lines.filter((_, index) => shown.has(index)).map(({ sign, text }) => `${sign} ${text}`);
    return [`# ${title}${FILE_STATES[state]}`, ...body];
  });
}

function stateOf([first, ...rest]: readonly DiffLine[]): keyof typeof FILE_STATES {
  return first && rest.every(({ sign }) => sign === first.sign) ? first.sign : "edited";
}

/** None for a file that is new or deleted as a whole. */
function editsOf(lines: readonly DiffLine[]): DiffLine[] {
  return stateOf(lines) === "edited" ? lines.filter(({ sign }) => sign !== " ") : [];
}

/** Where a file's lines are not those of the same file in the other example. */
function differencesFrom(other: readonly DiffLine[], own: readonly DiffLine[]): Set<number> {
  const textsOf = (lines: readonly DiffLine[]): string[] => lines.map(({ text }) => text);
  const differing = new Set<number>();
  let index = 0;
  for (const { sign, text } of diffLines(textsOf(other), textsOf(own))) {
    if (sign === "+") differing.add(index);
    // For a line that only the other has, show the key under which it is missing.
    if (sign === "-") differing.add(parentOf(own, index, depthOf(text)) ?? 0);
    else index += 1;
  }
  return differing;
}

function withContext(lines: readonly DiffLine[], telling: ReadonlySet<number>): Set<number> {
  const shown = new Set(lines.flatMap(({ text }, index) => (/^(kind:|---)/.test(text) ? [index] : [])));
  for (const start of telling) {
    for (let index: number | undefined = start; index !== undefined;) {
      shown.add(index);
      index = parentOf(lines, index, depthOf(lines[index]?.text ?? ""));
    }
  }
  return shown;
}

function parentOf(lines: readonly DiffLine[], below: number, depth: number): number | undefined {
  const index = lines.slice(0, below).findLastIndex(({ text }) => depthOf(text) < depth);
  return index < 0 ? undefined : index;
}

/** A list's dash counts as half a level, so that an item's first line is the parent of its other lines. */
function depthOf(line: string): number {
  const indent = line.length - line.trimStart().length;
  return line.startsWith("- ", indent) ? indent + 1 : indent;
}
