// Keeps tokens, keys and certificates out of all that is shown. A secret is known by its key, or by its shape.

const SECRET_NAME =
  /(token|passw(or)?d|_pass|passphrase|secret|credentials?|crt|cert|certificate|(secret|access|private|api|auth|certificate|encryption|client|ca)[-_]?key|(key|certificate|authority)[-_]?data)$/i;

/** A key as YAML, JSON, a flag or a variable writes it, up to where its value starts. */
const ASSIGNMENT = /(?<![\w-])([\w-]{3,80})\\?["']?(?:[ \t]{0,9}=|:(?=[ \t"'\\]))[ \t]*/g;

/** Values that only refer to a secret, or plainly are not one. */
const HARMLESS =
  /^\\?["']?(|true|false|null|~|[|>][-+]?|[{[]|\{\}|\[\]|\*[\w-]+|\$\{?[\w.]+\}?|\{\{[^"'{}]*\}\}|(op:\/)?(\/[\w.-]+){2,}\/?)\\?["']?$/;

const SHAPES = new RegExp(
  [
    /-----BEGIN [A-Z ]{3,40}-----[^]*?(?:-----END [A-Z ]{3,40}-----|$)/,
    /ENC\[\w+,[^\]]*\]?/,
    /AGE-SECRET-KEY-\w+/,
    // A bootstrap token, a join token that starts with its CA's hash, and a JSON web token.
    /(?<![\w.-])[a-z\d]{6}\.(?=[a-z]{0,15}\d)[a-z\d]{16}(?![\w.-])/,
    /\bK10[\da-f]{16,64}::[^\s"',]+/,
    /\beyJ[\w-]{8,}\.[\w.-]+/,
    // The password in an address, which some drivers take unescaped.
    /(?<=:\/\/[^\s:/@]{0,64}:)(?!\d{1,5}[/,]|\$\{\w+\}@)[^\s"']{1,200}(?=@)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const BASE64 = /[A-Za-z\d+/]{24,}={0,2}/g;

/** Whether the last key of a field, a flag or a variable says that its value is secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name.replace(/\]$/, "").slice(-40)) || /(^|\.)ca\.key$/.test(name);
}

/** Most quoted texts are a name or a version, too short and plain to be a secret. */
export function isShortName(text: string): boolean {
  return /^[\w./-]{1,19}$/.test(text);
}

/** The same text with a star for each character of a secret, so that columns stay true. */
export function maskSecrets(text: string): string {
  if (text.length < 8 || isShortName(text)) return text;
  return maskAssignments(
    text.replace(SHAPES, stars).replace(BASE64, (run) => (looksRandom(run) ? stars(run) : run)),
  );
}

export function holdsSecret(text: string): boolean {
  return maskSecrets(text) !== text;
}

/** A field's value as it may be shown. */
export function maskValue(field: string, value: string): string {
  return isSecretName(field) && !HARMLESS.test(value) ? "***" : maskSecrets(value).replace(/\*{4,}/g, "***");
}

/**
 * One line of a file as it may be shown. The line alone may not tell: its key can stand above it, and a variable
 * of any name can fill a secret `field`.
 */
export function maskLine(lines: readonly string[], row: number, field = ""): string | undefined {
  const line = lines[row];
  if (line === undefined) return undefined;
  const [, lead = "", key = "", value = ""] =
    /^([\s#-]*)((?:export )?["']?[\w.-]+["']?(?::(?!\S)|=(?=[^=]))\s*)?(.*)$/s.exec(line) ?? [];
  const isSecret = isSecretName(field) || (key === "" && isSecretName(keyAbove(lines, row)));
  return isSecret && !HARMLESS.test(value) ? lead + key + stars(value) : maskSecrets(line);
}

/** The key whose value a line continues. */
function keyAbove(lines: readonly string[], row: number): string {
  const indent = lines[row]?.search(/[^\s-]/) ?? 0;
  for (let above = row - 1; above >= Math.max(0, row - 200); above -= 1) {
    const line = lines[above] ?? "";
    const start = line.search(/[^\s-]/);
    if (start >= 0 && start < indent) return /^["']?([\w.-]+)["']?:/.exec(line.slice(start))?.[1] ?? "";
  }
  return "";
}

function maskAssignments(text: string): string {
  let [masked, done] = ["", 0];
  for (const { 0: head, 1: name = "", index } of text.matchAll(ASSIGNMENT)) {
    if (index < done || (name !== "key" && !isSecretName(name))) continue;
    const start = index + head.length;
    const value = valueAt(text.slice(start), /[{[]/.test(text.slice(0, index)));
    // A bare `key` is more often a label's than a cipher's.
    if (HARMLESS.test(value) || (name === "key" && !/^["']?[\w+/]{16,}={0,2}["']?$/.test(value))) continue;
    masked += text.slice(done, start) + stars(value);
    done = start + value.length;
  }
  return masked + text.slice(done);
}

function valueAt(rest: string, isInBrackets: boolean): string {
  const quoted = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')/;
  const plain = isInBrackets ? /^(?:\$\{[^}]*\}|\{\{[^}]*\}\}|[^,}\]\n])*/ : /^.*?(?= #|$)/m;
  return (quoted.exec(rest) ?? plain.exec(rest))?.[0].trimEnd() ?? "";
}

/** Names and paths keep to one case for many letters, and digests have no capitals. Encoded bytes do neither. */
function looksRandom(run: string): boolean {
  const stretches = run.match(/[A-Z]+|[a-z]+|\d+/g) ?? [];
  if (!/[A-Z]/.test(run) || !/[a-z]/.test(run)) return false;
  return run.startsWith("LS0t") || stretches.length > run.length * (run.endsWith("=") ? 0.3 : 0.45);
}

function stars(text: string): string {
  return "*".repeat(text.length);
}
