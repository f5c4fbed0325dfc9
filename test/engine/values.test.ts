import { describe, expect, test } from "@jest/globals";
import { applyFix, brief, judge } from "../support/judge.js";
import { CONFIG, druid, kops, withVersion } from "../support/specs.js";

const change = (same, before, after) => judge({ ...same, ...before }, { ...same, ...after });

describe("placeholders", () => {
  test.each([
    ["stays", "${V}", "${V}", "pass"],
    ["changes", "${V}", "${W}", "incomplete"],
    ["becomes a literal", "${V}", "3.6.12", "incomplete"],
  ])("one that %s", async (_, before, after, verdict) => {
    const report = await judge(
      { "a.tpl": withVersion(before) },
      { "a.tpl": `# edited\n${withVersion(after)}` },
    );
    expect(report.verdict).toBe(verdict);
    expect(report.unchecked.map(({ field }) => field).sort()).toEqual(
      verdict === "pass" ? [] : ["events", "main"].map((name) => `spec.etcdClusters[${name}].version`),
    );
  });

  test("the plan does not call etcd unchanged beside one that changed", async () => {
    const { plan } = await judge({ "a.tpl": druid("${A}") }, { "a.tpl": druid("${B}") });
    expect(plan).toMatchObject([{ action: "unknown" }]);
  });

  test("one that no rule needs may change", async () => {
    const spec = (name) => ({ "a.tpl": kops({ etcd: [`cpuRequest: \${${name}}`] }) });
    expect((await judge(spec("A"), spec("B"))).verdict).toBe("pass");
  });

  test("a literal member that leaves an open list is not passed", async () => {
    const spec = (literal) => ({
      "a.tpl": kops({ etcd: [] }).replaceAll(
        "    etcdMembers:\n",
        `    etcdMembers:\n${literal}{{ range .z }}\n    - name: {{ . }}\n{{ end }}\n`,
      ),
    });
    expect((await judge(spec("    - {name: b, instanceGroup: b}\n"), spec(""))).verdict).toBe("incomplete");
  });
});

describe("values files", () => {
  const environments = {
    [CONFIG]:
      "clusters:\n- { paths: [e.tpl], values: [common.yaml, dev.yaml] }\n- { paths: [e.tpl], values: [common.yaml, prod.yaml] }",
    "e.tpl": druid("{{ .size }}"),
    "common.yaml": "size: 3",
    "dev.yaml": "size: 1",
  };

  test("each entry is a cluster, and a finding points at the value", async () => {
    const report = await change(
      environments,
      { "prod.yaml": "# prod\nsize: 5" },
      { "prod.yaml": "# prod\nsize: 3" },
    );
    expect(report.findings).toMatchObject([
      {
        rule: "druid/replicas-scale-in",
        path: "prod.yaml",
        line: 2,
        sourceLine: "size: 3",
        cluster: expect.stringContaining("prod.yaml"),
      },
    ]);
    expect(report.plan).toHaveLength(1);
  });

  test("a values file that stops parsing is refused, and no earlier file fills in for it", async () => {
    const report = await change(environments, { "prod.yaml": "size: 5" }, { "prod.yaml": "size: [" });
    expect(brief(report)).toEqual(["error spec/unreadable prod.yaml:1"]);
  });

  test("a values file that goes missing is not passed", async () => {
    const report = await change(environments, { "prod.yaml": "size: 5" }, {});
    expect(report).toMatchObject({
      verdict: "incomplete",
      notes: [{ text: expect.stringContaining("does not exist") }],
    });
  });

  test("pointing the configuration at other values is judged", async () => {
    const config = (file) => ({ [CONFIG]: `clusters: [{ paths: [e.tpl], values: [${file}] }]` });
    const report = await change(
      { "e.tpl": druid("${size}"), "a.env": "size=3", "b.env": "size=1" },
      config("a.env"),
      config("b.env"),
    );
    expect(brief(report)).toEqual(["error druid/replicas-scale-in b.env:1"]);
  });

  test("a fix goes into the values file", async () => {
    const same = {
      [CONFIG]: "clusters: [{ paths: [a.tpl], values: [v.env] }]",
      "a.tpl": withVersion("${V}"),
    };
    const { findings } = await change(same, { "v.env": "V=3.6.12\n" }, { "v.env": "V=3.5.31\n" });
    expect(applyFix({ "v.env": "V=3.5.31\n" }, findings[0].fix)).toEqual({ "v.env": "V=3.6.12\n" });
  });
});

describe("a Helm chart", () => {
  const chart = (replicas, more = {}) => ({
    "c/Chart.yaml": "name: c",
    "c/templates/e.yaml": druid(replicas),
    ...more,
  });
  const values = (text) => ({ "c/values.yaml": text });

  test("needs no configuration for its own values", async () => {
    const report = await change(chart("{{ .Values.size }}"), values("size: 3"), values("size: 1"));
    expect(brief(report)).toEqual(["error druid/replicas-scale-in c/values.yaml:1"]);
  });

  test("leaves an empty value to its users", async () => {
    const report = await judge({}, chart("{{ .Values.size }}", values("size:")));
    expect(report).toMatchObject({ verdict: "incomplete", findings: [] });
  });

  test("follows named templates to tell whether an unknown changed", async () => {
    const helpers = (size, other) => ({
      "c/templates/_helpers.tpl": `{{ define "size" }}\n${size}\n{{ end }}\n{{ define "other" }}${other}{{ end }}`,
    });
    const verdict = async (after) =>
      (
        await change(
          chart('{{ include "size" . }}'),
          { ...helpers("{{ .Values.a }}", 1), ...values("a: 3\nb: 1") },
          after,
        )
      ).verdict;
    expect(await verdict({ ...helpers("{{ .Values.a }}", 2), ...values("a: 3\nb: 2") })).toBe("pass");
    expect(await verdict({ ...helpers("{{ .Values.a }}", 1), ...values("a: 1\nb: 1") })).toBe("incomplete");
    expect(await verdict({ ...helpers("1", 1), ...values("a: 3\nb: 1") })).toBe("incomplete");
  });

  test("names a cluster that a value may switch off", async () => {
    const optional = chart(3, { "c/templates/e.yaml": `{{ if .Values.on }}\n${druid(3)}{{ end }}\n` });
    expect(await change(optional, values("on: true"), values("on: false"))).toMatchObject({
      verdict: "incomplete",
      unchecked: [{ line: 3 }],
    });
  });
});

describe("kustomize patches", () => {
  const patch = (spec) =>
    `apiVersion: druid.gardener.cloud/v1alpha1\nkind: Etcd\nmetadata:\n  name: etcd-main\n${spec}`;
  const inline = (text) => `patches:\n- target: { kind: Etcd }\n  patch: ${JSON.stringify(text)}\n`;
  const operation = (path, value) => `- { op: replace, path: ${path}, value: ${value} }`;

  test.each([
    ["patches", "prod/kustomization.yaml", "patches: [{ path: p.yaml }]"],
    ["patchesStrategicMerge", "kustomization.yml", "patchesStrategicMerge: [./prod/p.yaml]"],
    ["another folder's list", "other/Kustomization", "patches: [{ path: ../prod/p.yaml }]"],
  ])("a file in %s is a fragment", async (_, path, text) => {
    const same = { [path]: text, "base/e.yaml": druid(3) };
    expect(await change(same, {}, { "prod/p.yaml": patch("  labels: { a: b }") })).toMatchObject({
      verdict: "pass",
      findings: [],
    });
    const scaled = await change(
      same,
      { "prod/p.yaml": patch("spec: { replicas: 5 }") },
      { "prod/p.yaml": patch("spec: { replicas: 1 }") },
    );
    expect(scaled).toMatchObject({
      verdict: "incomplete",
      findings: [],
      unchecked: [{ path: "prod/p.yaml", line: 5 }],
    });
    expect((await change(same, { "prod/p.yaml": patch("spec: { replicas: 5 }") }, {})).verdict).toBe(
      "incomplete",
    );
  });

  test.each([
    [
      "an inline patch",
      (size) => ({ "kustomization.yaml": inline(patch(`spec: { replicas: ${size} }`)) }),
      "incomplete",
    ],
    [
      "an inline operation",
      (size) => ({ "kustomization.yaml": inline(operation("/spec/replicas", size)) }),
      "incomplete",
    ],
    [
      "a file of operations",
      (size) => ({
        "kustomization.yaml": "patches: [{ path: o.yaml, target: { kind: Etcd } }]",
        "o.yaml": operation("/spec/replicas", size),
      }),
      "incomplete",
    ],
    [
      "an operation on a field that no rule needs",
      (size) => ({ "kustomization.yaml": inline(operation("/metadata/labels/a", size)) }),
      "pass",
    ],
    [
      "an operation on another kind",
      (size) => ({
        "kustomization.yaml": inline(operation("/spec/replicas", size)).replace("Etcd", "Deployment"),
      }),
      "pass",
    ],
  ])("a change to %s", async (_, files, verdict) => {
    expect((await judge(files(3), files(1))).verdict).toBe(verdict);
  });

  test.each([
    ["a null", "spec: null"],
    ["a directive", "$patch: delete"],
  ])("%s above a field that matters takes it away", async (_, text) => {
    const report = await change(
      { "kustomization.yaml": "patches: [{ path: p.yaml }]" },
      {},
      { "p.yaml": patch(text) },
    );
    expect(report).toMatchObject({ verdict: "incomplete", unchecked: [{ line: 5 }] });
  });

  test("a kOps patch that only moves the state store is not passed", async () => {
    const moved = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec: { configBase: s3://other }";
    const report = await change(
      { "kustomization.yaml": "patches: [{ path: p.yaml }]" },
      {},
      { "p.yaml": moved },
    );
    expect(report.unchecked).toMatchObject([{ field: "spec.configBase" }]);
  });

  test("dropping a patch from the list is a change to what it set", async () => {
    const same = { "p.yaml": patch("spec: { replicas: 5 }"), "e.yaml": druid(3) };
    const report = await change(
      same,
      { "kustomization.yaml": "patches: [{ path: p.yaml }]" },
      { "kustomization.yaml": "resources: [e.yaml]" },
    );
    expect(report).toMatchObject({ verdict: "incomplete", findings: [] });
  });

  test("listing a spec as a patch does not hide an edit to it", async () => {
    const report = await judge(
      { "e.yaml": druid(3) },
      { "e.yaml": druid(1), "kustomization.yaml": "patches: [{ path: e.yaml }]" },
    );
    expect(report.verdict).not.toBe("pass");
  });
});
