import { restore } from "../../../core/edit.js";
import { valueOf } from "../../../core/field.js";
import type { HeadRule, UpdateRule } from "../../../core/rule.js";
import { code } from "../../../core/text.js";
import { isLower, type KubernetesVersion, minorOf, minorSteps } from "../../kubeadm/kubernetes-version.js";
import { controlPlane } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { CapiSpec } from "../spec.js";

export const invalidVersion: HeadRule<CapiSpec> = {
  id: "capi/invalid-version",
  scope: "head",
  severity: "error",
  summary: "`version` is a full semantic version.",
  harm: "Cluster API adds a missing `v`, and refuses a version without its patch, a label, or none at all.",
  remedy: "Write the version with its patch, such as `v1.34.3`.",
  upstream: "refuses",
  source: SOURCES.webhook,
  examples: {
    bad: controlPlane.created({ "spec.version": "v1.34" }),
    good: controlPlane.created({ "spec.version": "1.34.3" }),
  },
  check({ head: { kind, version, kubernetes, form } }, report) {
    if (kind === "template" || version.state === "unknown" || kubernetes.state === "known") return;
    if (form.wrongTypes.some(({ at }) => at.field === version.at.field)) return;
    const written = valueOf(version);
    const fault =
      written === undefined ? "is not set" : `is ${code(written)}, which is no full semantic version`;
    report.problem({ at: version.at, message: `${code("version")} ${fault}.`, to: written ?? "" });
  },
};

export const versionSkip: UpdateRule<CapiSpec> = {
  id: "capi/version-skip",
  scope: "update",
  severity: "error",
  summary: "`version` rises by at most one minor release.",
  harm: "Cluster API refuses a larger step. A ClusterClass that lists `kubernetesVersions`, or has an upgrade plan extension, chains the steps itself, so for a topology whose class is not at hand it is a warning.",
  remedy: "Make one pull request for each minor release.",
  upstream: "refuses",
  source: SOURCES.webhook,
  examples: {
    bad: controlPlane.changed({ "spec.version": "v1.31.4" }, { "spec.version": "v1.33.4" }),
    good: controlPlane.changed({ "spec.version": "v1.32.3" }, { "spec.version": "v1.33.4" }),
  },
  check({ base, head }, report) {
    const [from, to] = [valueOf(base.kubernetes), valueOf(head.kubernetes)];
    const { topology } = head;
    if (!from || !to || minorOf(to) - minorOf(from) < 2 || topology?.chainsUpgrades) return;
    const mayBeAllowed = topology && (topology.chainsUpgrades === undefined || topology.skipsVersionChecks);
    const proviso =
      topology && topology.chainsUpgrades === undefined ? ", unless the class chains upgrades" : "";
    report.problem({
      at: head.version.at,
      severity: mayBeAllowed ? "warning" : "error",
      message: `Kubernetes goes from ${code(from.written)} to ${code(to.written)}, and a control plane moves only one minor release at a time${proviso}.`,
      from: from.written,
      to: to.written,
      steps: minorSteps(from, to),
    });
  },
};

export const versionDowngrade: UpdateRule<CapiSpec> = {
  id: "capi/version-downgrade",
  scope: "update",
  severity: "warning",
  summary: "`version` does not fall.",
  harm: "A KubeadmControlPlane accepts any fall, but the older API server may not read what the newer one stored, and etcd may go back with it. A Cluster's topology refuses a fall whatever its class, so there it is an error.",
  remedy: "Confirm that the downgrade is intended, and take an etcd snapshot first.",
  upstream: "not-applicable",
  source: SOURCES.webhook,
  examples: {
    bad: controlPlane.changed({}, { "spec.version": "v1.34.2" }),
    good: controlPlane.changed({}, { "spec.version": "v1.34.4" }),
  },
  check({ base, head }, report) {
    const [from, to] = [valueOf(base.kubernetes), valueOf(head.kubernetes)];
    if (!from || !to || !isLower(to, from)) return;
    const isRefused = head.topology && !head.topology.skipsVersionChecks && !isSamePatch(from, to);
    report.problem({
      at: head.version.at,
      severity: isRefused ? "error" : "warning",
      message: `Kubernetes goes back from ${code(from.written)} to ${code(to.written)}, which Cluster API ${isRefused ? "refuses for a topology" : "allows"}.`,
      remedy: isRefused
        ? "Keep the version. If the higher one was never applied, override this finding."
        : undefined,
      from: from.written,
      to: to.written,
      fix: restore(base.version, head.version),
    });
  },
};

/** The Cluster webhook compares without pre-release parts. */
function isSamePatch(a: KubernetesVersion, b: KubernetesVersion): boolean {
  return minorOf(a) === minorOf(b) && a.exact?.patch === b.exact?.patch;
}
