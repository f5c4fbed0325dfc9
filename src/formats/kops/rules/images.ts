import { removeField, restore, setValue } from "../../../core/edit.js";
import { differs, placeNamed, valueOf } from "../../../core/field.js";
import type { HeadRule, UpdateRule } from "../../../core/rule.js";
import { code } from "../../../core/text.js";
import { etcdPairs } from "../pairs.js";
import { describeKops, honoursImage } from "../releases/choose.js";
import { besideCluster, cluster, customImage, onEvery, pin } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { KopsSpec } from "../spec.js";
import { describeChange } from "./wording.js";

/** A colon before the last slash belongs to the registry's port. */
function tagOf(image: string): string | undefined {
  const [reference = ""] = image.split("@");
  return reference.slice(reference.lastIndexOf("/") + 1).split(":")[1];
}

/** A digest decides what is pulled, whatever the tag beside it says. */
function isFloating(image: string): boolean {
  return !image.includes("@") && (tagOf(image) ?? "latest") === "latest";
}

function leadingVersion(text: string | undefined): string | undefined {
  return /^v?(\d+\.\d+\.\d+)/.exec(text ?? "")?.[1];
}

export const imageRequiresVersion: HeadRule<KopsSpec> = {
  id: "kops/image-requires-version",
  scope: "head",
  severity: "error",
  summary: "An etcd cluster that sets `image` also sets `version`.",
  harm: "etcd-manager finds its binaries by version, and cannot tell which one an image holds.",
  remedy: "Set `version` to the version that the image holds.",
  upstream: "refuses",
  source: SOURCES.validation,
  examples: {
    bad: cluster.created(onEvery({ image: "registry.example.com/etcd:v3.6.12" })),
    good: cluster.created(customImage("3.6.12")),
  },
  check({ head }, report) {
    for (const { label, image, version } of head.etcds.items) {
      if (image.state !== "known" || version.state !== "absent") continue;
      const tagged = leadingVersion(tagOf(image.value));
      report.problem({
        at: image.at,
        message: `The etcd cluster ${code(label)} has the image ${code(image.value)} but no \`version\`. kOps requires one, because it cannot tell which etcd an image holds.`,
        to: image.value,
        fix: tagged === undefined ? [] : setValue(version.at, tagged),
      });
    }
  },
};

export const customImageUsed: HeadRule<KopsSpec> = {
  id: "kops/custom-image",
  scope: "head",
  severity: "warning",
  summary: "etcd runs from the binaries that kOps bundles.",
  harm: "kOps has not tested a custom image, and does not support restoring a backup of another etcd version with it. Neither the image nor the version can change later.",
  remedy:
    "Check that the image has `etcd` and `etcdctl` in `/usr/local/bin`, for each control-plane architecture.",
  upstream: "accepts",
  source: SOURCES.bundled,
  examples: {
    bad: cluster.created(customImage("3.6.14")),
    good: cluster.created(onEvery({ version: "3.6.12" })),
  },
  check({ head }, report) {
    if (!honoursImage(head.kops)) return;
    for (const { label, image } of head.etcds.items) {
      if (image.state !== "known") continue;
      report.problem({
        at: image.at,
        message: `The etcd cluster ${code(label)} runs from ${code(image.value)}, which kOps has not tested. Once the cluster is created, neither the image nor the version can change.`,
        to: image.value,
      });
    }
  },
};

export const imageTagMismatch: HeadRule<KopsSpec> = {
  id: "kops/image-tag-mismatch",
  scope: "head",
  severity: "warning",
  summary: "The image's tag and `version` name the same etcd.",
  harm: "etcd-manager labels backups and plans upgrades by `version`, even if the image holds another etcd.",
  remedy: "Make the tag and `version` agree.",
  upstream: "accepts",
  source: SOURCES.manager,
  examples: {
    bad: cluster.created(customImage("3.6.12", "v3.6.11")),
    good: cluster.created(customImage("3.6.12", "3.6.12-fips")),
  },
  check({ head }, report) {
    for (const { label, image, version } of head.etcds.items) {
      if (image.state !== "known" || version.state !== "known") continue;
      const tagged = leadingVersion(tagOf(image.value));
      if (tagged === undefined || tagged === leadingVersion(version.value)) continue;
      report.problem({
        at: image.at,
        message: `The image of etcd cluster ${code(label)} is tagged ${code(tagged)}, but its \`version\` is ${code(version.value)}. etcd-manager would label its backups with the wrong version.`,
        to: `${tagged} for ${version.value}`,
      });
    }
  },
};

export const imageIgnored: HeadRule<KopsSpec> = {
  id: "kops/image-ignored",
  scope: "head",
  severity: "warning",
  summary: "`image` is set only for a kOps release that uses it.",
  harm: "Before 1.37, kOps accepts the field and runs its own binaries. The image takes effect with the upgrade to 1.37.",
  remedy: "Upgrade kOps to 1.37 or later, or remove `image`.",
  upstream: "accepts",
  source: SOURCES.manager,
  examples: {
    bad: cluster.created(customImage("3.6.12"), pin("1.36.2")),
    good: cluster.created(customImage("3.6.12"), pin("1.37.0")),
  },
  check({ head: { etcds, kops } }, report) {
    if (!kops.release || honoursImage(kops)) return;
    for (const { label, image } of etcds.items) {
      if (image.state !== "known") continue;
      report.problem({
        at: placeNamed(kops.movedAt ?? image.at, image.at.field),
        message: `${describeKops(kops)} ignores the image ${code(image.value)} of etcd cluster ${code(label)}, and runs the etcd that it bundles.`,
        to: image.value,
      });
    }
  },
};

export const floatingImage: HeadRule<KopsSpec> = {
  id: "kops/floating-image",
  scope: "head",
  severity: "warning",
  summary: "An image is pinned by a fixed tag or a digest.",
  harm: "Each new control-plane node pulls whatever is newest, so members drift apart with no change in Git.",
  remedy: "Pin the image to a release's tag, or to a digest.",
  upstream: "accepts",
  source: SOURCES.manager,
  examples: {
    bad: cluster.created(onEvery({ "manager.image": "registry.example.com/etcd-manager:latest" })),
    good: cluster.created(onEvery({ "manager.image": "registry.example.com/etcd-manager:v3.0.20250917" })),
  },
  check({ head }, report) {
    for (const etcd of head.etcds.items)
      for (const image of [etcd.image, etcd.managerImage]) {
        if (image.state !== "known" || !isFloating(image.value)) continue;
        report.problem({
          at: image.at,
          message: `${code(image.value)} names no fixed version, so each new node may pull a different one.`,
          to: image.value,
        });
      }
  },
};

const OLD_MANAGER = onEvery({ "manager.image": "registry.k8s.io/etcdadm/etcd-manager-slim:v3.0.20230201" });

/** The day in a tag such as `v3.0.20260707`, as a number that sorts. */
function buildDateOf(tag: string | undefined): number | undefined {
  const date = /^v?3\.\d+\.(\d{8})\b/.exec(tag ?? "")?.[1];
  return date === undefined ? undefined : Number(date);
}

export const managerImagePinned: UpdateRule<KopsSpec> = {
  id: "kops/manager-image-pinned",
  scope: "update",
  severity: "warning",
  summary: "`manager.image` does not hold etcd-manager back while kOps or etcd is upgraded.",
  harm: "Each kOps release comes with the etcd-manager that it was tested with, and `manager.image` replaces it. An older etcd-manager may lack the flags that kOps passes or the etcd version that it asks for, and then etcd does not start on the new control-plane nodes.",
  remedy:
    "Remove `manager.image`, so that kOps chooses it. If you need a mirror, set `spec.assets.containerRegistry`.",
  upstream: "fails-later",
  source: SOURCES.pinnedManager,
  examples: {
    bad: besideCluster(pin("1.34.3"), pin("1.35.2"), OLD_MANAGER),
    good: besideCluster(pin("1.34.3"), pin("1.35.2")),
  },
  check(change, report) {
    const { kops } = change.head;
    const ownTag = kops.release?.etcdManager;
    for (const { base, head } of etcdPairs(change)) {
      const image = head.managerImage;
      if (image.state !== "known" || isFloating(image.value)) continue;
      const [pinnedDate, ownDate] = [buildDateOf(tagOf(image.value)), buildDateOf(ownTag)];
      const isComparable = pinnedDate !== undefined && ownDate !== undefined;
      if (isComparable && pinnedDate >= ownDate && kops.listed) continue;
      const isEdited = differs(base.managerImage, image);
      // An edited image that is not known to be too old is taken to be chosen for this change.
      if (isEdited && !(isComparable && pinnedDate < ownDate && kops.pinned)) continue;
      const [from, to] = [valueOf(base.effectiveVersion)?.full, valueOf(head.effectiveVersion)?.full];
      const etcdMove = from && to && from !== to ? `etcd moves from ${from} to ${to}` : undefined;
      const move = kops.movedAt ? `kOps moves to ${kops.name ?? ""}` : etcdMove;
      if (move === undefined && !isEdited) continue;
      const subject = `\`manager.image\` of the etcd cluster ${code(head.label)}`;
      const situation = isEdited
        ? `${subject} is set to ${code(image.value)}.`
        : `${move ?? ""}, but ${subject} stays at ${code(image.value)}.`;
      const own = ownTag === undefined ? "" : ` ${describeKops(kops)} comes with etcd-manager ${ownTag}.`;
      report.problem({
        at: image.at,
        message: `${situation}${own} With an older etcd-manager, etcd may not start on the new control-plane nodes.`,
        to: `${image.value} for ${kops.pinned ? (kops.name ?? "") : (to ?? "")}`,
        fix: removeField(image.at),
      });
    }
  },
};

export const imageImmutable: UpdateRule<KopsSpec> = {
  id: "kops/image-immutable",
  scope: "update",
  severity: "error",
  summary: "`image` is not added, changed or removed once the etcd cluster exists.",
  harm: "A node with a custom image has no other etcd binaries, so etcd-manager could not move the members from one set to the other.",
  remedy:
    "Revert this change. To use another image, create a new cluster. If this cluster has not been created yet, first set `created: false` for it in `.github/etcd-validate.yml`.",
  upstream: "refuses",
  source: SOURCES.update,
  examples: {
    bad: cluster.changed(onEvery({ version: "3.6.12" }), customImage("3.6.12")),
    good: cluster.created(customImage("3.6.12")),
  },
  check(change, report) {
    if (!honoursImage(change.base.kops) && !honoursImage(change.head.kops)) return;
    for (const { base, head } of etcdPairs(change)) {
      if (!differs(base.image, head.image)) continue;
      report.problem({
        at: head.image.at,
        ...describeChange(
          `The image of the existing etcd cluster ${code(head.label)}`,
          base.image,
          head.image,
          "kOps does not allow that once the cluster exists.",
        ),
        fix: restore(base.image, head.image),
      });
    }
  },
};

export const versionLockedByImage: UpdateRule<KopsSpec> = {
  id: "kops/version-locked-by-image",
  scope: "update",
  severity: "error",
  summary: "`version` does not change while `image` is set.",
  harm: "The image holds one version, and the image cannot change. Even adding or dropping a leading `v` counts.",
  remedy:
    "Revert this change. A cluster with a custom image cannot change its etcd version, so create a new cluster for that.",
  upstream: "refuses",
  source: SOURCES.update,
  examples: {
    bad: cluster.changed(customImage("3.6.11"), onEvery({ version: "3.6.12" })),
    good: cluster.changed(onEvery({ version: "3.6.11" }), onEvery({ version: "3.6.12" })),
  },
  check(change, report) {
    for (const { base, head } of etcdPairs(change)) {
      if (!head.versionLocked) continue;
      report.problem({
        at: head.version.at,
        ...describeChange(
          `The version of etcd cluster ${code(head.label)}`,
          base.version,
          head.version,
          "kOps does not allow that while `image` is set.",
        ),
        fix: restore(base.version, head.version),
      });
    }
  },
};
