import { Cursor } from "../core/cursor.js";
import { renameKey, setValue, type TextEdit } from "../core/edit.js";
import {
  absent,
  type Field,
  invalid,
  known,
  type Listing,
  mapField,
  type Place,
  placeNamed,
  unlessEmpty,
  withDefault,
} from "../core/field.js";
import { typeOfFlag } from "./flag-types.js";
import type { EtcdFlag, EtcdView } from "./view.js";

const VARIABLE_PREFIX = "ETCD_";

/** The flags for which a placeholder is reported as not checked. Of the others, rules check little but the syntax. */
const JUDGED_VALUES: readonly string[] = [
  "cipher-suites",
  "election-timeout",
  "feature-gates",
  "force-new-cluster",
  "heartbeat-interval",
  "initial-cluster",
  "initial-cluster-state",
  "quota-backend-bytes",
  "tls-max-version",
  "tls-min-version",
  "unsafe-no-fsync",
];

/** A flag or variable as a spec writes it: an entry of a map, or a list item with `name` and `value`. */
export interface FlagEntry {
  readonly name: Field<string>;
  readonly value: Field<string>;
  readonly at: Place;
  /** As in `EtcdFlag`. */
  readonly field?: string;
  readonly prefix?: string;
}

/** `quota-backend-bytes` for `ETCD_QUOTA_BACKEND_BYTES`; undefined for a variable that etcd does not read. */
export function flagOfVariable(variable: string): string | undefined {
  if (!/^ETCD_[A-Z\d_]+$/.test(variable)) return undefined;
  return variable.slice(VARIABLE_PREFIX.length).toLowerCase().replaceAll("_", "-");
}

/** A flag's name in the spelling of its kind of entry. */
export function spelt(name: string, via: EtcdFlag["via"]): string {
  return via === "flag" ? name : VARIABLE_PREFIX + name.toUpperCase().replaceAll("-", "_");
}

/**
 * A view's flags. An unknown name leaves the listing open. Rules skip a value that holds a placeholder, and it is
 * reported as not checked only for `JUDGED_VALUES` and for `alsoJudged`, which the format's own rules read.
 */
export function flagsFrom(
  entries: Listing<FlagEntry>,
  via: EtcdFlag["via"],
  alsoJudged: readonly string[] = [],
): Listing<EtcdFlag> {
  if (entries.items.length === 0) return { items: [], count: entries.count };
  const items = entries.items.flatMap((entry): EtcdFlag[] => {
    if (entry.name.state !== "known") return [];
    const written = entry.name.value;
    const name = via === "flag" ? written : flagOfVariable(written);
    if (name === undefined) return [];
    const at = placeNamed(entry.value.at, entry.field);
    const isJudged = JUDGED_VALUES.includes(name) || alsoJudged.includes(name);
    const read = asSwitch(name, entry.value) ?? entry.value;
    const value = read.state === "unknown" && !isJudged ? invalid(at, read.text) : { ...read, at };
    return [{ name, written, via, value, at: entry.at, field: entry.field, prefix: entry.prefix }];
  });
  const unnamed = entries.items.map((entry) => entry.name).find((name) => name.state === "unknown");
  return { items, count: entries.count.state === "unknown" ? entries.count : (unnamed ?? entries.count) };
}

/** Ansible and Helm print an unquoted `yes` as true. */
function asSwitch(name: string, value: Field<string>): Field<string> | undefined {
  const isBoolean = value.state === "known" && value.at instanceof Cursor && value.at.type === "boolean";
  return isBoolean && typeOfFlag(name) === "switch" ? mapField(value.at.boolean(), String) : undefined;
}

/** The entries that take effect: the last of each name and kind. etcd takes an empty variable for an unset one. */
export function effectiveFlags(flags: Listing<EtcdFlag>): EtcdFlag[] {
  if (flags.items.length === 0) return [];
  const last = new Map(flags.items.map((flag) => [`${flag.via} ${flag.name}`, flag]));
  return [...last.values()].filter(
    (flag) => flag.via === "flag" || unlessEmpty(flag.value).state !== "absent",
  );
}

/** The entry that decides a setting. A flag goes before a variable. */
export function findFlag(flags: Listing<EtcdFlag>, name: string): EtcdFlag | undefined {
  if (flags.items.length === 0) return undefined;
  const named = effectiveFlags({
    count: flags.count,
    items: flags.items.filter((flag) => flag.name === name),
  });
  return named.find((flag) => flag.via === "flag") ?? named[0];
}

/** A setting's text. It is absent only where the listing is whole, and a flag with no value is empty. */
export function flagValue(flags: Listing<EtcdFlag>, name: string): Field<string> {
  const value = findFlag(flags, name)?.value;
  if (value) return value.state === "absent" ? known("", value.at) : value;
  return flags.count.state === "unknown" ? flags.count : absent(flags.count.at);
}

/** A setting's text as etcd gets it: the spec's, or else the installer's. */
export function effectiveValue(
  { flags, installerFlags }: Pick<EtcdView, "flags" | "installerFlags">,
  name: string,
): Field<string> {
  const written = flagValue(flags, name);
  const fallback = installerFlags?.[name];
  return fallback === undefined ? written : withDefault(written, fallback);
}

/** Where a finding about a flag's name points. */
export function placeOfName({ at, field }: EtcdFlag): Place {
  if (!(at instanceof Cursor)) return placeNamed(at, field);
  return placeNamed(at.entry ? at.keyPlace : at.get("name"), field ?? at.field);
}

export function renameFlag({ at, via }: EtcdFlag, name: string): TextEdit[] {
  if (!(at instanceof Cursor)) return [];
  return at.entry ? renameKey(at, spelt(name, via)) : setValue(at.get("name"), spelt(name, via));
}

export function setFlag({ at, prefix }: EtcdFlag, value: string): TextEdit[] {
  if (prefix !== undefined) return setValue(at, prefix + value);
  return at instanceof Cursor ? setValue(at.entry ? at : at.get("value"), value) : [];
}
