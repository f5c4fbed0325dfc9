// What kubeadm's validation takes for a host name, an address, an image repository and a URL.

const LONGEST_NAME = 253;
const DNS_LABEL = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;

/** An IP address, a lower-case RFC 1123 name, or `*.` and such a name. */
export function isValidSan(san: string): boolean {
  if (san.length > LONGEST_NAME) return false;
  // An IPv4 address is also a valid name.
  return (
    isIpv6(san) ||
    san
      .replace(/^\*\./, "")
      .split(".")
      .every((label) => DNS_LABEL.test(label))
  );
}

function isIpv6(text: string): boolean {
  // kubeadm forgives leading zeros, which the URL parser does not.
  const address = text.replace(/(?<![\da-f])0+(?=[\da-f])/gi, "");
  return /^[\da-f:.]+$/i.test(address) && URL.canParse(`http://[${address}]`);
}

const LONGEST_REPOSITORY = 1000;
const REGISTRY =
  /^(?:[a-z\d](?:[-a-z\d]*[a-z\d])?(?:\.[a-z\d](?:[-a-z\d]*[a-z\d])?)*|\[[\da-f:]+\])(?::\d+)?$/i;
const PATH_PART = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;

/** Whether `<repository>/etcd` is an image's name. */
export function isValidRepository(repository: string): boolean {
  if (repository.length > LONGEST_REPOSITORY) return false;
  const [first = "", ...rest] = repository.split("/");
  return (REGISTRY.test(first) || PATH_PART.test(first)) && rest.every((part) => PATH_PART.test(part));
}

const SCHEME = /^([a-z][a-z\d+.-]*):/i;
const HOST = /^(?:[\w.~!$&'()*+,;=:[\]<>"\u0080-\uffff-]|%25|%[89a-f][\da-f])*$/i;

/** The scheme in lower case as Go reads it, so `etcd:2379` has one. Undefined where there is none. */
export function schemeOf(url: string): string | undefined {
  return SCHEME.exec(url)?.[1]?.toLowerCase();
}

/** Whether Go's `url.Parse` accepts a URL that has a scheme. It is laxer than the web's parser in ports and hosts. */
export function isParsableUrl(url: string): boolean {
  if (/\p{Cc}/u.test(url)) return false;
  const rest = url.replace(SCHEME, "").split(/[?#]/, 1).join("");
  if (!rest.startsWith("/")) return true;
  if (/%(?![\da-f]{2})/i.test(rest)) return false;
  const authority = /^\/\/([^/]*)/.exec(rest)?.[1] ?? "";
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  if (host.startsWith("[")) return /^\[[^\]]*\](?::\d*)?$/.test(host);
  return HOST.test(host) && (!host.includes(":") || /^\d*$/.test(host.slice(host.lastIndexOf(":") + 1)));
}
