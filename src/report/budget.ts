/** A part of a document whose last items may be left out. */
export interface Section {
  /** The part of the room that it is sure of. What it does not need goes to the others, in their order. */
  readonly share: number;
  readonly items: readonly string[];
  /** The whole section with the given first items. */
  frame(shown: readonly string[]): string;
  /** What is missing when only so many items are shown, such as "12 findings". */
  leftOut(shownCount: number): string;
}

export interface Fitted {
  readonly blocks: readonly string[];
  readonly leftOut: readonly string[];
}

const GAP = "\n\n".length;

/** Shows as many items of each section as fit, counting a blank line after each section. */
export function fit(sections: readonly Section[], maxBytes: number): Fitted {
  const parts = sections.map((section) => ({
    section,
    count: mostWithin(section, maxBytes * section.share),
  }));
  for (const part of parts) {
    const others = parts.filter((other) => other !== part);
    const taken = others.reduce((sum, { section, count }) => sum + sizeOf(section, count), 0);
    part.count = mostWithin(part.section, maxBytes - taken);
  }
  return {
    blocks: parts.filter(({ count }) => count > 0).map(({ section, count }) => framed(section, count)),
    leftOut: parts
      .filter(({ section, count }) => count < section.items.length)
      .map(({ section, count }) => section.leftOut(count)),
  };
}

/** The longest start of a text that fits, never ending inside a character. */
export function cutToBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes))).read);
}

function framed(section: Section, count: number): string {
  return section.frame(section.items.slice(0, count));
}

function sizeOf(section: Section, count: number): number {
  return count === 0 ? 0 : Buffer.byteLength(framed(section, count)) + GAP;
}

function mostWithin(section: Section, maxBytes: number): number {
  let [fits, limit] = [0, section.items.length];
  while (fits < limit) {
    const count = Math.ceil((fits + limit) / 2);
    if (sizeOf(section, count) <= maxBytes) fits = count;
    else limit = count - 1;
  }
  return fits;
}
