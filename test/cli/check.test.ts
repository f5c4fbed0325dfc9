import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { commit, folderWith, git, repositoryWith, writeFiles, type Edits } from "../support/folders.js";
import { cli, cluster, CONFIG, errorsOf, imageErrors, jsonOf, SAFE, UNSAFE } from "./cli.js";

/** On a branch with `topic` committed, while `main` has moved on with `main`. */
function branched(start: Edits, main: Edits, topic: Edits): string {
  const folder = repositoryWith(start);
  git(folder, "branch", "topic");
  commit(folder, main);
  git(folder, "switch", "topic");
  commit(folder, topic);
  return folder;
}

describe("check", () => {
  const start = { "prod/c.yaml": cluster() };

  test("judges the working tree by default, and only the index as the pre-commit hook", () => {
    const folder = repositoryWith(start);
    writeFiles(folder, { "prod/c.yaml": UNSAFE });
    expect(errorsOf(jsonOf(join(folder, "prod"), "check"))).toEqual(imageErrors("prod/c.yaml"));
    const [hook] = parse(readFileSync(".pre-commit-hooks.yaml", "utf8"));
    const staged = hook.entry.split(" ").slice(1);
    expect(jsonOf(folder, ...staged).status).toBe(0);
    git(folder, "add", "--all");
    expect(jsonOf(folder, ...staged).status).toBe(1);
  });

  test("does not blame a branch for what the target did since", () => {
    const folder = branched(start, { "prod/c.yaml": UNSAFE }, { "prod/c.yaml": SAFE });
    expect(jsonOf(folder, "check", "--base", "main", "--head", "topic")).toMatchObject({
      verdict: "pass",
      status: 0,
    });
  });

  test("points at the head's lines, not the merged text's", () => {
    const folder = branched(
      start,
      { "prod/c.yaml": `# Moved down\n${cluster()}` },
      { "prod/c.yaml": UNSAFE },
    );
    expect(errorsOf(jsonOf(folder, "check"))).toEqual(imageErrors("prod/c.yaml"));
  });

  test("blocks a conflict in a spec", () => {
    const folder = branched(
      start,
      { "prod/c.yaml": SAFE },
      { "prod/c.yaml": cluster({ cidr: "10.9.0.0/16" }) },
    );
    expect(jsonOf(folder, "check")).toMatchObject({ status: 1, findings: [{ rule: "spec/merge-conflict" }] });
  });
});

describe("check --render", () => {
  const render = ["check", "--render", "cat part-1 part-2"];
  const partsOf = (text: string): Edits => ({ "part-1": text.slice(0, 20), "part-2": text.slice(20) });

  test("judges what the command prints, even where the configuration watches other paths", () => {
    const folder = branched(
      { ...partsOf(cluster()), [CONFIG]: "paths: [clusters/**]\n" },
      {},
      partsOf(UNSAFE),
    );
    expect(errorsOf(jsonOf(folder, ...render))).toEqual(imageErrors("rendered.yaml"));
  });

  test("judges a kustomization's patch by its result alone, and offers no fix for rendered text", () => {
    const patch =
      "patches:\n- target: { kind: Cluster }\n  patch: '[{ op: remove, path: /spec/etcdClusters/0/image }]'\n";
    const folder = branched(partsOf(cluster()), {}, { ...partsOf(UNSAFE), "kustomization.yaml": patch });
    const { findings, unchecked } = jsonOf(folder, ...render);
    expect([findings[0].rule, findings[0].fix, unchecked]).toEqual(["kops/image-immutable", undefined, []]);
  });

  test("renders the merge, so that a branch that is behind is not blamed", () => {
    const folder = branched(partsOf(cluster()), partsOf(UNSAFE), partsOf(SAFE));
    expect(jsonOf(folder, ...render)).toMatchObject({ verdict: "pass", plan: [{ action: "none" }] });
  });

  test("applies the settings of the path that the output counts as", () => {
    const settings = "clusters:\n  - paths: [dev/**]\n    rules: { kops/image-immutable: warning }\n";
    const folder = branched({ ...partsOf(cluster()), [CONFIG]: settings }, {}, partsOf(UNSAFE));
    expect(jsonOf(folder, ...render).status).toBe(1);
    expect(jsonOf(folder, ...render, "--render-path", "dev/all.yaml").status).toBe(0);
  });

  test("runs in the same folder of a copy, under its pins, and leaves nothing behind", () => {
    const folder = repositoryWith({
      "prod/spec": cluster(),
      "prod/.tool-versions": "kops 1.32.1\n",
      "prod/run": "touch made; cat spec",
    });
    chmodSync(join(folder, "prod/run"), 0o755);
    commit(folder, {});
    writeFiles(folder, { "prod/spec": UNSAFE });
    const TMPDIR = folderWith();
    const { stdout } = cli(join(folder, "prod"), ["check", "--render", "./run", "--format", "json"], {
      TMPDIR,
    });
    // The pinned release has no custom images.
    expect(JSON.parse(stdout).findings[0]).toMatchObject({
      rule: "kops/image-ignored",
      path: "prod/rendered.yaml",
    });
    expect([git(folder, "status", "--short"), readdirSync(TMPDIR)]).toEqual(["M prod/spec", []]);
  });

  test.each([
    [
      "cat part-1 part-2; echo no chart >&2; exit 3",
      "failed in the copy of the base (exit status 3): no chart",
    ],
    ["true", "printed nothing"],
  ])("gives status 2 for `%s`", (command, want) => {
    const run = cli(repositoryWith(partsOf(cluster())), ["check", "--render", command]);
    expect(run).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(want) });
  });

  test("gives status 2 where a conflict leaves nothing to render", () => {
    const folder = branched(partsOf(cluster()), partsOf(SAFE), partsOf(cluster({ cidr: "10.9.0.0/16" })));
    expect(cli(folder, render)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("`part-2` conflicts"),
    });
  });
});
