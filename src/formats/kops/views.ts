import { groupBy, lastTwo } from "../../core/collections.js";
import { setValue } from "../../core/edit.js";
import type { EtcdView } from "../../etcd/view.js";
import { allNames } from "./pairs.js";
import { latestBundled } from "./releases/table.js";
import { runsImage } from "./releases/choose.js";
import type { Etcd, KopsSpec } from "./spec.js";

const REBUILDS = "kOps will not stop you: etcd-manager shuts etcd down and rebuilds it from a backup.";

export const viewsOf = lastTwo(buildViews);

/** A repeated name has no view: it is an error already, and there is no telling which one runs. */
function buildViews(spec: KopsSpec): EtcdView[] {
  const { items } = spec.etcds;
  const byLabel = groupBy(items, ({ label }) => label);
  return items.filter(({ label }) => byLabel.get(label)?.length === 1).map((etcd) => viewOf(etcd, spec));
}

function viewOf(etcd: Etcd, { kops }: KopsSpec): EtcdView {
  const { release } = kops;
  const isBundled = release && !runsImage(kops, etcd.image);
  const names = allNames(etcd.members);
  return {
    name: etcd.label,
    version: etcd.effectiveVersion,
    versionSource: etcd.version.state === "absent" ? "default" : "pinned",
    versionOrigin: etcd.versionOrigin,
    versionLocked: etcd.versionLocked,
    onUnsupportedStep: REBUILDS,
    latestPatch: isBundled ? (minor) => latestBundled(release, minor) : undefined,
    pin: (version) => setValue(etcd.version.at, version),
    memberCount: etcd.members.count,
    memberNames: names && [...names],
    flags: { items: etcd.typedFlags.concat(etcd.flags.items), count: etcd.flags.count },
  };
}
