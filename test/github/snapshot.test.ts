import { describe, expect, test } from "@jest/globals";
import type { Snapshot } from "../../src/core/snapshot.js";
import { RateLimitError, TimeoutError } from "../../src/github/errors.js";
import { createObjectCache } from "../../src/github/object-cache.js";
import { snapshotsOf } from "../../src/github/snapshot.js";
import type { Changes, FaultKind } from "../github-stand-in/index.js";
import { apiFor, infra, requestsTo, useGitHub } from "./support.js";

const github = useGitHub();

const numbered = (count: number, text = (index: number) => `name: c${index}\n`) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`d${index % 5}/e${index % 2}/${index}.yaml`, text(index)]),
  );

function setUp(files: Changes) {
  const repository = github().createRepository("acme/infra", files);
  const snapshotAt = snapshotsOf(apiFor(repository), infra);
  return { repository, snapshotAt, snapshot: snapshotAt(repository.tip()) };
}

const inHex = (files: Iterable<[string, string | Uint8Array]>) =>
  Object.fromEntries([...files].map(([path, content]) => [path, Buffer.from(content).toString("hex")]));

async function expectContents(snapshot: Snapshot, files: Record<string, string | Uint8Array>): Promise<void> {
  expect(inHex(await snapshot.read([...(await snapshot.list()).keys()]))).toEqual(
    inHex(Object.entries(files)),
  );
}

test("a query that hangs leaves each blob one time-out, not two", async () => {
  const { repository } = setUp(numbered(2));
  const cache = createObjectCache();
  const files = await snapshotsOf(apiFor(repository), infra, cache)(repository.tip()).list();
  const sent: string[] = [];
  const api = apiFor(repository, { timeoutMs: 50, onRequest: ({ route }) => sent.push(route) });
  const snapshot = snapshotsOf(api, infra, cache)(repository.tip());
  github().faults.add({ kind: "hang", times: Infinity });
  await Promise.all(
    [...files.keys()].map((path) => expect(snapshot.read([path])).rejects.toThrow(TimeoutError)),
  );
  expect(sent.map((route) => /graphql|blobs/.exec(route)?.[0])).toEqual(["graphql", "blobs", "blobs"]);
});

describe("listing", () => {
  test("looks up a commit's tree where the commit is not taken in its place", async () => {
    const { repository, snapshot } = setUp(numbered(3));
    github().faults.add({
      on: ({ path }) => path.includes(`/git/trees/${repository.tip()}`),
      times: Infinity,
      kind: { status: 404 },
    });
    await expectContents(snapshot, numbered(3));
  });

  test("tells files from links and submodules, and gives sizes before anything is read", async () => {
    const { snapshot } = setUp({
      "a/file.yaml": "four",
      "link.yaml": { symlink: "a/file.yaml" },
      module: { submodule: "1".repeat(40) },
    });
    expect(Object.fromEntries(await snapshot.list())).toEqual({
      "a/file.yaml": { id: expect.any(String), kind: "file", size: 4 },
      "link.yaml": { id: expect.any(String), kind: "symlink", size: 11 },
      module: { id: "1".repeat(40), kind: "submodule" },
    });
    expect(inHex(await snapshot.read(["link.yaml"]))).toEqual(inHex([["link.yaml", "a/file.yaml"]]));
    await expect(snapshot.read(["module"])).rejects.toThrow("`module` is not a file");
    await expect(snapshot.read(["missing"])).rejects.toThrow("`missing` is not a file");
  });

  test("walks a truncated tree, and skips the folders that two commits share", async () => {
    github().settings.treeLimit = 12;
    const files = numbered(100);
    const { repository, snapshot, snapshotAt } = setUp(files);
    await expectContents(snapshot, files);

    const before = requestsTo(github(), /trees/);
    const changed = { "d4/e1/99.yaml": "changed" };
    await expectContents(snapshotAt(repository.push("main", changed)), { ...files, ...changed });
    // The root and d4, each whole and then by level, and d4/e1.
    expect(requestsTo(github(), /trees/) - before).toBe(5);
  });

  test("rejects when even one folder is more than GitHub will list", async () => {
    const { snapshot } = setUp(numbered(3));
    github().faults.add({
      times: Infinity,
      kind: { rewrite: (tree: object) => ({ ...tree, truncated: true }) },
    });
    await expect(snapshot.list()).rejects.toThrow("more entries than GitHub will list");
  });
});

describe("reading", () => {
  test("batches blobs, across snapshots too", async () => {
    const [old, changed] = [numbered(150), numbered(150, (index) => `new: ${index}`)];
    const { repository, snapshot, snapshotAt } = setUp(old);
    const head = snapshotAt(repository.push("main", changed));
    await Promise.all([snapshot.list(), head.list()]);
    await Promise.all([expectContents(snapshot, old), expectContents(head, changed)]);
    expect([requestsTo(github(), /graphql/), requestsTo(github(), /blobs/)]).toEqual([3, 0]);
  });

  test("gives the exact bytes of what GraphQL cuts off, withholds or re-encodes", async () => {
    const awkward = {
      "large.yaml": "é".repeat(300_000),
      "utf-16.yaml": Buffer.from("\ufeffkind: Cluster", "utf16le"),
      "bom.yaml": "\ufeffkind: Cluster",
      "latin-1.yaml": Buffer.from("# café", "latin1"),
    };
    const files = { ...awkward, "empty.yaml": "", 'odd #%?"\\ 名.yaml': "a: 🙂\r\n" };
    await expectContents(setUp(files).snapshot, files);
    expect(requestsTo(github(), /blobs/)).toBe(4);
  });

  test.each<[string, FaultKind]>([
    ["is missing", { status: 404 }],
    ["keeps failing", { status: 502 }],
    ["is cut off", "cut-off"],
    [
      "gives partial errors",
      { rewrite: (body: object) => ({ ...body, errors: [{ message: "Timed out" }] }) },
    ],
    [
      "alters the text",
      { rewrite: (body) => JSON.parse(JSON.stringify(body).replaceAll("name", "nome")) as unknown },
    ],
    ["leaves blobs out", { rewrite: () => ({ data: { repository: { b0: null } } }) }],
  ])("falls back to REST when GraphQL %s", async (_, kind) => {
    github().faults.add({ on: /graphql/, times: Infinity, kind });
    await expectContents(setUp(numbered(6)).snapshot, numbered(6));
    expect(requestsTo(github(), /blobs/)).toBe(6);
  });

  test("reads a blob of ten megabytes", async () => {
    const contents = await setUp({ "huge.yaml": "x".repeat(10_000_000) }).snapshot.read(["huge.yaml"]);
    expect(contents.get("huge.yaml")?.length).toBe(10_000_000);
  });

  test("does not go round a rate limit by falling back", async () => {
    github().faults.add({ on: /graphql/, kind: { rateLimit: "secondary-403", seconds: 600 } });
    await expect(setUp(numbered(6)).snapshot.read(Object.keys(numbered(6)))).rejects.toThrow(RateLimitError);
    expect(requestsTo(github(), /blobs/)).toBe(0);
  });

  test("rejects a blob that does not match its hash", async () => {
    const rewrite = (blob: object) => ({ ...blob, content: "" });
    github().faults.add({ on: /blobs/, times: Infinity, kind: { rewrite } });
    await expect(setUp({ "a.yaml": "a: 1" }).snapshot.read(["a.yaml"])).rejects.toThrow(
      "incomplete or malformed",
    );
  });

  test.each([/trees/, /blobs/])("never takes a dropped connection on %s for an empty answer", async (on) => {
    const files = { "a.yaml": "a: 1" };
    const { repository, snapshot } = setUp(files);
    github().faults.add({ on, times: Infinity, kind: "cut-off" });
    await expect(snapshot.read(["a.yaml"])).rejects.toThrow("failed");

    github().faults.clear();
    github().faults.add({ on, kind: "cut-off" });
    await expectContents(snapshotsOf(apiFor(repository), infra)(repository.tip()), files);
  });
});

describe("the cache", () => {
  test("spares a later run every request, but never serves another repository", async () => {
    const files = numbered(6);
    const { repository } = setUp(files);
    const [api, cache] = [apiFor(repository), createObjectCache()];
    await expectContents(snapshotsOf(api, infra, cache)(repository.tip()), files);
    await expectContents(snapshotsOf(api, infra, cache)(repository.tip()), files);
    expect(github().requests).toHaveLength(2);

    const elsewhere = snapshotsOf(api, { owner: "acme", repo: "other" }, cache)(repository.tip());
    await expect(elsewhere.list()).rejects.toMatchObject({ status: 404 });
  });

  test("stays within its bound, and a run reads more than it holds", async () => {
    const files = numbered(50, (index) => `${index}`.padEnd(1000));
    const { repository } = setUp(files);
    const cache = createObjectCache(20_000);
    await expectContents(snapshotsOf(apiFor(repository), infra, cache)(repository.tip()), files);
    expect(cache.blobs.size).toBe(8);
    expect(cache.listings.size).toBe(0);
  });
});
