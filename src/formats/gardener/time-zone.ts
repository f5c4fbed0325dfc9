import { cached } from "../../core/collections.js";

/** Go takes these, and Node's own zone data may not: its special names, and zones newer than Node 20. */
const ALSO_KNOWN = ["", "Local", "Factory", "America/Coyhaique"];

/** Node also takes old Java names such as `PST`. These are all the three-letter names of the tz database. */
const THREE_LETTERS = [
  "CET",
  "EET",
  "EST",
  "GMT",
  "HST",
  "MET",
  "MST",
  "PRC",
  "ROC",
  "ROK",
  "UCT",
  "UTC",
  "WET",
];

/** Making a formatter is slow, and a fleet repeats a few zones. */
const resolved = new Map<string, string | undefined>();
const MOST_REMEMBERED = 1000;

/** Whether Go's `time.LoadLocation` finds a zone. Unlike Node, it minds case and takes no offsets. */
export function isTimeZone(name: string): boolean {
  if (ALSO_KNOWN.includes(name)) return true;
  if (/^[a-z]{3}$/i.test(name)) return THREE_LETTERS.includes(name);
  if (!/^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/.test(name) || name.startsWith("SystemV/")) return false;
  return resolve(name) !== undefined && recasedTimeZone(name) === undefined;
}

/** `Europe/Berlin` for `europe/berlin`. */
export function recasedTimeZone(name: string): string | undefined {
  const proper = resolve(name);
  return proper !== name && proper?.toLowerCase() === name.toLowerCase() ? proper : undefined;
}

function resolve(timeZone: string): string | undefined {
  if (timeZone.length > 100) return undefined;
  if (resolved.size >= MOST_REMEMBERED) resolved.clear();
  return cached(resolved, timeZone, () => {
    try {
      return new Intl.DateTimeFormat("en-US", { timeZone }).resolvedOptions().timeZone;
    } catch (error) {
      if ((error as Error).name === "RangeError") return undefined;
      throw error;
    }
  });
}
