import { groupBy } from "../../core/collections.js";
import { type Field, valueOf } from "../../core/field.js";
import type { Sides } from "../../core/format.js";
import type { EtcdSummary, Fact } from "../../core/report.js";
import { code, listOf } from "../../core/text.js";
import { versionFact } from "../../etcd/facts.js";
import { effectiveFlags } from "../../etcd/flags.js";
import { membersFact } from "../../etcd/quorum.js";
import { kopsTable } from "./releases/table.js";
import type { Etcd, KopsSpec, Member, Volume } from "./spec.js";

export const CONFIGURATION = "`.github/etcd-validate.yml`";

export function summarise({ etcds, kind }: KopsSpec): EtcdSummary[] {
  if (kind !== "Cluster") return [];
  if (etcds.items.length === 0)
    return [{ name: "etcd", facts: { version: { value: "unknown" }, members: membersFact(etcds.count) } }];
  return etcds.items.map((etcd) => ({ name: etcd.label, facts: factsOf(etcd) }));
}

function factsOf(etcd: Etcd): Record<string, Fact> {
  const members = etcd.members.items;
  const facts: Record<string, Fact> = {
    version: versionFact({ version: etcd.effectiveVersion, versionOrigin: etcd.versionOrigin }),
    members: membersFact(etcd.members.count),
  };
  const addIfSet = (label: string, value: string): void => {
    if (value) facts[label] = { value };
  };
  addIfSet("image", etcd.image.state === "absent" ? "" : shown(etcd.image));
  addIfSet(
    "placement",
    sorted(members.map(({ label, instanceGroup }) => `${label} on ${shown(instanceGroup)}`)),
  );
  addIfSet(
    "zones",
    sorted(members.map(({ placement }) => valueOf(placement.zone)).filter((zone) => zone !== undefined)),
  );
  addIfSet("volumes", describeVolumes(members));
  addIfSet("backup store", shown(etcd.backups.store));
  addIfSet(
    "settings",
    sorted(effectiveFlags(etcd.flags).map(({ written, value }) => `${written}=${shown(value)}`)),
  );
  return facts;
}

function shown(field: Field<string | number>): string {
  return String(valueOf(field) ?? "unknown");
}

function sorted(parts: readonly string[]): string {
  return parts.toSorted().join(", ");
}

/** Members are named only where their volumes differ. */
function describeVolumes(members: readonly Member[]): string {
  const kinds = groupBy(members, ({ volume }) => describeVolume(volume));
  if (kinds.size === 1) return kinds.keys().next().value ?? "";
  return [...kinds]
    .map(([kind, sharing]) => `${kind} (${sorted(sharing.map(({ label }) => label))})`)
    .sort()
    .join("; ");
}

function describeVolume({ cloud, size, type, iops, throughput, encrypted, kmsKey }: Volume): string {
  let text = size.state === "known" ? `${size.value} GiB` : "unknown size";
  if (type.state === "known") text += ` ${type.value}`;
  if (valueOf(cloud) !== "aws") return text;
  if (iops.state === "known") text += `, ${iops.value} IOPS`;
  if (throughput.state === "known") text += `, ${throughput.value} MiB/s`;
  if (valueOf(encrypted) === true)
    text += kmsKey.state === "known" ? `, encrypted with ${kmsKey.value}` : ", encrypted";
  return text;
}

export function notes({ head }: Sides<KopsSpec>): string[] {
  if (!head) return [];
  if (head.kind !== "Cluster")
    return [
      "We found no Cluster for this instance group in its file, its folder or a folder above, so only its size was checked.",
    ];
  return [releaseNote(head), disagreementNote(head), overruledNote(head)].filter(
    (note) => note !== undefined,
  );
}

function releaseNote({ kops: { name, pinned, release, listed } }: KopsSpec): string | undefined {
  if (!release) {
    const subject = name === undefined ? "This Kubernetes version needs a kOps that" : `kOps ${name}`;
    return `${subject} is older than ${kopsTable.data.releases[0]?.kops ?? ""}, the first release that we know. The rules that depend on the kOps release were skipped.`;
  }
  if (!pinned)
    return `kOps ${release.kops} was assumed, because the repository does not say which release you use. To say so, add a line like \`kops ${release.kops}\` to \`.tool-versions\`, or set \`clusters[].kopsVersion\` in ${CONFIGURATION}.${listed ? "" : ` ${kopsTable.refreshAdvice}`}`;
  return listed
    ? undefined
    : `kOps ${name ?? ""} is not a release that we know, so it was checked as ${release.kops}. ${kopsTable.refreshAdvice}`;
}

function overruledNote({ overruledPin: pin, kops }: KopsSpec): string | undefined {
  return (
    pin &&
    `${code(pin.at.path)} pins kOps ${pin.value}, but \`kopsVersion\` in the configuration wins, so the cluster was checked as kOps ${kops.name ?? ""}. If it is being upgraded, change \`kopsVersion\` too.`
  );
}

function disagreementNote({ disagreeingPins }: KopsSpec): string | undefined {
  const pins = [...groupBy(disagreeingPins, ({ value }) => value)].slice(0, 5);
  if (pins.length === 0) return undefined;
  const named = pins.map(([version, [{ at }]]) => `${version} in ${code(at.path)}`);
  return `The repository pins different kOps releases, so none of them was used: ${listOf(named)}.`;
}
