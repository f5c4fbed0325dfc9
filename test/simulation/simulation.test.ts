import { expect, test } from "@jest/globals";
import { simulate } from "./simulate.js";

/** SEEDS is one seed, or a range such as 1-200. */
const [first = 1, last = first] = (process.env.SEEDS ?? "1-3").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

test.each(seeds)("after trouble and one sweep, every promise holds (seed %i)", async (seed) => {
  const { broken, history, conclusions } = await simulate(seed);
  expect(broken.length > 0 ? [...broken, "after:", ...history].join("\n") : "").toBe("");
  expect(conclusions.length).toBeGreaterThan(0);
});
