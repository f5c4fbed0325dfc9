import { codeSpan } from "../core/text.js";
import { piecesOf, type Piece } from "./prose.js";

const PLAIN_WORD = /^[\p{L}\p{M}\p{N}.,;:'"()?!/%+=‘’“”…–—→×-]*$/u;
/** What GitHub turns into a link or a picture with no markup: an address, a reference, a commit, an emoji. */
const AUTOMATIC = /:\/\/|www\.|gh-\d|\b[\da-f]{7,}\b|:[\w+-]+:/i;

/**
 * Prose with `code spans` as one line of Markdown that cannot mention, link, hide text or load an image.
 * Backslashes do not stop GitHub's mentions and references, so each word that could act is set as code.
 */
export function inert(prose: string): string {
  const pieces = piecesOf(prose).flatMap((piece) => (piece.isCode ? [piece] : quoteActiveWords(piece.text)));
  return joinTouchingCode(pieces)
    .map((piece) => (piece.isCode ? codeSpan(piece.text) : piece.text))
    .join("")
    .replace(/^[-+=:]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** As `inert`, for a cell of a table, where a pipe splits even a code span. */
export function inertCell(prose: string): string {
  return inert(prose).replace(/(\\*)\|/g, "$1$1\\|");
}

function quoteActiveWords(text: string): Piece[] {
  return text.split(/( +)/).flatMap((word) => {
    if (word.trim() === "" || (PLAIN_WORD.test(word) && !AUTOMATIC.test(word))) {
      return [{ text: word, isCode: false }];
    }
    const start = /^[("']{0,3}/.exec(word)?.[0].length ?? 0;
    const end = word.length - (/[.,;:)"'?]*$/.exec(word.slice(-3))?.[0].length ?? 0);
    return [
      { text: word.slice(0, start), isCode: false },
      { text: word.slice(start, end), isCode: true },
      { text: word.slice(end), isCode: false },
    ];
  });
}

/** The backticks of two spans side by side would read as one longer run, and free what they quote. */
function joinTouchingCode(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces.filter(({ text }) => text !== "")) {
    const last = joined.at(-1);
    if (last?.isCode && piece.isCode) joined[joined.length - 1] = { ...last, text: last.text + piece.text };
    else joined.push(piece);
  }
  return joined;
}
