const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const BARRED_IN_HOST = /[ #\\^`{|}]/;

/** CEL's `isURL`, which is Go's `ParseRequestURI`: it also takes a bare path, and `host:port` as a scheme. */
export function isUrl(text: string): boolean {
  if (/\p{Cc}/u.test(text)) return false;
  const [target = ""] = text.split("?", 1);
  const rest = target.replace(SCHEME, "");
  const hasScheme = rest !== target;
  if (!rest.startsWith("/")) return hasScheme;
  if (/%(?![\da-f]{2})/i.test(rest)) return false;
  if (!hasScheme || !rest.startsWith("//")) return true;
  const [authority = ""] = rest.slice(2).split("/", 1);
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  const port = host.endsWith("]") || !host.includes(":") ? "" : host.slice(host.lastIndexOf(":") + 1);
  return /^\d*$/.test(port) && !BARRED_IN_HOST.test(host);
}
