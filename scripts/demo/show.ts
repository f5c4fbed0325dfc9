import colours from "picocolors";
import type { FileDiff } from "../../test/github-stand-in/git/diff.js";
import type { CheckRun, ReviewComment } from "../../test/github-stand-in/index.js";
import { linesOf } from "./markdown.js";

export function say(text: string): void {
  console.log(`\n${text}`);
}

export function showHeading(text: string): void {
  say(colours.bold(text));
}

export function showDiff(files: readonly FileDiff[]): void {
  for (const { filename, patch = "" } of files) {
    say(`  ${filename}`);
    for (const line of patch.split("\n")) {
      if (line.startsWith("-")) console.log(`  ${colours.red(line)}`);
      if (line.startsWith("+")) console.log(`  ${colours.green(line)}`);
    }
  }
}

export function showCheck({ name, conclusion, title = "", summary = "" }: CheckRun): void {
  const paint = conclusion === "success" ? colours.green : colours.red;
  showBox(paint(`Check ${name}: ${conclusion ?? "pending"}. ${title}`), summary);
}

export function showComments(comments: readonly ReviewComment[]): void {
  for (const { author, path, line = 1, body } of comments)
    showBox(`${author} commented on ${path}:${line}`, body);
}

function showBox(heading: string, markdown: string): void {
  say(
    [`  ┌ ${colours.bold(heading)}`, ...linesOf(markdown).map((line) => `  │ ${line}`.trimEnd()), "  └"].join(
      "\n",
    ),
  );
}
