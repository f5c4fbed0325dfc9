import { describe, expect, test } from "@jest/globals";
import { parseCommand } from "../../src/app/commands/syntax.js";
import { scenario } from "./support/gate.js";
import { safe, SHRINK, unsafe } from "./support/specs.js";

describe("reading a comment", () => {
  test.each([
    ["/etcd-validate", { name: "validate" }],
    ["\r\n /Etcd-Validate \r\nThanks", { name: "validate" }],
    ["/etcd-validate HELP", { name: "help" }],
    ["/etcd-validate explain `a/b`", { name: "explain", rule: "a/b" }],
    [
      "/etcd-validate override a/b: done by\r\n\r\nhand",
      { name: "override", rule: "a/b", reason: "done by hand" },
    ],
    ["/etcd-validate override a/b  ", { name: "override", rule: "a/b", reason: "" }],
    ["/etcd-validate revoke", { name: "revoke", rule: "" }],
    ["/etcd-validate approve", { name: "unknown", word: "approve" }],
  ])("%j is a command", (body, command) => expect(parseCommand(body)).toEqual(command));

  test.each([
    "> /etcd-validate",
    "```\n/etcd-validate\n```",
    "    /etcd-validate",
    "`/etcd-validate`",
    "Try /etcd-validate",
    "<!--\n/etcd-validate\n-->",
    "/etcd-validated",
  ])("%j is none", (body) => expect(parseCommand(body)).toBeUndefined());
});

describe("commands", () => {
  scenario("`/etcd-validate` makes a first run where there is none, reacts and answers", async (gate) => {
    const pull = gate.unheard(() =>
      gate.repo.openPullRequest({ changes: unsafe, author: "guest", fork: true }),
    );
    const answer = await gate.say(pull, "guest", "/etcd-validate");
    expect(answer.body).toContain("**Blocked: 1 error**");
    expect(pull.comments[0].reactions).toMatchObject([{ content: "eyes" }]);
    await gate.say(pull, "alice", "/etcd-validate");
    expect(gate.repo.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["failure", "failure"]);
  });

  scenario("`explain` and `help` answer, and a slip gets the nearest rule or the list", async (gate) => {
    const pull = await gate.open(safe);
    const answerTo = async (words: string) => (await gate.say(pull, "alice", `/etcd-validate ${words}`)).body;
    expect(await answerTo(`explain ${SHRINK}`)).toContain("A volume does not shrink");
    expect(await answerTo("explain kops/volume-shrnk")).toContain(`The nearest is \`${SHRINK}\``);
    expect(await answerTo("help")).toContain("`/etcd-validate revoke RULE`");
    expect(await answerTo("approve")).toMatch(/no command `approve`[^]*revoke RULE/);
    expect(pull.comments).toHaveLength(8);
  });

  scenario(
    "commands in a burst of doubled deliveries are each answered once, also after a restart",
    async (gate) => {
      const { webhooks } = gate.github;
      const pull = await gate.open(safe);
      webhooks.hold();
      for (const words of ["", " help", "", ` explain ${SHRINK}`])
        pull.comment("alice", `/etcd-validate${words}`);
      pull.push(unsafe);
      await webhooks.release({ copies: 3 });
      await gate.settle();
      expect(pull.comments).toHaveLength(8);

      await gate.app.kill();
      await gate.start();
      const runs = gate.repo.checkRuns.length;
      await Promise.all([...webhooks.deliveries].map((delivery) => webhooks.redeliver(delivery)));
      await gate.settle();
      expect([pull.comments.length, gate.repo.checkRuns.length]).toEqual([8, runs]);
    },
  );

  scenario(
    "a reader, a bot, an edit, a plain issue and a closed pull request get no run and no answer",
    async (gate) => {
      gate.repo.setRole("reader", "triage");
      gate.repo.setRole("helper[bot]", "admin");
      const [pull, closed, issue] = [await gate.open(safe), await gate.open(unsafe), gate.repo.openIssue()];
      closed.close();
      for (const author of ["reader", "stranger", "helper[bot]"]) pull.comment(author, "/etcd-validate");
      pull.editComment(pull.comment("alice", "Hello"), "alice", "/etcd-validate");
      issue.comment("alice", "/etcd-validate help");
      closed.comment("alice", `/etcd-validate override ${SHRINK} Too late`);
      await gate.settle();
      expect([pull, closed, issue].map(({ comments }) => comments.length)).toEqual([4, 1, 1]);
      expect(pull.comments[0].reactions).toMatchObject([{ content: "-1" }]);
      expect(gate.repo.checkRuns).toHaveLength(2);
    },
  );
});
