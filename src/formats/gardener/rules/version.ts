import { setValue } from "../../../core/edit.js";
import { valueOf } from "../../../core/field.js";
import type { Rule } from "../../../core/rule.js";
import { code } from "../../../core/text.js";
import { shoot, VERSION } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { ClusterSpec } from "../spec.js";
import { newVersion } from "../state.js";
import { compareVersions, type KubernetesVersion, parseVersion, SUPPORTED_MINORS } from "../version.js";
import { forShootsAndGardens } from "./kinds.js";

const MOST_STEPS = 10;

type Written = KubernetesVersion & { readonly text: string };

function versionOf({ version }: ClusterSpec): Written | undefined {
  const text = valueOf(version) ?? "";
  const parsed = parseVersion(text);
  return parsed && { ...parsed, text };
}

function upgradeSteps(from: Written, to: Written): string[] | undefined {
  const skipped = to.minor - from.minor - 1;
  if (from.major !== to.major || skipped > MOST_STEPS) return undefined;
  const minors = Array.from({ length: skipped }, (_, index) => `${from.major}.${from.minor + 1 + index}`);
  return [
    ...minors.map(
      (minor) => `Upgrade to a supported patch of ${code(minor)}, and wait until it is reconciled.`,
    ),
    `Upgrade to ${code(to.text)}.`,
  ];
}

const downgrade: Rule<ClusterSpec> = {
  id: "gardener/version-downgrade",
  scope: "update",
  severity: "error",
  summary: "The Kubernetes version never goes down, not even by a patch.",
  harm: "What a newer API server wrote to etcd may be unreadable to an older one.",
  remedy: "Revert it. Automatic updates may have put the live version further ahead still.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: {
    bad: shoot.changed({}, { [VERSION]: "1.33.2" }),
    good: shoot.changed({}, { [VERSION]: "1.33" }),
  },
  check({ base, head }, report) {
    const [from, to] = [versionOf(base), versionOf(head)];
    if (!from || !to || compareVersions(to, from) >= 0) return;
    const { at } = head.version;
    const message = `Kubernetes goes down from ${code(from.text)} to ${code(to.text)}.`;
    report.problem({ at, message, from: from.text, to: to.text, fix: setValue(at, from.text) });
  },
};

const skipsMinor: Rule<ClusterSpec> = {
  id: "gardener/version-skips-minor",
  scope: "update",
  severity: "error",
  summary: "Kubernetes moves up one minor version at a time.",
  harm: "Gardener refuses the update, unless automatic updates have already moved the live cluster on.",
  remedy: "Roll out each minor version in a change of its own.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: {
    bad: shoot.changed({}, { [VERSION]: "1.35.0" }),
    good: shoot.changed({}, { [VERSION]: "1.34.2" }),
  },
  check({ base, head }, report) {
    const [from, to] = [versionOf(base), versionOf(head)];
    const { at, state } = head.version;
    if (from && state === "absent") {
      const reason = `The Kubernetes version was ${code(from.text)} and is no longer written, so the step that it takes is not known.`;
      report.unchecked({ at, reason, to: from.text });
    }
    if (!from || !to || compareVersions(to, { major: from.major, minor: from.minor + 2 }) < 0) return;
    const message = `Kubernetes goes from ${code(from.text)} to ${code(to.text)}, which skips ${from.major}.${from.minor + 1}.`;
    report.problem({ at, message, from: from.text, to: to.text, steps: upgradeSteps(from, to) });
  },
};

const unsupported: Rule<ClusterSpec> = {
  id: "gardener/version-unsupported",
  scope: "head",
  severity: "warning",
  summary:
    "With no CloudProfile in the repository, the Kubernetes version is one that Gardener v1.149 supports.",
  harm: "Gardener refuses a version that it does not support. Which those are depends on the installed release.",
  remedy: "Check which versions your Gardener installation offers.",
  upstream: "not-applicable",
  source: SOURCES.versions,
  examples: { bad: shoot.created({ [VERSION]: "1.31.9" }), good: shoot.created({ [VERSION]: "1.32.0" }) },
  check({ base, head }, report) {
    const text = newVersion({ base, head });
    if (text === undefined || (head.kind === "Shoot" && head.profile?.offers.length)) return;
    const { major, oldest, newest } = SUPPORTED_MINORS;
    const version = parseVersion(text);
    if (version?.major === major && version.minor >= oldest && version.minor <= newest) return;
    const message = `Gardener v1.149 supports Kubernetes ${major}.${oldest} to ${major}.${newest}, and not ${code(text)}.`;
    report.problem({ at: head.version.at, message, to: text });
  },
};

export const versionRules = forShootsAndGardens(downgrade, skipsMinor, unsupported);
