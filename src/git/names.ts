// A file's name is bytes. A "raw" name holds one character for each byte, so that any name can be opened.

const NOT_ASCII = /[\x80-\xff]/;

export function decodeName(raw: string): string {
  return NOT_ASCII.test(raw) ? Buffer.from(raw, "latin1").toString() : raw;
}

export function diskPath(root: string, raw: string): string | Buffer {
  if (!NOT_ASCII.test(raw)) return `${root}/${raw}`;
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(raw, "latin1")]);
}

/** As git reads a name from a line of its input. */
export function quotedName(raw: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${raw.replace(/[^ -~]|["\\]/g, octal)}"`;
}
