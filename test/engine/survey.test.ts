import { expect, test } from "@jest/globals";
import { FileStore } from "../../src/engine/files/file-store.js";
import { survey } from "../../src/engine/files/survey.js";
import { snapshotOf } from "../../src/index.js";

const PATHS = ["same.yaml", "edited.yaml", "added.yaml", "missing.yaml"];

/** The stores of a change, a question that gives each file's text, and what both have been asked for. */
async function change() {
  const [reads, asked] = [[], []];
  const storeOf = async (side, files, shared?) => {
    const snapshot = snapshotOf(files);
    const read = (paths) => {
      reads.push(...paths.map((path) => `${side} ${path}`));
      return snapshot.read(paths);
    };
    return new FileStore({ list: () => snapshot.list(), read }, await snapshot.list(), shared);
  };
  const head = await storeOf("head", { "same.yaml": "same", "edited.yaml": "new", "added.yaml": "" });
  const base = await storeOf("base", { "same.yaml": "same", "edited.yaml": "old" }, head);
  const answer = (text) => {
    asked.push(text);
    return text || undefined;
  };
  const ask = (store, index?, name = "text") =>
    survey(store, index, { name, answer }, PATHS).then((answers) => [...answers]);
  return { base, head, ask, reads, asked };
}

const OF_BASE = [
  ["same.yaml", "same"],
  ["edited.yaml", "old"],
];
const OF_HEAD = [
  ["same.yaml", "same"],
  ["edited.yaml", "new"],
];

test("sides that are surveyed together each get the answers for their own version of a file", async () => {
  const { base, head, ask } = await change();
  expect(await Promise.all([ask(base), ask(head)])).toEqual([OF_BASE, OF_HEAD]);
});

test("a run reads each version of a file once, and answers each question about it once", async () => {
  const { base, head, ask, reads, asked } = await change();
  await Promise.all([ask(base), ask(head)]);
  expect(await ask(base)).toEqual(OF_BASE);
  expect(asked.toSorted()).toEqual(["", "new", "old", "same"]);
  expect(await ask(head, undefined, "another")).toEqual(OF_HEAD);
  expect(asked).toHaveLength(7);
  expect(reads.toSorted()).toEqual([
    "base edited.yaml",
    "head added.yaml",
    "head edited.yaml",
    "head same.yaml",
  ]);
});

test("a later run takes the answers from the index, even that there is none, and reads nothing", async () => {
  const [first, later, index] = [await change(), await change(), new Map()];
  await Promise.all([first.ask(first.base, index), first.ask(first.head, index)]);
  const answers = await Promise.all([later.ask(later.base, index), later.ask(later.head, index)]);
  expect(answers).toEqual([OF_BASE, OF_HEAD]);
  expect([later.reads, later.asked]).toEqual([[], []]);
});

test("answers come in the order of the paths, whichever of them were known before", async () => {
  const { head, ask } = await change();
  await survey(head, undefined, { name: "text", answer: (text) => text }, ["edited.yaml"]);
  expect(await ask(head)).toEqual(OF_HEAD);
});

test("an edit that is being tried leaves the file itself as it was", async () => {
  const { head } = await change();
  const edited = head.edited(new Map([["edited.yaml", "fixed"]]));
  const texts = [edited.read("edited.yaml"), edited.read("same.yaml"), head.read("edited.yaml")];
  expect(await Promise.all(texts)).toEqual(["fixed", "same", "new"]);
});

test("a survey fails if either side's files cannot be read", async () => {
  const snapshot = snapshotOf({ "same.yaml": "same" });
  const broken = { list: () => snapshot.list(), read: () => Promise.reject(new Error("no connection")) };
  const { ask } = await change();
  const head = new FileStore(broken, await snapshot.list());
  const base = new FileStore(snapshot, await snapshot.list(), head);
  const results = await Promise.allSettled([ask(base), ask(head)]);
  expect(results.map(({ reason }) => reason?.message)).toEqual(["no connection", "no connection"]);
});
