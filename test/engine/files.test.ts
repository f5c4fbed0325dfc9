import { describe, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { snapshotOf, validate } from "../../src/index.js";
import { LIMITS } from "../../src/syntax/limits.js";
import { brief, judge } from "../support/judge.js";
import { kopsCluster } from "../support/kops-cluster.js";
import { CONFIG, druid, kops, kubeadm, withVersion, shrinks } from "../support/specs.js";

const indent = (text, spaces) => text.replace(/^(?=.)/gm, " ".repeat(spaces));
const configMap = (data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: kubeadm-config\ndata:\n  ClusterConfiguration: ${data}`;
const errors = (report) => brief(report).filter((line) => line.startsWith("error"));

/** A snapshot in which some entries are of another kind or size. */
function withEntries(files, changes) {
  const snapshot = snapshotOf(files);
  const list = async () =>
    new Map([...(await snapshot.list())].map(([path, entry]) => [path, { ...entry, ...changes[path] }]));
  return { ...snapshot, list };
}

describe("a spec is found by its content", () => {
  test.each([
    ["a.YAML", (text) => text, 6],
    ["a.yml.j2", (text) => text, 6],
    ["a.gotmpl", (text) => `---\n# c\n---\n${text}`, 9],
    ["a.json", (text) => JSON.stringify(parse(text)), 1],
    ["array.json", (text) => JSON.stringify([parse(text)], null, "\t"), 8],
    ["list.yaml", (text) => `apiVersion: v1\nkind: List\nitems:\n-\n${indent(text, 2)}`, 10],
    ["utf16.yaml", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"), 6],
    ["map.yaml", (text) => configMap(`|\n${indent(text, 4)}`), 12],
    ["quoted-map.yaml", (text) => configMap(JSON.stringify(text)), 6],
  ])("in %s, at its true line", async (path, wrap, line) => {
    const report = await judge({ [path]: wrap(kubeadm()) }, { [path]: wrap(kubeadm("3.5.24-0")) });
    expect(errors(report)).toEqual([`error etcd/minor-downgrade ${path}:${line}`]);
  });

  test("a placeholder inside a ConfigMap's text is unknown", async () => {
    const file = (tag) => ({ "map.yaml": configMap(`|\n${indent(kubeadm(tag), 4)}`) });
    expect(await judge(file("3.6.5-0"), file("{{ .tag }}"))).toMatchObject({
      verdict: "incomplete",
      unchecked: [{ line: 12 }],
    });
  });

  test.each([
    ["a sample inside another document", `kind: Deployment\nnote: |\n${indent(kops(), 2)}broken: [\n`],
    [
      "a reference to one of our kinds",
      "kind: Thing\nref:\n  apiVersion: kops.k8s.io/v1alpha2\n  kind: Cluster\nbroken: [\n",
    ],
    ["a huge lockfile", `{"kind": "${"x".repeat(LIMITS.bytes)}"}`],
    [
      "kOps' printout of a completed spec",
      `\n//\n//   WARNING: Do not use a '--full' cluster specification\n//\n\n${kops()}`,
    ],
    ["a deep file", "[".repeat(100_000)],
  ])("%s draws nothing", async (_, text) => {
    expect(await judge({}, { "other.yaml": text })).toMatchObject({
      verdict: "pass",
      findings: [],
      plan: [],
    });
  });

  test("only what the change needs is read", async () => {
    const others = Object.fromEntries(
      Array.from({ length: 50 }, (_, index) => [`apps/${index}.yaml`, "kind: Deployment"]),
    );
    const read = [];
    const watched = (files) => {
      const snapshot = snapshotOf(files);
      return { ...snapshot, read: (paths) => (read.push(...paths), snapshot.read(paths)) };
    };
    await validate(
      watched({ ...others, "c/a.yaml": kops() }),
      watched({ ...others, "c/a.yaml": withVersion("3.6.12"), "README.md": "" }),
    );
    expect(read).toEqual(["c/a.yaml", "c/a.yaml"]);
  });

  test("a snapshot that leaves a file out fails the run", async () => {
    const head = { ...snapshotOf({ "a.yaml": kops() }), read: async () => new Map() };
    await expect(validate(snapshotOf({}), head)).rejects.toThrow("a.yaml");
  });
});

describe("never green on something unread", () => {
  const base = { "c/a.yaml": kops() };

  test.each([
    ["is over the size limit", `${kops()}#${"x".repeat(LIMITS.bytes)}`, "8,388,608 bytes"],
    ["nests too deeply", `${kops()}x: ${"[".repeat(5000)}`, "nesting"],
    ["has a broken neighbour", `${kops()}---\na: [\n`, "YAML reports"],
  ])("a spec that %s is refused, whether it is new or not", async (_, text, cause) => {
    for (const before of [base, {}]) {
      const { findings } = await judge(before, { "c/a.yaml": text });
      expect(findings).toMatchObject([{ rule: "spec/unreadable", message: expect.stringContaining(cause) }]);
    }
  });

  test.each([
    ["a link", { "c/a.yaml": "b.yaml" }, { "c/a.yaml": { kind: "symlink" } }, "symbolic link"],
    ["part of a submodule", { c: "" }, { c: { kind: "submodule" } }, "its folder `c` is a submodule"],
    ["too large to fetch", { "c/a.yaml": "" }, { "c/a.yaml": { size: 2 ** 30 } }, "bytes"],
  ])("a spec that becomes %s is refused, not taken for removed", async (_, files, entries, cause) => {
    const { findings } = await validate(snapshotOf(base), withEntries(files, entries));
    expect(findings).toMatchObject([{ rule: "spec/unreadable", message: expect.stringContaining(cause) }]);
  });

  test("a file too large to look into is named, and blocks nobody", async () => {
    const report = await validate(
      snapshotOf({}),
      withEntries({ "big.json": "" }, { "big.json": { size: 2 ** 30 } }),
    );
    expect(report).toMatchObject({ verdict: "incomplete", unchecked: [{ path: "big.json" }] });
  });

  test("an override of an unreadable file is bound to its content", async () => {
    const fingerprint = async (text) => (await judge(base, { "c/a.yaml": text })).findings[0].fingerprint;
    expect(await fingerprint(`${kops()}a: [`)).toBe(await fingerprint(`${kops()}a: [`));
    expect(await fingerprint(`${kops()}a: [`)).not.toBe(await fingerprint(`${withVersion("3.5.1")}a: [`));
  });

  test("a spec that was already broken can be mended in steps, and never passes meanwhile", async () => {
    const report = await judge({ "a.yaml": `${kops()}a: [\nb: [\n` }, { "a.yaml": `${kops()}b: [\n` });
    expect(report).toMatchObject({
      verdict: "incomplete",
      findings: [],
      existing: [{ rule: "spec/unreadable" }],
    });
  });

  test("a repair answers for the lines that it adds, and not for the old ones", async () => {
    const broken = { "a.yaml": `${kops({ etcd: ["provider: Legacy"] })}a: [\n` };
    expect((await judge(broken, { "a.yaml": kops({ etcd: ["provider: Legacy"] }) })).verdict).toBe(
      "incomplete",
    );
    expect((await judge(broken, { "a.yaml": kops({ etcd: ["provider: Other"] }) })).verdict).toBe("fail");
  });

  test.each(["warning", "off"])(
    "with spec/unreadable set to %s, the file is still not checked",
    async (severity) => {
      const config = { [CONFIG]: `rules: { spec/unreadable: ${severity} }` };
      expect((await judge({ ...config, ...base }, { ...config, "c/a.yaml": "a: [" })).verdict).toBe(
        "incomplete",
      );
    },
  );

  test.each([
    ["its kind is mistyped", kops().replace("kind: Cluster", "kind: Clutser")],
    ["its group is mistyped", kops().replace("kops.k8s.io", "kops.k8.io")],
    ["its apiVersion is dropped", kops().replace(/^.*\n/, "")],
  ])("a spec is not checked, rather than removed, when %s", async (_, text) => {
    expect(await judge(base, { "c/a.yaml": text })).toMatchObject({ verdict: "incomplete", findings: [] });
  });

  test.each([
    ["outside the watched paths", "attic/a.yaml"],
    ["under another extension", "c/a.yaml.txt"],
  ])("a spec that moves %s is judged against its past, and named", async (_, path) => {
    const config = { [CONFIG]: "paths: [c]" };
    const report = await judge({ ...config, "c/a.yaml": druid(3) }, { ...config, [path]: druid(1) });
    expect(brief(report)).toEqual(shrinks(`${path}:6`));
    expect(report.unchecked).toMatchObject([
      { path, reason: expect.stringContaining("later changes to it will not be checked") },
    ]);
  });

  test.each([
    ["is mistyped in a move", { "d/a.yaml": kops().replace("kind: Cluster", "kind: Clutser") }],
    [
      "runs into the next document",
      { "c/a.yaml": `${kops()}apiVersion: v1\nkind: Secret\nmetadata: { name: s }\n` },
    ],
    ["is encrypted", { "c/a.yaml": "$ANSIBLE_VAULT;1.1;AES256\n6162636465\n" }],
  ])("the same when it %s", async (_, head) => {
    expect(await judge(base, head)).toMatchObject({ verdict: "incomplete", findings: [] });
  });

  test("the same when its ConfigMap is renamed", async () => {
    const map = configMap(`|\n${indent(kubeadm(), 4)}`);
    const report = await judge(
      { "a.yaml": map },
      { "a.yaml": map.replace("kubeadm-config", "kubeadm-conf") },
    );
    expect(report).toMatchObject({ verdict: "incomplete", findings: [] });
  });

  test("a folder that moves and leaves a link behind is only a move", async () => {
    const report = await validate(
      snapshotOf(base),
      withEntries({ c: "d", "d/a.yaml": kops() }, { c: { kind: "symlink" } }),
    );
    expect(report).toMatchObject({ verdict: "pass", findings: [] });
  });

  test("an old fault in one document hides nothing that is done to another, and may move", async () => {
    const beside = (text) => ({ "a.yaml": `${text}---\n${kubeadm()}a: [\n` });
    expect(brief(await judge(beside(""), beside(druid(-1))))).toEqual(["error druid/field-invalid a.yaml:6"]);
    expect(errors(await judge(beside(druid(3)), beside(druid("["))))).toEqual([
      "error spec/unreadable a.yaml:7",
    ]);
    expect((await judge(beside(""), { "b.yaml": beside("")["a.yaml"] })).verdict).toBe("incomplete");
  });

  test.each([
    ["a named template before it", (spec) => `{{ define "a" }}\n- a\n{{ end }}\n${spec}`],
    [
      "branches that do not fit together",
      (spec) => `${spec}  x:\n{{ if .a }}\n    b: 1\n{{ else }}\n    - c\n{{ end }}\n`,
    ],
    ["a brace in a tag's string", (spec) => `${spec}  x: \${a ? "{" : "b"}\n`],
  ])("literal fields are judged in spite of %s", async (_, wrap) => {
    const report = await judge(
      { "a.tpl": wrap(withVersion("3.6.12")) },
      { "a.tpl": wrap(withVersion("3.5.31")) },
    );
    expect(report.findings.map(({ rule }) => rule)).toContain("etcd/minor-downgrade");
  });

  test.each([
    ["its kind is conditional", (spec) => `{{ if .a }}\nkind: Other\n{{ else }}\n${spec}{{ end }}\n`],
    ["its API group is a placeholder", (spec) => spec.replace("kops.k8s.io/v1alpha2", "{{ .api }}")],
    ["a condition is never closed", (spec) => `{{ if .a }}\n${spec}`],
  ])("an unsafe edit is not passed when %s", async (_, wrap) => {
    expect(
      (await judge({ "a.tpl": wrap(withVersion("3.6.12")) }, { "a.tpl": wrap(withVersion("3.5.31")) }))
        .verdict,
    ).not.toBe("pass");
  });

  test("a configuration that stops watching a spec names it", async () => {
    const report = await judge(base, { ...base, [CONFIG]: "ignore: [c]" });
    expect(report).toMatchObject({ verdict: "incomplete", unchecked: [{ path: "c/a.yaml" }] });
  });

  test("a template that is beyond the reader is not checked when it changes, and never blocked", async () => {
    const template = (size) => `{{ if .a }}\n${kops()}{{ else }}\n- ${size}\n{{ end }}\n`;
    expect(await judge({ "a.yaml": template(1) }, { "a.yaml": template(2) })).toMatchObject({
      verdict: "incomplete",
      findings: [],
    });
    expect(await judge({ "a.yaml": kops() }, { "a.yaml": template(2) })).toMatchObject({
      verdict: "incomplete",
      findings: [],
    });
  });
});

test("a section that is long enough to be skimmed is judged like any other", async () => {
  const padded = (volumeSize) =>
    kopsCluster("prod", { volumeSize }).replace("  - name: events", `${"  # A comment\n".repeat(50)}$&`);
  const { findings } = await judge({ "a.yaml": padded(20) }, { "a.yaml": padded(10) });
  expect(findings.map(({ rule, line, column, fix }) => [rule, line, column, fix[0].after])).toEqual(
    [17, 20, 23].map((line) => ["kops/volume-shrink", line, 19, ["      volumeSize: 20"]]),
  );
});
