import { distance } from "fastest-levenshtein";
import { isShortName, maskValue } from "./secrets.js";

const LONGEST_QUOTE = 200;

/** One line with no control or direction-changing characters, safe for a terminal or a log. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u200e\u200f\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

/** A Markdown code span that no content can break out of. */
export function codeSpan(text: string): string {
  const content = printable(text);
  if (content.trim() === "") return `\`"${content}"\``;
  const longestRun = (content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = /^[` ]|[` ]$/.test(content) ? " " : "";
  return `${fence}${padding}${content}${padding}${fence}`;
}

/** Quotes a repository's text in a message, without secrets and cut to a readable length. Every such text goes through here. */
export function code(value: string | number | boolean): string {
  const text = String(value);
  if (isShortName(text)) return `\`${text}\``;
  return codeSpan(cut(maskValue("", cut(text, 2 * LONGEST_QUOTE)), LONGEST_QUOTE));
}

/** Ends a longer text with an ellipsis, never in the middle of a character. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[], conjunction: "and" | "or" = "and"): string {
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1) ?? ""}`;
}

/** "5,000". The built-in way loads locale data, which takes a tenth of a small run. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 member", "3 members". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** The valid name with the fewest edits from `written`, and whether it is close enough to be a typo. */
export function nearestName(
  written: string,
  names: Iterable<string>,
): { name: string; close: boolean } | undefined {
  const typed = written.slice(0, LONGEST_QUOTE).toLowerCase();
  let nearest: { name: string; edits: number } | undefined;
  for (const name of names) {
    const edits = distance(typed, name.toLowerCase());
    if (!nearest || edits < nearest.edits) nearest = { name, edits };
  }
  return (
    nearest && {
      name: nearest.name,
      close: nearest.edits <= Math.ceil(nearest.name.length / 4),
    }
  );
}
