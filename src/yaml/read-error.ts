import { grouped } from "../core/text.js";
import { LIMITS } from "./limits.js";

/** Why a file cannot be read. With `template`, the file may be sound and merely beyond this reader. */
export class ReadError extends Error {
  constructor(
    readonly kind: "syntax" | "limit" | "not-text" | "template",
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

const UNITS: Record<keyof typeof LIMITS, string> = {
  bytes: "bytes in a file",
  documents: "documents in a file",
  values: "values in a file, with aliases expanded",
  depth: "levels of nesting",
  tokens: "tokens in one anchored, tagged or unsound part",
  templateTags: "template tags in a file",
};

export function overLimit(limit: keyof typeof LIMITS, line: number): ReadError {
  return new ReadError("limit", line, `it is over the limit of ${grouped(LIMITS[limit])} ${UNITS[limit]}`);
}

/** Runs a reader, and gives its ReadError as a value. */
export function attempt<T>(read: () => T): T | ReadError {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReadError) return error;
    throw error;
  }
}
