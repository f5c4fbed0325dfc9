import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Tokens } from "marked";
import { code } from "../../src/core/text.js";
import { inert, inertCell } from "../../src/report/inert.js";
import { liveText, tokensOf } from "./reports.js";

const FRAGMENTS = [
  ...["@a", "#1", "GH-1", "deadbeef1", ":tada:", "http://a.test", "www.a.test", "a@b.test", "&#64;", "$x$"],
  ...["[", "]", "(", ")", "!", "<!--", "<b>", "`", "``", "```", "\\", "|", "*", "_", "~~", "\n", "\r", "\t"],
  ...[" ", "    ", "-", "+", "=", ">", "1.", ".", ":", '"', "word"],
];
const hostileText = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 12 }).map((parts) => parts.join(""));
const SEEDED = { seed: 7, numRuns: 3000 };

describe("inert", () => {
  test("leaves a sentence and its code spans as they are", () => {
    const prose = `etcd 3.5.21 (the default) can't become ${code("a`b")}, or ${code("`")}: 50% is lost.`;
    expect(inert(prose)).toBe(prose);
  });

  test.each([
    ["ask @octocat.", "ask `@octocat`."],
    ["(see #12)", "(see `#12`)"],
    ["at https://a.test/x, or", "at `https://a.test/x`, or"],
    ["@`team`", "`@team`"],
    ["a ` b", "a `` ` `` b"],
    ["1. first", "1\\. first"],
    ["- item\n\nnext", "\\- item next"],
  ])("disarms %j", (prose, want) => {
    expect(inert(prose)).toBe(want);
  });

  test("gives only text and code, with nothing that GitHub would link", () => {
    fc.assert(
      fc.property(hostileText, (prose) => {
        const markdown = inert(prose);
        const types = tokensOf(markdown).map(({ type }) => type);
        expect(types.filter((type) => !["paragraph", "text", "codespan", "escape"].includes(type))).toEqual(
          [],
        );
        expect(liveText(markdown)).not.toMatch(/[@#&$<]|GH-1|:tada:|\bdeadbeef1\b|:\/\/|www\./);
      }),
      SEEDED,
    );
  });

  test("keeps a cell inside its column", () => {
    fc.assert(
      fc.property(hostileText, (prose) => {
        const markdown = `| a | b |\n| - | - |\n| ${inertCell(prose)} | last |`;
        const { rows } = tokensOf(markdown)[0] as Tokens.Table;
        expect(rows.map((row) => row[1].text)).toEqual(["last"]);
        expect(liveText(markdown)).not.toMatch(/[@#<]/);
      }),
      SEEDED,
    );
  });
});
