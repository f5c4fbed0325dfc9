import { removeField } from "../../core/edit.js";
import { valueOf } from "../../core/field.js";
import type { HeadRule, Problem } from "../../core/rule.js";
import { code } from "../../core/text.js";
import { gateOf, graduatedName, lacksFlag } from "../flag-changes.js";
import { effectiveFlags, effectiveValue, findFlag, placeOfName, renameFlag } from "../flags.js";
import { parseGoBoolean } from "../go-values.js";
import { flagged, kubeadm } from "../samples.js";
import { SOURCES } from "../sources.js";
import { GATES_FLAG, parseGates } from "../values/feature-gates.js";
import { compareToSeries } from "../version.js";
import type { EtcdFlag, EtcdView } from "../view.js";
import { listenerConflicts } from "./listener-conflicts.js";
import { replacement, runs36, severityOnVersion } from "./flag-names.js";

/** etcd takes at most one flag of each group. */
const EXCLUSIVE_FLAGS: readonly (readonly string[])[] = [
  ["discovery", "discovery-srv", "discovery-endpoints", "initial-cluster"],
  ["peer-cert-allowed-cn", "peer-cert-allowed-hostname"],
];

/** etcd takes both flags of each pair, or neither. */
const PAIRED_FLAGS = [
  ["client-cert-file", "client-key-file"],
  ["peer-client-cert-file", "peer-client-key-file"],
  ["discovery-token", "discovery-endpoints"],
] as const;

export const flagConflict: HeadRule<EtcdView> = {
  id: "etcd/flag-conflict",
  scope: "head",
  severity: "error",
  summary: "etcd is not given settings that it refuses together.",
  harm: "etcd does not start with a flag and the `ETCD_` variable of the same name, with `cipher-suites` when only TLS 1.3 is allowed, with a lowest TLS version above the highest, with two listeners on one port, or with two ways to find its first members. etcd 3.6 also refuses an `experimental-` flag together with the flag or feature gate that replaces it. The flags that the installer adds count too.",
  remedy: "Remove one of the two settings.",
  upstream: "fails-later",
  source: SOURCES.config,
  examples: {
    bad: kubeadm.created(flagged({ "experimental-initial-corrupt-check": "true" })),
    good: kubeadm.created(flagged({ "feature-gates": "InitialCorruptCheck=true" })),
  },
  check({ head }, report) {
    // Each conflict involves a flag that the spec sets.
    if (head.flags.items.length === 0) return;
    // With this flag, etcd reads its settings from a file that we cannot see.
    if (findFlag(head.flags, "config-file")) return;
    const checks = head.usesConfigFile
      ? [tlsConflicts]
      : [
          renamedFlags,
          shadowedVariables,
          tlsConflicts,
          exclusiveFlags,
          unpairedFlags,
          leaseCheckpoints,
          listenerConflicts,
        ];
    for (const problem of checks.flatMap((check) => check(head))) report.problem(problem);
  },
};

/** A flag that the spec sets to something. One that this version lacks is ignored, or has a rule of its own. */
function setIn(view: EtcdView, name: string): EtcdFlag | undefined {
  const [flag, version] = [findFlag(view.flags, name), valueOf(view.version)];
  return valueOf(flag?.value) && !(version && lacksFlag(version, name)) ? flag : undefined;
}

function named(view: EtcdView, name: string): string {
  const flag = findFlag(view.flags, name);
  return flag ? code(flag.written) : `the installer's own ${code(name)}`;
}

function renamedFlags(view: EtcdView): Problem[] {
  if (!runs36(view)) return [];
  const written = new Map(effectiveFlags(view.flags).map((flag) => [flag.name, flag]));
  const names = new Set([...written.keys(), ...Object.keys(view.installerFlags ?? {})]);
  const gates = valueOf(effectiveValue(view, GATES_FLAG));
  return [...names].flatMap((name) => {
    const gate = gateOf(name);
    // etcd looks for the gate's name anywhere in the text, so `LeaseCheckpointPersist` holds `LeaseCheckpoint`.
    const successor = gate && gates?.includes(gate) ? GATES_FLAG : graduatedName(name);
    const old = written.get(name);
    const flag = successor !== undefined && names.has(successor) && (old ?? written.get(successor));
    if (!flag) return [];
    return {
      at: placeOfName(flag),
      severity: severityOnVersion(view),
      message: `etcd 3.6 does not start with both ${named(view, name)} and ${gate ? `the ${code(gate)} gate in ` : ""}${named(view, successor)}, which replaces it.`,
      to: name,
      ...(old
        ? replacement(old, view)
        : {
            remedy: `Use ${code(name)} instead, for as long as the installer passes that flag.`,
            fix: gate ? undefined : renameFlag(flag, name),
          }),
    };
  });
}

/** Since 3.4 this is fatal, even if the variable is empty. */
function shadowedVariables(view: EtcdView): Problem[] {
  const version = valueOf(view.version);
  if (version && compareToSeries(version, 4) < 0) return [];
  const { items } = view.flags;
  const flags = new Set(items.filter(({ via }) => via === "flag").map(({ name }) => name));
  return items
    .filter(
      ({ via, name }) =>
        via === "environment" && (flags.has(name) || view.installerCommandLine?.includes(name)),
    )
    .map((variable) => {
      const { name, written, at } = variable;
      const isWritten = flags.has(name);
      return {
        at: placeOfName(variable),
        message: `${code(written)} is set, and ${isWritten ? "so is" : "the installer always passes"} the flag ${code(name)}. etcd does not start when it gets one setting both ways.`,
        remedy: isWritten
          ? `Remove ${code(written)}, and keep the flag.`
          : `Remove ${code(written)}, and set ${code(name)} under \`extraArgs\`, which replaces the installer's value.`,
        to: written,
        fix: isWritten ? removeField(at) : undefined,
      };
    });
}

function tlsConflicts(view: EtcdView): Problem[] {
  const version = valueOf(view.version);
  if (version && lacksFlag(version, "tls-min-version")) return [];
  if (valueOf(effectiveValue(view, "tls-min-version")) !== "TLS1.3") return [];
  const [lowest, highest, suites] = ["tls-min-version", "tls-max-version", "cipher-suites"].map((name) =>
    setIn(view, name),
  );
  const start = `${named(view, "tls-min-version")} allows only TLS 1.3`;
  const problems: Problem[] = [];
  if (suites && valueOf(suites.value) !== "[]")
    problems.push({
      at: placeOfName(lowest ?? suites),
      message: `${start}, whose cipher suites cannot be chosen, so etcd does not start while ${code(suites.written)} is set.`,
      remedy: `Remove ${code(suites.written)}, or keep allowing \`TLS1.2\`.`,
      to: "cipher-suites",
      fix: removeField(suites.at),
    });
  if (highest && valueOf(highest.value) === "TLS1.2")
    problems.push({
      at: highest.value.at,
      message: `${start}, and ${code(highest.written)} allows at most TLS 1.2, so etcd would not start.`,
      remedy: `Remove ${code(highest.written)}, or lower the minimum to \`TLS1.2\`.`,
      to: "tls-max-version",
    });
  return problems;
}

function exclusiveFlags(view: EtcdView): Problem[] {
  // An empty flag replaces the installer's own.
  const isPassed = (name: string): boolean =>
    view.flags.count.state !== "unknown" &&
    !findFlag(view.flags, name) &&
    view.installerCommandLine?.includes(name) === true;
  return EXCLUSIVE_FLAGS.flatMap((group) => {
    const [first = "", second] = group.filter((name) => setIn(view, name) ?? isPassed(name));
    const flag = setIn(view, first);
    if (!flag || second === undefined) return [];
    return {
      at: placeOfName(flag),
      message: `etcd does not start with both ${code(flag.written)} and ${named(view, second)}.`,
      remedy: isPassed(second)
        ? `Remove ${code(flag.written)}, or set ${code(second)} to an empty string.`
        : undefined,
      to: second,
    };
  });
}

function unpairedFlags(view: EtcdView): Problem[] {
  return PAIRED_FLAGS.flatMap(([one, other]) => [[one, other] as const, [other, one] as const]).flatMap(
    ([name, partner]) => {
      const flag = setIn(view, name);
      if (!flag || effectiveValue(view, partner).state !== "absent") return [];
      return {
        at: placeOfName(flag),
        message: `etcd does not start with ${code(flag.written)} unless ${code(partner)} is set too.`,
        remedy: "Set both, or neither.",
        to: partner,
      };
    },
  );
}

function leaseCheckpoints(view: EtcdView): Problem[] {
  const gates = effectiveValue(view, GATES_FLAG);
  const version = valueOf(view.version);
  const settings = parseGates(version && lacksFlag(version, GATES_FLAG) ? "" : (valueOf(gates) ?? ""));
  const persist = setIn(view, "experimental-enable-lease-checkpoint-persist");
  const flag = settings.get("LeaseCheckpointPersist")
    ? setIn(view, GATES_FLAG)
    : parseGoBoolean(valueOf(persist?.value) ?? "") && persist;
  const checkpoint = effectiveValue(view, "experimental-enable-lease-checkpoint");
  const mayCheckpoint =
    [gates, checkpoint].some(({ state }) => state === "unknown") ||
    (settings.get("LeaseCheckpoint") ??
      parseGoBoolean(valueOf(checkpoint) ?? "") ??
      settings.get("AllAlpha"));
  if (!flag || mayCheckpoint) return [];
  return [
    {
      at: flag.value.at,
      message: `${code(flag.written)} tells etcd to persist lease checkpoints, but checkpoints are off, so etcd would not start.`,
      remedy:
        flag === persist
          ? "Set `experimental-enable-lease-checkpoint` to `true` as well."
          : "Add `LeaseCheckpoint=true` to the gates.",
      to: "LeaseCheckpoint",
    },
  ];
}
