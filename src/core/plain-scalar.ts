import type { ScalarValue } from "./node.js";

const NINE = "9".charCodeAt(0);

const WORDS = new Map<string, ScalarValue>([
  ...spellings(["", "~", "null"], null),
  ...spellings(["y", "yes", "on", "true"], true),
  ...spellings(["n", "no", "off", "false"], false),
  ...[".inf", ".Inf", ".INF"].flatMap(
    (word) =>
      [
        [word, Infinity],
        [`+${word}`, Infinity],
        [`-${word}`, -Infinity],
      ] as const,
  ),
  ...[".nan", ".NaN", ".NAN"].map((word) => [word, NaN] as const),
]);

function spellings(words: readonly string[], value: ScalarValue): [string, ScalarValue][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

/**
 * What unquoted text means to go-yaml, with which every installer here reads specs: YAML 1.1, but with no
 * base-60 numbers, and with timestamps left as text.
 */
export function resolvePlain(text: string): ScalarValue {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (text.charCodeAt(0) > NINE || !/^[-+.\d][\w+-]*(\.[\w+-]*)?$/.test(text)) return text;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  const digits = text.replaceAll("_", "");
  const sign = digits.startsWith("-") ? -1 : 1;
  const unsigned = digits.replace(/^[-+]/, "");
  if (/^0[0-7]+$/.test(unsigned)) return sign * parseInt(unsigned, 8);
  const isNumber = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?)$/i.test(unsigned);
  const number = isNumber ? sign * Number(unsigned) : NaN;
  return Number.isFinite(number) ? number : text;
}
