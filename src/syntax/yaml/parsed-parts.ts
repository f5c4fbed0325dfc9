import type { Entry } from "../../core/node.js";

/** An entry or an item, with the rows up to the content that follows it, and the number of values in it. */
export interface ParsedPart {
  readonly entry: Entry;
  readonly lines: readonly string[];
  readonly row: number;
  readonly nextRow: number;
  readonly depth: number;
  readonly values: number;
}

/** A shorter part is parsed again sooner than it is found. */
const FEWEST_LINES = 8;

/**
 * The long parts of one file that have been parsed. Two versions of a file are mostly the same, and share these
 * parts of their trees, which nearly halves the time and the memory that a large change takes to read.
 */
export class ParsedParts {
  private readonly byLine = new Map<number, ParsedPart[]>();
  private isFirstVersion = true;

  /** The parts hold on to their file's lines, so they are let go once the second version has been read. */
  endVersion(): void {
    if (!this.isFirstVersion) this.byLine.clear();
    this.isFirstVersion = !this.isFirstVersion;
  }

  keep(part: ParsedPart): void {
    if (!this.isFirstVersion || part.nextRow - part.row < FEWEST_LINES) return;
    const { line } = part.entry;
    this.byLine.set(line, [...(this.byLine.get(line) ?? []), part]);
  }

  /** A part that starts at the same place, and whose lines are the same up to and with the one that ends it. */
  find(
    lines: readonly string[],
    row: number,
    line: number,
    column: number,
    depth: number,
  ): ParsedPart | undefined {
    if (this.isFirstVersion) return undefined;
    return this.byLine.get(line)?.find((part) => {
      if (part.row !== row || part.entry.column !== column || part.depth !== depth) return false;
      for (let each = row; each <= part.nextRow; each += 1)
        if (part.lines[each] !== lines[each]) return false;
      return true;
    });
  }
}
