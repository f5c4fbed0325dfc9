import { END, type End, type LineReader } from "./line-reader.js";

const VALUE = String.raw`(?:[\w/][!-~]*(?<!:)|"[^"\\]*"|\{\}|\[\])`;
const BARE_LINE = new RegExp(String.raw`(?:- )?(?:\w[\w./-]{0,500}:(?: ${VALUE})?|${VALUE})$`, "y");
const DEEPEST = 50;

/**
 * Passes over the block under a key, building nothing, if each of its lines is a bare key, item or one-word
 * value and they nest soundly. Gives where it ends. Otherwise the reader is left anywhere.
 */
export function skim(reader: LineReader, keyIndent: number): End | undefined {
  // The collections that are open, each as twice its column, plus one for a list.
  const open: number[] = [];
  /** The column of the last key, while it waits for its value. */
  let waiting = keyIndent;
  let [values, endLine, endColumn] = [0, 0, 0];
  for (reader.row += 1; ; reader.row += 1) {
    const indent = reader.nextContent();
    const isItem = indent !== END && reader.atDash();
    if (indent < keyIndent || (indent === keyIndent && !isItem)) break;
    if (reader.matchEnd(BARE_LINE) === END || open.length > DEEPEST) return undefined;
    const { current } = reader;
    const start = isItem ? indent + 2 : indent;
    const opensBlock = current.endsWith(":");
    const hasKey = opensBlock || (current[start] !== '"' && current.includes(": "));
    if (!isItem && !hasKey) return undefined;

    const own = indent * 2 + Number(isItem);
    if (waiting !== END) values += 1;
    if (waiting !== END && own > waiting * 2) open.push(own);
    while ((open.at(-1) ?? END) > own) open.pop();
    if (open.at(-1) !== own) return undefined;
    if (isItem && hasKey) open.push(start * 2);
    values += Number(isItem && hasKey) + Number(!opensBlock);
    waiting = opensBlock ? start : END;
    endLine = reader.line;
    endColumn = current.length + 1;
  }
  if (open.length === 0) return undefined;
  reader.budget.spend(values + Number(waiting !== END), endLine);
  return { endLine, endColumn };
}
