import { execFileSync } from "node:child_process";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { gitEnvironment } from "./git/store.js";
import { type GitHub, type PullRequest, type Repository, startGitHub } from "./index.js";

let github: GitHub;
let repository: Repository;
let pull: PullRequest;

/** Forty lines, some of them changed. */
const lines = (...changed: number[]) =>
  Array.from(
    { length: 40 },
    (_, index) => `${changed.includes(index + 1) ? "new" : "old"} ${index + 1}\n`,
  ).join("");

beforeEach(async () => {
  github = await startGitHub();
  repository = github.createRepository("acme/infra", { "a/b.txt": lines(), "a.txt": "a\n", "a-b": "b\n" });
  pull = repository.openPullRequest({ changes: { "a/b.txt": lines(10, 30) } });
});
afterEach(() => github.stop());

async function call(request: string, body?: object, token = repository.installation.issueToken().token) {
  const [method, path = ""] = request.split(" ");
  const response = await fetch(github.apiUrl + (path.startsWith("/") ? path : `/repos/acme/infra/${path}`), {
    method,
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  });
  return { status: response.status, body: (await response.json()) as unknown };
}

const statusOf = async (...request: Parameters<typeof call>) => (await call(...request)).status;

const git = (...command: string[]) =>
  execFileSync("git", command, {
    cwd: repository.git.directory,
    env: gitEnvironment,
    stdio: "pipe",
  }).toString();

describe("its repositories", () => {
  test("are ones that git accepts, with the merge base and the merge that git expects", () => {
    const tip = repository.push("main", { "a/b.txt": lines(20), link: { symlink: "a.txt" }, "a-b": null });
    expect(repository.git.mergeBase(tip, pull.headSha)).toBe(git("merge-base", tip, pull.headSha).trim());
    expect(git("show", `${pull.merge()}:a/b.txt`)).toBe(lines(10, 20, 30));
    expect(git("ls-tree", "-r", "--name-only", "main")).toBe("a.txt\na/b.txt\nlink\n");
    expect(git("fsck", "--strict", "--no-dangling")).toBe("");
  });

  test("list a pull request's files as git sees them", async () => {
    pull.forcePush({
      "a/b.txt": null,
      "c d.txt": lines(40),
      "a.txt": { symlink: "x" },
      "z.bin": "\0",
      "a-b": "c\n",
    });
    expect((await call("GET pulls/1/files")).body).toEqual([
      { filename: "a-b", status: "modified", sha: expect.any(String), patch: "@@ -1 +1 @@\n-b\n+c" },
      expect.objectContaining({ filename: "a.txt", status: "changed" }),
      expect.objectContaining({
        filename: "c d.txt",
        previous_filename: "a/b.txt",
        patch: expect.stringMatching(/\+new 40$/),
      }),
      { filename: "z.bin", status: "added", sha: expect.any(String) },
    ]);
  });
});

describe("check runs", () => {
  const annotation = { path: "a.txt", start_line: 1, end_line: 1, annotation_level: "failure", message: "m" };
  const output = (fields: object) => ({ output: { title: "t", summary: "s", ...fields } });
  const create = (fields: object) =>
    statusOf("POST check-runs", { name: "n", head_sha: pull.headSha, ...fields });

  test.each([
    ["a summary over the limit in bytes", output({ summary: "🙂".repeat(16_384) })],
    ["51 annotations", output({ annotations: Array<object>(51).fill(annotation) })],
    ["line 0", output({ annotations: [{ ...annotation, start_line: 0 }] })],
    ["columns on two lines", output({ annotations: [{ ...annotation, end_line: 2, start_column: 1 }] })],
    ["completion without a conclusion", { status: "completed" }],
    ["a long button label", { actions: [{ label: "x".repeat(21), description: "d", identifier: "i" }] }],
    ["an unknown commit", { head_sha: "1".repeat(40) }],
  ])("are refused with %s", async (_, fields) => {
    expect(await create(fields)).toBe(422);
    expect(repository.checkRuns).toEqual([]);
  });

  test("append annotations, and stay completed", async () => {
    expect(await create(output({ summary: "x".repeat(65_535), annotations: [annotation] }))).toBe(201);
    const update = `PATCH check-runs/${pull.check?.id}`;
    await call(update, { conclusion: "failure", ...output({ annotations: [annotation] }) });
    expect(pull.check).toMatchObject({ status: "completed", annotations: [annotation, annotation] });
    expect(await statusOf(update, { status: "in_progress" })).toBe(422);
  });
});

test.each([
  [{ line: 7 }, 200],
  [{ start_line: 7, line: 13, side: "LEFT" }, 200],
  [{ line: 6 }, 422],
  [{ start_line: 10, line: 30 }, 422],
  [{ path: "a.txt", line: 1 }, 422],
])("a review with a comment at %j gets %i, as a whole", async (anchor, status) => {
  const good = { path: "a/b.txt", line: 10, body: "b" };
  const review = { event: "COMMENT", body: "b", comments: [good, { ...good, ...anchor }] };
  expect(await statusOf("POST pulls/1/reviews", review)).toBe(status);
  expect(pull.reviewComments).toHaveLength(status === 200 ? 2 : 0);
});

test("lists come 30 to a page, and 100 at most", async () => {
  for (let count = 0; count < 120; count++) pull.comment("alice", "hello");
  expect((await call("GET issues/1/comments")).body).toHaveLength(30);
  expect((await call("GET issues/1/comments?per_page=500")).body).toHaveLength(100);
});

test("a token opens only its own repositories, with the manifest's permissions, until it expires", async () => {
  const { token } = repository.installation.issueToken();
  github.createRepository("other/infra", {});
  repository.openIssue();
  expect(await statusOf("GET /repos/other/infra")).toBe(404);
  expect(await statusOf("GET branches/main/protection")).toBe(403);
  expect(await statusOf("POST issues/2/comments", { body: "b" })).toBe(403);
  expect(await statusOf("GET /app")).toBe(401);
  expect(await statusOf("GET pulls/1", undefined, token)).toBe(200);
  repository.installation.expireTokens();
  expect(await statusOf("GET pulls/1", undefined, token)).toBe(401);
});
