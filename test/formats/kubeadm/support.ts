import { expect } from "@jest/globals";
import type { Example } from "../../../src/core/example.js";
import type { Finding } from "../../../src/core/report.js";
import { applyFix, judgeExample } from "../../support/judge.js";

/** A ClusterConfiguration whose `body` starts on line 4. */
export function configuration(body = "", version = "v1.34.3", api = "v1beta4"): string {
  return `apiVersion: kubeadm.k8s.io/${api}\nkind: ClusterConfiguration\nkubernetesVersion: ${version}\n${body}\n`;
}

export function created(text: string, path = "kubeadm.yaml"): Example {
  return () => ({ base: {}, head: { [path]: text } });
}

export function changed(before: string, after: string, path = "kubeadm.yaml"): Example {
  return () => ({ base: { [path]: before }, head: { [path]: after } });
}

export async function findingOf(rule: string, example: Example): Promise<Finding> {
  const findings = (await judgeExample(example)).findings.filter((finding) => finding.rule === rule);
  expect(findings).toHaveLength(1);
  return findings[0];
}

/** The head's text once the rule's verified fix is applied. */
export async function fixed(rule: string, example: Example): Promise<string> {
  const { fix, path } = await findingOf(rule, example);
  return applyFix(example().head, fix)[path];
}

/** The verdict, then each new finding as `severity rule`. */
export async function outcomeOf(example: Example): Promise<string[]> {
  const { verdict, findings } = await judgeExample(example);
  return [verdict, ...findings.map(({ severity, rule }) => `${severity} ${rule}`)];
}
