import { removeField, setValue, type TextEdit } from "../../../core/edit.js";
import { type Known, valueOf } from "../../../core/field.js";
import type { Rule } from "../../../core/rule.js";
import { code, listOf } from "../../../core/text.js";
import { HOUR, inHours, MINUTE, parseDuration } from "../../kubernetes/duration.js";
import { choiceProblem } from "../../kubernetes/problems.js";
import { restoreBlock } from "../../kubernetes/restore-block.js";
import { reportAll } from "../../kubernetes/rules.js";
import { providerChange, PROVIDERS, resourceFault, resourcesChange } from "../encryption.js";
import { ASLEEP, ENCRYPTION, shoot } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { ClusterSpec, ShootSpec } from "../spec.js";
import { forShoots, forShootsAndGardens } from "./kinds.js";

const [RESOURCES, PROVIDER] = [`${ENCRYPTION}.resources`, `${ENCRYPTION}.provider.type`];
const PERIOD = "spec.maintenance.autoRotation.credentials.etcdEncryptionKey.rotationPeriod";

function resourceFix({ at, value }: Known<string>): TextEdit[] {
  const meant = value.toLowerCase().replace(/\.$|(?<=^events)\.events\.k8s\.io$/, "");
  if (meant === "secrets") return removeField(at);
  return resourceFault(meant) ? [] : setValue(at, meant);
}

const resourceInvalid: Rule<ClusterSpec> = {
  id: "gardener/encryption-resource-invalid",
  scope: "head",
  severity: "error",
  summary: "Each resource to encrypt is listed once, as a lower-case `plural` or `plural.group`.",
  harm: "Gardener refuses the object.",
  remedy:
    "List lower-case `plural` or `plural.group` names, with no wildcards. Secrets are encrypted anyway.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: {
    bad: shoot.created({ [RESOURCES]: ["ConfigMaps"] }),
    good: shoot.created({ [RESOURCES]: ["configmaps"] }),
  },
  check({ head }, report) {
    const seen = new Set<string>();
    for (const resource of head.encryption.resources.items) {
      if (resource.state !== "known") continue;
      const { at, value } = resource;
      const start = `The encrypted resource ${code(value)}`;
      const fault = resourceFault(value);
      if (seen.has(value))
        report.problem({
          at,
          message: `${start} is listed twice.`,
          to: `${value} twice`,
          fix: removeField(at),
        });
      else if (fault)
        report.problem({ at, message: `${start} ${fault}.`, to: value, fix: resourceFix(resource) });
      seen.add(value);
    }
  },
};

const providerInvalid: Rule<ClusterSpec> = {
  id: "gardener/encryption-provider-invalid",
  scope: "head",
  severity: "error",
  summary: "The encryption provider is one that Gardener supports.",
  harm: "Gardener refuses the object.",
  remedy: `Use ${listOf(PROVIDERS.map(code), "or")}.`,
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: { bad: shoot.created({ [PROVIDER]: "kms" }), good: shoot.created({ [PROVIDER]: "secretbox" }) },
  check({ head: { encryption } }, report) {
    if (encryption.provider.state === "known")
      reportAll(report, [choiceProblem(encryption.provider, PROVIDERS)]);
  },
};

const aesgcmNeedsRotation: Rule<ShootSpec> = {
  id: "gardener/encryption-aesgcm-needs-rotation",
  scope: "head",
  severity: "error",
  summary: "A Shoot that encrypts with `aesgcm` has its key rotated automatically.",
  harm: "An AES-GCM key is safe for only a limited number of writes, so Gardener refuses the Shoot.",
  remedy:
    "Set `spec.maintenance.autoRotation.credentials.etcdEncryptionKey.rotationPeriod`, such as to `168h`.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: {
    bad: shoot.created({ [PROVIDER]: "aesgcm", [PERIOD]: "0s" }),
    good: shoot.created({ [PROVIDER]: "aesgcm", [PERIOD]: "168h" }),
  },
  check({ base, head }, report) {
    if (valueOf(head.encryption.provider) !== "aesgcm") return;
    const { entry, period } = head.keyRotation;
    const needs = "The provider `aesgcm` needs automatic key rotation";
    if (period.state === "known" && parseDuration(period.value) === 0n) {
      const message = `${needs}, but a \`rotationPeriod\` of ${code(period.value)} turns it off.`;
      report.problem({ at: period.at, message, to: "off" });
    }
    // A new shoot without the entry gets 28 days.
    if (!base || entry.state !== "absent") return;
    const before = base.keyRotation.entry;
    if (before.state === "known") {
      const message = `${needs}, but \`etcdEncryptionKey\` is removed from \`autoRotation\`.`;
      report.problem({ at: entry.at, message, to: "removed", fix: restoreBlock(before.at, entry.at) });
    } else if (providerChange(base, head)) {
      const message = `${needs}, and the file sets none. It passes only if the live shoot got the default of 28 days when it was created.`;
      report.problem({ at: head.encryption.provider.at, message, to: "not written", severity: "warning" });
    }
  },
};

const periodInvalid: Rule<ShootSpec> = {
  id: "gardener/rotation-period-invalid",
  scope: "head",
  severity: "error",
  summary: "The etcd encryption key's `rotationPeriod` is zero, or from 30 minutes to 90 days.",
  harm: "Gardener refuses the Shoot.",
  remedy: "Use a duration from `30m` to `2160h`, or `0s` for no rotation. Write days as hours.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: { bad: shoot.created({ [PERIOD]: "2161h" }), good: shoot.created({ [PERIOD]: "2160h" }) },
  check({ head: { keyRotation } }, report) {
    if (keyRotation.period.state !== "known") return;
    const { at, value } = keyRotation.period;
    const period = keyRotation.isNumber ? undefined : parseDuration(value);
    if (period === 0n || (period !== undefined && period >= 30n * MINUTE && period <= 2160n * HOUR)) return;
    const wanted = period === undefined ? "a duration such as `168h`" : "zero, or from `30m` to `2160h`";
    const meant = value === "0" ? "0s" : inHours(value);
    const message = `The etcd encryption key's \`rotationPeriod\` is ${code(value)}, but must be ${wanted}.`;
    report.problem({
      at,
      message,
      to: period?.toString().concat("ns") ?? value,
      fix: meant ? setValue(at, meant) : [],
    });
  },
};

const changeWhileHibernated: Rule<ShootSpec> = {
  id: "gardener/encryption-change-while-hibernated",
  scope: "update",
  severity: "error",
  summary: "Encryption changes only while the Shoot is awake.",
  harm: "Stored objects must be rewritten through the API server, which is not running.",
  remedy: "Make the change while the shoot is awake. Waking it in the same change is enough.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: {
    bad: shoot.changed(ASLEEP, { [RESOURCES]: ["configmaps"] }),
    good: shoot.changed(ASLEEP, { [RESOURCES]: ["configmaps"], "spec.hibernation.enabled": false }),
  },
  check({ base, head }, report) {
    if (valueOf(head.hibernation.enabled) !== true) return;
    for (const change of [providerChange(base, head), resourcesChange(base, head)]) {
      if (!change) continue;
      const { at, from, to, clause } = change;
      const message = `While the shoot is hibernated, ${clause}. No API server is running to rewrite what is stored.`;
      report.problem({ at, message, from, to });
    }
  },
};

const providerAndResources: Rule<ClusterSpec> = {
  id: "gardener/encryption-provider-and-resources",
  scope: "update",
  severity: "error",
  summary: "The encryption provider and the encrypted resources change one at a time.",
  harm: "Each change rewrites stored objects, and Gardener tracks only one such rollout.",
  remedy: "Make two changes, and let the first roll out before the second.",
  upstream: "refuses",
  source: SOURCES.shoot,
  examples: {
    bad: shoot.changed({}, { [RESOURCES]: ["configmaps"], [PROVIDER]: "secretbox" }),
    good: shoot.changed({}, { [RESOURCES]: ["configmaps"], [PROVIDER]: "aescbc" }),
  },
  check({ base, head }, report) {
    const [provider, resources] = [providerChange(base, head), resourcesChange(base, head)];
    if (!provider || !resources) return;
    report.problem({
      at: provider.at,
      message: `In one change, ${provider.clause} and ${resources.clause}.`,
      from: `${provider.from} for ${resources.from}`,
      to: `${provider.to} for ${resources.to}`,
      steps: [
        `Change the resources, keeping the provider ${code(provider.from)}, and wait until that is rolled out.`,
        `Change the provider to ${code(provider.to)}.`,
      ],
      fix: setValue(provider.at, provider.from),
    });
  },
};

export const encryptionRules = [
  ...forShootsAndGardens(resourceInvalid, providerInvalid, providerAndResources),
  ...forShoots(aesgcmNeedsRotation, periodInvalid, changeWhileHibernated),
];
