/** The source of a pattern for an unquoted value that is one word. */
export const WORD = String.raw`[\w/][!-~]*(?<!:)`;
/** The same for an everyday key, with its colon. */
export const PLAIN_KEY = String.raw`\w[\w./-]{0,500}:`;

/** V8 copies a slice up to this length. A longer one points into its file, which the table would keep in memory. */
const LONGEST_COPIED = 12;

const recent = new Array<string>(1024).fill("");

/** A part of a line. Specs repeat the same short keys and values, and one string for each saves a fifth of a tree. */
export function wordIn(line: string, start: number, end: number): string {
  const word = line.slice(start, end);
  const { length } = word;
  if (length === 0 || length > LONGEST_COPIED) return word;
  const slot = (word.charCodeAt(0) * 131 + word.charCodeAt(length - 1) * 17 + length) % recent.length;
  const known = recent[slot];
  return known === word ? known : (recent[slot] = word);
}
