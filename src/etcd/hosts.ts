/** The host of a client or peer address, in lower case. The scheme and the port may be missing. */
export function hostOf(address: string): string {
  const authority = address.trim().replace(/^[a-z][a-z\d+.-]*:\/\//i, "");
  return (/^\[[^\]]*\]|^[^:/?#]*/.exec(authority)?.[0] ?? "").toLowerCase();
}
