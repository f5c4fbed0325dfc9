import { valueOf } from "../../core/field.js";
import type { WindowFields } from "./spec.js";

export const DAY = 86_400;

/** In seconds after midnight, UTC. */
export interface Window {
  readonly begin: number;
  readonly end: number;
}

/** Go's layout `150405-0700`, with what its parser lets through: a fraction, and offsets up to 24:60. */
const TIME = /^([01]\d|2[0-3])([0-5]\d)([0-5]\d)(?:[.,]\d+)?([+-])([01]\d|2[0-4])([0-5]\d|60)$/;

export function parseTime(text: string | undefined): number | undefined {
  const [, hours, minutes, seconds, sign, offsetHours, offsetMinutes] = TIME.exec(text ?? "") ?? [];
  if (sign === undefined) return undefined;
  const offset = (sign === "-" ? -60 : 60) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  return timeOfDay(Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds) - offset);
}

/** The Garden's CRD wants a whole-hour offset from -12 to +14. */
export function fitsGarden(text: string): boolean {
  return /^\d{6}(\+(0\d|1[0-4])|-(0\d|1[0-2]))00$/.test(text);
}

export function windowOf({ begin, end }: WindowFields): Window | undefined {
  const [from, to] = [parseTime(valueOf(begin)), parseTime(valueOf(end))];
  return from === undefined || to === undefined ? undefined : { begin: from, end: to };
}

/** In seconds. Equal ends make a whole day. */
export function lengthOf({ begin, end }: Window): number {
  return timeOfDay(end - begin) || DAY;
}

export function timeOfDay(seconds: number): number {
  return ((seconds % DAY) + DAY) % DAY;
}

/** `21:00`, with seconds only if there are any. */
export function clock(seconds: number): string {
  return new Date(timeOfDay(seconds) * 1000).toISOString().slice(11, seconds % 60 === 0 ? 16 : 19);
}

/** As a spec writes it: `210000+0000`. */
export function writtenInUtc(seconds: number): string {
  return `${clock(seconds).replaceAll(":", "").padEnd(6, "0")}+0000`;
}

export function describeWindow({ begin, end }: Window): string {
  return `${clock(begin)}–${clock(end)} UTC`;
}
