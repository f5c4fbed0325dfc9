import { createHash } from "node:crypto";

/** Choices that depend only on the seed. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  /** From 0 up to, but not including, 1. */
  readonly next = (): number =>
    createHash("sha256").update(`${this.seed} ${this.draws++}`).digest().readUInt32BE() / 2 ** 32;

  fork(): Random {
    return new Random(this.next());
  }

  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }
}
