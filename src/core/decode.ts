import { cached } from "./collections.js";

const decoders = new Map<string, InstanceType<typeof TextDecoder>>();

/** A file's text with plain line feeds, from UTF-8 or UTF-16, with or without a byte order mark. */
export function decode(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  const text = cached(decoders, encoding, () => new TextDecoder(encoding)).decode(bytes);
  if (!text.includes("\r")) return text;
  // Git counts line feeds alone, so a lone carriage return ends a line only in a file that has none.
  return text.includes("\n") ? text.replace(/\r$/gm, "") : text.replaceAll("\r", "\n");
}

function encodingOf(bytes: Uint8Array): string {
  const [first, second, third, fourth] = [bytes[0], bytes[1], bytes[2], bytes[3]];
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0))
    return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth))
    return "utf-16be";
  return "utf-8";
}
