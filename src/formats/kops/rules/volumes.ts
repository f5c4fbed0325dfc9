import { restore } from "../../../core/edit.js";
import { differs, type Field, placeNamed, valueOf } from "../../../core/field.js";
import type { HeadRule, Problem, UpdateRule } from "../../../core/rule.js";
import { code } from "../../../core/text.js";
import { memberPairs, type Pair } from "../pairs.js";
import { FIXED_TYPE_CLOUDS } from "../read-volume.js";
import { cluster, onMembers } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { KopsSpec, Volume } from "../spec.js";
import { describeChange } from "./wording.js";

const FIXED_SIZE_CLOUDS = ["gce", "openstack", "hetzner"];
const MOST_IOPS_PER_GIB = new Map([
  ["io1", 50],
  ["io2", 500],
  ["gp3", 500],
]);
/** What a gp3 volume of any size may have. */
const GP3_BASELINE_IOPS = 3000;

export const volumePerformance: HeadRule<KopsSpec> = {
  id: "kops/volume-performance",
  scope: "head",
  severity: "error",
  summary: "An AWS volume's IOPS fit its size, and its throughput fits its IOPS.",
  harm: "AWS allows 50 IOPS per GiB on io1, and 500 on io2 and gp3. On gp3, the throughput in MiB/s can be at most a quarter of the IOPS. Above these limits, `kops update cluster` stops with an error.",
  remedy: "Grow the volume, or lower its IOPS or throughput.",
  upstream: "refuses",
  source: SOURCES.volumes,
  examples: {
    bad: cluster.created(onMembers({ volumeType: "io1", volumeIops: 1001 })),
    good: cluster.created(onMembers({ volumeType: "io1", volumeIops: 1000 })),
  },
  check({ head }, report) {
    for (const { members } of head.etcds.items)
      for (const { at, volume } of members.items) {
        if (valueOf(volume.cloud) !== "aws") continue;
        // The field is named here because the API versions spell its key differently.
        for (const problem of [excessIops(volume), excessThroughput(volume)])
          if (problem) report.problem({ ...problem, at: placeNamed(problem.at, `${at.field}.volume`) });
      }
  },
};

function excessIops(volume: Volume): Problem | undefined {
  const type = valueOf(volume.type);
  const size = valueOf(volume.size);
  const iops = valueOf(volume.iops);
  const ratio = MOST_IOPS_PER_GIB.get(type ?? "");
  if (type === undefined || size === undefined || iops === undefined || ratio === undefined) return undefined;
  const most = Math.max(size * ratio, type === "gp3" ? GP3_BASELINE_IOPS : 0);
  if (iops <= most) return undefined;
  return {
    at: volume.iops.at,
    message: `A ${size} GiB ${type} volume can have at most ${most} IOPS, but this one asks for ${iops}.`,
    remedy: `Lower the IOPS to ${most}, or raise \`volumeSize\` to ${Math.ceil(iops / ratio)}.`,
    to: `${iops} IOPS on ${size} GiB of ${type}`,
  };
}

function excessThroughput(volume: Volume): Problem | undefined {
  const iops = valueOf(volume.iops);
  const throughput = valueOf(volume.throughput);
  if (valueOf(volume.type) !== "gp3" || iops === undefined || throughput === undefined) return undefined;
  const most = Math.floor(iops / 4);
  if (throughput <= most) return undefined;
  return {
    at: volume.throughput.at,
    message: `A gp3 volume with ${iops} IOPS can have a throughput of at most ${most} MiB/s, but this one asks for ${throughput}.`,
    remedy: `Lower \`volumeThroughput\` to ${most}, or raise the IOPS to ${throughput * 4}.`,
    to: `${throughput} MiB/s on ${iops} IOPS`,
  };
}

interface VolumeChange extends Pair<Volume> {
  /** Empty unless both sides are known to be on the same one. */
  readonly cloud: string;
  /** Reports a setting as changed, and offers the old value. */
  readonly refuse: <T extends string | number | boolean>(
    setting: string,
    fieldOf: (volume: Volume) => Field<T>,
    outcome: string,
  ) => void;
}

function onVolumes(judge: (change: VolumeChange) => void): UpdateRule<KopsSpec>["check"] {
  return (change, report) => {
    for (const pair of memberPairs(change)) {
      const base = pair.base.volume;
      const head = pair.head.volume;
      const cloud = valueOf(base.cloud) === valueOf(head.cloud) ? valueOf(head.cloud) : undefined;
      const refuse: VolumeChange["refuse"] = (setting, fieldOf, outcome) => {
        const subject = `The ${setting} of member ${code(pair.head.label)} in etcd cluster ${code(pair.etcd.label)}`;
        const [from, to] = [fieldOf(base), fieldOf(head)];
        report.problem({ at: to.at, ...describeChange(subject, from, to, outcome), fix: restore(from, to) });
      };
      judge({ base, head, cloud: cloud ?? "", refuse });
    }
  };
}

/** Zero where either size is unknown. */
function growthOf({ base, head }: Pair<Volume>): number {
  return base.size.state === "known" && head.size.state === "known" ? head.size.value - base.size.value : 0;
}

export const volumeEncryptionImmutable: UpdateRule<KopsSpec> = {
  id: "kops/volume-encryption-immutable",
  scope: "update",
  severity: "error",
  summary: "An AWS volume keeps its encryption and its key.",
  harm: "EBS cannot change either in place. `kops update cluster` stops, and Terraform would replace the volume with an empty one.",
  remedy: "Revert this change. To change the encryption, restore a backup into a new cluster.",
  upstream: "fails-later",
  source: SOURCES.awsVolume,
  examples: {
    bad: cluster.changed({}, onMembers({ encryptedVolume: true })),
    good: cluster.changed({}, onMembers({ encryptedVolume: false })),
  },
  check: onVolumes(({ base, head, cloud, refuse }) => {
    if (cloud !== "aws") return;
    const outcome = "AWS cannot change that on an existing volume.";
    if (differs(base.encrypted, head.encrypted))
      refuse("volume encryption", (volume) => volume.encrypted, outcome);
    // With no key named, kOps accepts whichever one the volume has.
    if (head.kmsKey.state === "known" && differs(base.kmsKey, head.kmsKey))
      refuse("KMS key", (volume) => volume.kmsKey, outcome);
  }),
};

export const volumeShrink: UpdateRule<KopsSpec> = {
  id: "kops/volume-shrink",
  scope: "update",
  severity: "error",
  summary: "A volume does not shrink.",
  harm: "No cloud makes a volume smaller in place. Removing `volumeSize` counts too, since the default is 20 GiB.",
  remedy: "Restore the old `volumeSize`. A volume can only grow.",
  upstream: "fails-later",
  source: SOURCES.volumes,
  examples: {
    bad: cluster.changed({}, onMembers({ volumeSize: 10 })),
    good: cluster.changed({}, onMembers({ volumeSize: 40 })),
  },
  check: onVolumes((change) => {
    if (growthOf(change) < 0)
      change.refuse(
        "`volumeSize`",
        (volume) => volume.size,
        "The cloud cannot make an existing volume smaller.",
      );
  }),
};

export const volumeImmutable: UpdateRule<KopsSpec> = {
  id: "kops/volume-immutable",
  scope: "update",
  severity: "error",
  summary: "A volume keeps its size on GCE, OpenStack and Hetzner, and its type on GCE and OpenStack.",
  harm: "kOps cannot make these changes there, so `kops update cluster` stops. On AWS it can make both.",
  remedy: "Revert this change. If you have already changed the volume in the cloud, override this finding.",
  upstream: "fails-later",
  source: SOURCES.gceDisk,
  examples: {
    bad: cluster.changed({ "spec.cloudProvider": "gce" }, onMembers({ volumeSize: 40 })),
    good: cluster.changed({}, onMembers({ volumeSize: 40 })),
  },
  check: onVolumes((change) => {
    const { base, head, cloud, refuse } = change;
    const outcome = (): string => `kOps cannot change that on ${code(cloud)}.`;
    if (FIXED_SIZE_CLOUDS.includes(cloud) && growthOf(change) > 0)
      refuse("`volumeSize`", (volume) => volume.size, outcome());
    if (FIXED_TYPE_CLOUDS.includes(cloud) && differs(base.type, head.type))
      refuse("volume type", (volume) => volume.type, outcome());
  }),
};
