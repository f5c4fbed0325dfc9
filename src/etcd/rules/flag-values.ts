import { type Field, mapField, valueOf, withDefault } from "../../core/field.js";
import type { HeadRule, Problem } from "../../core/rule.js";
import { code } from "../../core/text.js";
import { lacksFlag } from "../flag-changes.js";
import { typeOfFlag } from "../flag-types.js";
import { effectiveFlags, effectiveValue, findFlag, placeOfName, renameFlag, setFlag } from "../flags.js";
import { parseGoInteger } from "../go-values.js";
import { QUOTA_FLAG } from "../quota.js";
import { flagged, kubeadm } from "../samples.js";
import { SOURCES } from "../sources.js";
import { VALUE_CHECKS } from "../values/checks.js";
import type { EtcdFlag, EtcdView } from "../view.js";

const HEARTBEAT = "heartbeat-interval";
const ELECTION = "election-timeout";
const LONGEST_ELECTION = 50_000;

export const invalidFlagValue: HeadRule<EtcdView> = {
  id: "etcd/invalid-flag-value",
  scope: "head",
  severity: "error",
  summary: "Every flag and `ETCD_` variable has a value that etcd accepts.",
  harm: "etcd checks its settings when it starts, and exits on a bad one. Sizes and the two Raft timeouts take no unit, and other durations need one. A URL needs a port and no path, and one to listen on needs an IP address. Cipher suites, TLS versions, feature gates and log levels must be ones that etcd knows. The election timeout must be at least five heartbeats, and at most 50000 ms.",
  remedy: "Correct the value.",
  upstream: "fails-later",
  source: SOURCES.config,
  examples: {
    bad: kubeadm.created(flagged({ [QUOTA_FLAG]: "8Gi" })),
    good: kubeadm.created(flagged({ [QUOTA_FLAG]: "8589934592" })),
  },
  check({ head }, report) {
    if (head.flags.items.length === 0) return;
    const problems = effectiveFlags(head.flags).map((flag) => dashedName(flag) ?? invalidValue(flag, head));
    for (const problem of [...problems, badTiming(head)]) if (problem) report.problem(problem);
  },
};

function dashedName(flag: EtcdFlag): Problem | undefined {
  if (flag.via !== "flag" || !flag.name.startsWith("-")) return undefined;
  return {
    at: placeOfName(flag),
    message: `The installer adds the dashes itself, so etcd would get ${code(`--${flag.name}`)} and would not start.`,
    remedy: "Write the flag's name without dashes before it.",
    to: flag.name,
    fix: renameFlag(flag, flag.name.replace(/^-+/, "")),
  };
}

function invalidValue(flag: EtcdFlag, view: EtcdView): Problem | undefined {
  const [type, version] = [typeOfFlag(flag.name), valueOf(view.version)];
  const text = valueOf(withDefault(flag.value, ""));
  // etcd never reads the value of a setting that it lacks.
  if (!type || text === undefined || (version && lacksFlag(version, flag.name))) return undefined;
  const fault = VALUE_CHECKS[type]?.(text, { version, isInConfigFile: view.usesConfigFile === true });
  if (!fault) return undefined;
  const { requirement, meant, dependsOnVersion, severity } = fault;
  const name = code(flag.written);
  const subject = requirement.startsWith("must")
    ? `${name} is ${code(flag.writtenValue ?? text)}, but`
    : name;
  const etcd = dependsOnVersion && version ? `etcd ${version.full}` : "etcd";
  const isGuess = dependsOnVersion === true && view.versionSource === "guessed";
  return {
    at: flag.value.at,
    severity: isGuess ? "warning" : severity,
    message: `${subject} ${requirement}. With this value, ${etcd} ${severity ? "may fail to" : "would not"} start.`,
    remedy: fault.remedy ?? (meant === undefined ? undefined : `Write ${code(meant)}.`),
    to: text,
    fix: meant === undefined ? undefined : setFlag(flag, meant),
  };
}

function badTiming(view: EtcdView): Problem | undefined {
  const { flags } = view;
  const milliseconds = (name: string, fallback: number): Field<number> =>
    withDefault(
      mapField(effectiveValue(view, name), (text) => parseGoInteger(text, "unsigned") || undefined),
      fallback,
    );
  const heartbeat = valueOf(milliseconds(HEARTBEAT, 100));
  const election = valueOf(milliseconds(ELECTION, 1000));
  const at = (findFlag(flags, ELECTION) ?? findFlag(flags, HEARTBEAT))?.value.at;
  if (!at || election === undefined) return undefined;
  if (election > LONGEST_ELECTION) {
    return {
      at,
      message: `The election timeout of ${election} ms is over etcd's limit of ${LONGEST_ELECTION} ms, so etcd would not start.`,
      remedy: `Keep ${code(ELECTION)} at or under ${LONGEST_ELECTION}.`,
      to: String(election),
    };
  }
  if (heartbeat === undefined || election >= 5 * heartbeat) return undefined;
  return {
    at,
    message: `The election timeout of ${election} ms is less than five times the heartbeat interval of ${heartbeat} ms, so etcd would not start.`,
    remedy: `Set ${code(ELECTION)} to at least ${5 * heartbeat}, or shorten ${code(HEARTBEAT)}.`,
    to: `${election}/${heartbeat}`,
  };
}
