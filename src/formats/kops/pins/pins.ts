import { cached } from "../../../core/collections.js";
import type { Document } from "../../../core/document.js";
import type { Known, Place } from "../../../core/field.js";
import type { Side } from "../../../core/format.js";
import { foldersAbove } from "../../../core/paths.js";
import { pinFilesOf } from "./pin-files.js";
import { type PinsRead, readPins } from "./read-pins.js";

/** What one side says about the kOps that runs a spec. */
export interface Pins {
  readonly pin?: Known<string>;
  /** The nearest pins, where they name different releases and so count as none. */
  readonly disagreeing: readonly Known<string>[];
  readonly skipFlags: readonly Place[];
}

/** Finds a spec's pins, reading each folder once. */
export function pinFinder(side: Side): (document: Document) => Pins {
  const folders = new Map<string, PinsRead>();
  const pinsIn = (folder: string): PinsRead =>
    cached(folders, folder, () => pinsAmong(side, pinFilesOf(side.tree, folder)));
  return ({ path, settings }) => {
    const above = foldersAbove(path).map(pinsIn);
    const nearest = settings.kopsVersion
      ? [{ ...settings.kopsVersion, value: settings.kopsVersion.value.replace(/^v/, "") }]
      : (above.find(({ versions }) => versions.length > 0)?.versions ?? []);
    const pin = agreed(nearest);
    return { pin, disagreeing: pin ? [] : nearest, skipFlags: above.flatMap(({ skipFlags }) => skipFlags) };
  };
}

export function pinsAmong(side: Side, paths: readonly string[]): PinsRead {
  const files = paths.map((path) => readPins(path, side.text(path) ?? ""));
  return {
    versions: files.flatMap(({ versions }) => versions),
    skipFlags: files.flatMap(({ skipFlags }) => skipFlags),
  };
}

/** A bare minor agrees with any of its patches, and the more exact pin wins. */
function agreed(pins: readonly Known<string>[]): Known<string> | undefined {
  const exact = pins.find(({ value }) => value.split(".").length > 2) ?? pins[0];
  const agrees = ({ value }: Known<string>): boolean =>
    exact?.value === value || (exact?.value.startsWith(`${value}.`) ?? false);
  return pins.every(agrees) ? exact : undefined;
}
