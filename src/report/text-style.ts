import picocolors from "picocolors";
import type { Severity } from "../core/rule.js";
import { printable } from "../core/text.js";

export interface TextOptions {
  readonly colour?: boolean;
  /** Prose is wrapped to this many columns. By default it is not wrapped. */
  readonly width?: number;
}

type Paint = (text: string) => string;

export type Style = Readonly<Record<Severity | "good" | "bold" | "dim" | "gutter", Paint>> & {
  /** Prose after a prefix, with any further lines indented to its start. */
  wrap(prefix: string, prose: string, paint?: Paint): string;
};

export function styleOf({ colour = false, width = Infinity }: TextOptions): Style {
  const { red, yellow, cyan, green, bold, dim, blue } = picocolors.createColors(colour);
  return {
    error: red,
    warning: yellow,
    notice: cyan,
    good: green,
    bold,
    dim,
    gutter: blue,
    wrap(prefix, prose, paint = (text) => text) {
      const indent = columnsOf(prefix);
      const lines = wrapped(printable(prose), Math.max(40, width - indent));
      return prefix + lines.map((line) => paint(line)).join(`\n${" ".repeat(indent)}`);
    },
  };
}

/** Blocks with a blank line between them, ending in a newline. */
export function textBlocks(...blocks: readonly (string | undefined)[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Pads every cell but a row's last to the width of its column. */
export function aligned(rows: readonly (readonly string[])[]): string[][] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, columnsOf(cell))));
  }
  return rows.map((row) =>
    row.map((cell, column) =>
      column < row.length - 1 ? cell + " ".repeat((widths[column] ?? 0) - columnsOf(cell)) : cell,
    ),
  );
}

/** How wide a terminal draws a text: colour codes and accents take no room, and East Asian scripts double. */
export function columnsOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return text
    .replace(/\p{Cc}\[\d+m|\p{M}/gu, "")
    .replace(/[\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60\p{Emoji_Presentation}]/gu, "  ").length;
}

function wrapped(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const lines: string[] = [];
  for (const word of line.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
