import { parse } from "yaml";
import { kopsCluster } from "../../test/support/kops-cluster.js";
import { diffOf, duration, type Row, runMetered } from "./measure.js";
import { fleetChange, specOfSize } from "./specs.js";

const MEGABYTE = 1024 * 1024;
const LONGEST_MS = 20_000;
const [JUDGED, REFUSED] = ["kops/volume-shrink", "spec/unreadable"];

const repeated = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join("");
const big = (size: number): string => specOfSize(5.3 * MEGABYTE, "prod", size);
const small = (volumeSize: number): string => kopsCluster("prod", { volumeSize });
const carrier = (index: number): string =>
  `- apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: kubeadm-config\n    namespace: n${index}\n  data:\n    ClusterConfiguration: |\n` +
  `      apiVersion: kubeadm.k8s.io/v1beta4\n      kind: ClusterConfiguration\n      clusterName: c${index}\n`;

/** Each makes a spec with a given volume size, and names the rule that must block shrinking it. */
const FILES: readonly [string, string, (volumeSize: number) => string][] = [
  ["A spec of 5 MB", JUDGED, big],
  ["The same with an anchor, so on the general parser", JUDGED, (size) => `${big(size)}  a: &a 1\n`],
  ["The same as a template", JUDGED, (size) => big(size).replaceAll(/asset-\d+\.conf/g, "{{ .file }}")],
  ["5 MB of JSON", JUDGED, (size) => JSON.stringify(parse(specOfSize(3 * MEGABYTE, "prod", size)), null, 2)],
  [
    "20,000 keys in a map",
    JUDGED,
    (size) => `${small(size)}  cloudLabels:\n${repeated(20_000, (index) => `    k${index}: &a v\n`)}`,
  ],
  [
    "5,000 changed clusters in a file",
    JUDGED,
    (volumeSize) => repeated(5000, (index) => `---\n${kopsCluster(`c${index}`, { volumeSize })}`),
  ],
  [
    "A list of 10,000 ConfigMaps that each hold a spec",
    JUDGED,
    (size) => `${small(size)}---\napiVersion: v1\nkind: List\nitems:\n${repeated(10_000, carrier)}`,
  ],
  ["A spec of 60 MB", REFUSED, (size) => specOfSize(60 * MEGABYTE, "prod", size)],
  ["Four million values", REFUSED, (size) => `${small(size)}  a: [${"1,".repeat(4_000_000)}1]\n`],
  [
    "The same on the general parser",
    REFUSED,
    (size) => `${small(size)}  a: &a [${"1,".repeat(4_000_000)}1]\n`,
  ],
  [
    "Aliases that double 60 times",
    REFUSED,
    (size) =>
      `${small(size)}  a0: &a0 x\n${repeated(60, (index) => `  a${index + 1}: &a${index + 1} [*a${index}, *a${index}]\n`)}`,
  ],
  ["A million nested lists", REFUSED, (size) => `${small(size)}  a: ${"[".repeat(1_000_000)}\n`],
];

/** Inputs at the stated limits must be judged, and those past them refused, under a 512 MB heap. */
export function* benchLimits(): Generator<Row> {
  for (const [what, rule, make] of FILES)
    yield row(what, rule, { "a.yaml": make(20) }, { "a.yaml": make(10) });
  yield row("5,000 changed specs", JUDGED, ...fleetChange(5000));
}

function row(what: string, rule: string, base: Record<string, string>, head: Record<string, string>): Row {
  const { ms, megabytes, stdout } = runMetered(diffOf(base, head, 1));
  const target = rule === JUDGED ? "judged" : "refused";
  return {
    what,
    target,
    measured: `${duration(ms)}, ${megabytes} MB resident`,
    met: stdout.includes(rule) && ms < LONGEST_MS,
  };
}
