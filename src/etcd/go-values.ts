// How Go's flag package, which etcd uses, reads a value.

const INTEGER = /^([-+]?)(0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/i;
const LONGEST_INTEGER = 200;

/** A 64-bit integer in any base that Go allows, where a leading zero means octal. */
export function parseGoInteger(text: string, type: "signed" | "unsigned"): number | undefined {
  const [, sign, digits] = (text.length <= LONGEST_INTEGER ? INTEGER.exec(text) : null) ?? [];
  if (digits === undefined || (type === "unsigned" && sign !== "")) return undefined;
  const size = BigInt(digits.replaceAll("_", "").replace(/^0(?=\d)/, "0o"));
  const value = sign === "-" ? -size : size;
  const fitted = type === "signed" ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value);
  return fitted === value ? Number(value) : undefined;
}

export function parseGoBoolean(text: string): boolean | undefined {
  if (["true", "True", "TRUE", "t", "T", "1"].includes(text)) return true;
  return ["false", "False", "FALSE", "f", "F", "0"].includes(text) ? false : undefined;
}
