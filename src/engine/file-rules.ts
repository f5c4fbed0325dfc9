import { CONFIG_PATH } from "../config/config.js";
import type { Example } from "../core/example.js";
import type { RuleInfo } from "../core/rule.js";

const SPEC = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n";

const edit =
  (path: string, before: string, after: string): Example =>
  () => ({ base: { [path]: before }, head: { [path]: after } });

const diverged =
  (target: string, head: string): Example =>
  () => ({
    ancestor: { "kubeadm.yaml": SPEC },
    base: { "kubeadm.yaml": target },
    head: { "kubeadm.yaml": head },
  });

export const specUnreadable: RuleInfo = {
  id: "spec/unreadable",
  severity: "error",
  summary: "A file that is a cluster spec, or was one, can be read.",
  harm: "Nothing in the file can be checked, and an installer would most likely refuse it too.",
  remedy:
    "Mend the file. If it is not meant to be checked, list it under `ignore` in the configuration first.",
  upstream: "not-applicable",
  examples: {
    bad: edit("kubeadm.yaml", SPEC, `${SPEC}etcd: {local: {dataDir: /var/lib/etcd}\n`),
    good: edit("kubeadm.yaml", SPEC, `${SPEC}etcd: {local: {dataDir: /var/lib/etcd}}\n`),
  },
};

export const mergeConflict: RuleInfo = {
  id: "spec/merge-conflict",
  severity: "error",
  summary: "A file that bears on etcd merges into the target branch without a conflict.",
  harm: "What the merge would hold is not known, so it cannot be judged.",
  remedy: "Update the branch from its target, resolve the conflict, and push.",
  upstream: "not-applicable",
  examples: {
    bad: diverged(SPEC.replace("34.3", "34.4"), SPEC.replace("34.3", "34.5")),
    good: diverged(SPEC.replace("34.3", "34.4"), `# Production\n${SPEC}`),
  },
};

export const configInvalid: RuleInfo = {
  id: "config/invalid",
  severity: "error",
  summary: "The configuration file is valid.",
  harm: "The team's policy would be dropped in silence. So this blocks every change until the file is mended, even if the base had the fault.",
  remedy: "Mend the file in this pull request, or in one that merges first.",
  upstream: "not-applicable",
  examples: {
    bad: edit(CONFIG_PATH, "mode: enforce\n", "mode: enforce\nuncheked: fail\n"),
    good: edit(CONFIG_PATH, "mode: enforce\n", "mode: enforce\nunchecked: fail\n"),
  },
};
