import { stringify } from "yaml";
import type { Example, ExampleFiles } from "../../src/core/example.js";
import { applyLineEdits } from "../../src/core/line-edits.js";
import type { LineEdit, Report } from "../../src/core/report.js";
import { snapshotOf, validate, validateMerge } from "../../src/index.js";

/** Fixed, so that expiry dates in tests never catch up with the calendar. */
export const NOW = new Date("2026-09-01T00:00:00Z");

type AnyFiles = Readonly<Record<string, string | Uint8Array | readonly object[]>>;

export function yamlOf(...documents: readonly object[]): string {
  const options = { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 } as const;
  return documents.map((document) => stringify(document, options)).join("---\n");
}

/** Files as text, with lists of documents written as YAML. */
export function textsOf(files: AnyFiles): Record<string, string> {
  const text = (content) => (Array.isArray(content) ? yamlOf(...content) : content);
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [path, text(content)]));
}

export function judge(base: AnyFiles, head: AnyFiles): Promise<Report> {
  return validate(snapshotOf(textsOf(base)), snapshotOf(textsOf(head)), { now: NOW });
}

export function judgeMerge(ancestor: AnyFiles, target: AnyFiles, head: AnyFiles): Promise<Report> {
  const snapshot = (files) => snapshotOf(textsOf(files));
  return validateMerge(
    { ancestor: snapshot(ancestor), target: snapshot(target), head: snapshot(head) },
    { now: NOW },
  );
}

export function judgeExample(example: Example): Promise<Report> {
  const { ancestor, base, head } = example();
  return ancestor ? judgeMerge(ancestor, base, head) : judge(base, head);
}

/** The files with a finding's fix applied. */
export function applyFix(files: ExampleFiles, fix: readonly LineEdit[] | undefined): Record<string, string> {
  if (!fix) throw new Error("The finding has no fix");
  const edited = ([path, text]) => [
    path,
    applyLineEdits(
      text.split("\n"),
      fix.filter((edit) => edit.path === path),
    ).join("\n"),
  ];
  return Object.fromEntries(Object.entries(textsOf(files)).map(edited));
}

/** The new findings in brief: `error kops/provider cluster.yaml:9`. */
export function brief(report: Report): string[] {
  return report.findings.map(({ severity, rule, path, line }) => `${severity} ${rule} ${path}:${line}`);
}
