import { printable } from "../core/text.js";
import type { TextOptions } from "../report/text-style.js";

const WIDEST_PROSE = 120;

export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printError(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  process.stderr.write(`etcd-validate: ${printable(message).trim()}\n`);
}

/** Colour and wrapping are for a terminal. NO_COLOR turns colour off, and FORCE_COLOR on. */
export function textOptions(): TextOptions {
  const { isTTY, columns } = process.stdout as Partial<NodeJS.WriteStream>;
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== "0" : isTTY === true && TERM !== "dumb";
  return { colour: !NO_COLOR && isWanted, width: columns ? Math.min(columns, WIDEST_PROSE) : undefined };
}
