import { groupBy } from "../core/collections.js";
import { printable } from "../core/text.js";

export interface Piece {
  readonly text: string;
  readonly isCode: boolean;
}

/** Splits prose into text and the contents of its code spans, on one line. Backticks pair as in CommonMark. */
export function piecesOf(prose: string): Piece[] {
  const line = printable(prose).trim();
  const runs = [...line.matchAll(/`+/g)].map(({ index, 0: run }) => ({
    start: index,
    end: index + run.length,
  }));
  const closers = new Map(
    [...groupBy(runs, (run) => run.end - run.start).values()].flatMap((alike) =>
      alike.map((run, index) => [run, alike[index + 1]] as const),
    ),
  );
  const pieces: Piece[] = [];
  let position = 0;
  for (const opener of runs) {
    const closer = closers.get(opener);
    if (opener.start < position || !closer) continue;
    pieces.push(
      { text: line.slice(position, opener.start), isCode: false },
      { text: unpadded(line.slice(opener.end, closer.start)), isCode: true },
    );
    position = closer.end;
  }
  pieces.push({ text: line.slice(position), isCode: false });
  return pieces.filter((piece) => piece.text !== "");
}

/** Prose without the backticks of its code spans. */
export function unquoted(prose: string): string {
  return piecesOf(prose)
    .map((piece) => piece.text)
    .join("");
}

function unpadded(content: string): string {
  const isPadded = content.startsWith(" ") && content.endsWith(" ") && content.trim() !== "";
  return isPadded ? content.slice(1, -1) : content;
}

/** A line of a file with each control character replaced by one space, so that columns stay true. */
export function printableLine(line: string): string {
  return line.replace(/[^ -~]/gu, (character) => printable(character));
}
