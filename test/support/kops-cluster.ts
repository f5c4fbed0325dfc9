export interface ClusterSettings {
  readonly kubernetesVersion?: string;
  /** Lowering it is an error, and raising it is safe. */
  readonly volumeSize?: number;
}

const ZONES = ["a", "b", "c"];

/** A valid kOps cluster with three etcd members, as people write one. */
export function kopsCluster(
  name: string,
  { kubernetesVersion = "1.34.2", volumeSize = 20 }: ClusterSettings = {},
): string {
  const etcd = (etcdName: string, size: number): string[] => [
    `  - name: ${etcdName}`,
    "    cpuRequest: 200m",
    "    memoryRequest: 100Mi",
    "    backups:",
    `      backupStore: s3://state/${name}/backups/etcd/${etcdName}`,
    "    etcdMembers:",
    ...ZONES.flatMap((zone) => [
      `    - name: ${zone}`,
      `      instanceGroup: control-plane-${zone}`,
      `      volumeSize: ${size}`,
    ]),
  ];
  return [
    "apiVersion: kops.k8s.io/v1alpha2",
    "kind: Cluster",
    "metadata:",
    `  name: ${name}`,
    "spec:",
    "  cloudProvider: aws",
    `  configBase: s3://state/${name}`,
    "  etcdClusters:",
    ...etcd("main", volumeSize),
    ...etcd("events", 20),
    `  kubernetesVersion: ${kubernetesVersion}`,
    "  networkCIDR: 172.20.0.0/16",
    "  networking:",
    "    cni: {}",
    "  nonMasqueradeCIDR: 100.64.0.0/10",
    "  subnets:",
    ...ZONES.flatMap((zone) => [
      `  - name: private-${zone}`,
      "    type: Private",
      `    zone: eu-west-1${zone}`,
    ]),
    "",
  ].join("\n");
}

/** The control plane's groups of a `kopsCluster`. */
export function kopsGroups(cluster: string): string {
  const group = (zone: string): string[] => [
    "---",
    "apiVersion: kops.k8s.io/v1alpha2",
    "kind: InstanceGroup",
    "metadata:",
    `  name: control-plane-${zone}`,
    "  labels:",
    `    kops.k8s.io/cluster: ${cluster}`,
    "spec:",
    "  role: Master",
    "  minSize: 1",
    "  maxSize: 1",
    "  subnets:",
    `  - private-${zone}`,
  ];
  return [...ZONES.flatMap(group), ""].join("\n");
}

/** The specs of clusters `c0` and up, each in a folder of its own. */
export function kopsFleet(count: number, settings?: ClusterSettings): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `clusters/c${index}/cluster.yaml`,
      kopsCluster(`c${index}.example.com`, settings),
    ]),
  );
}

/** A repository as a team would keep it: the fleet, its instance groups, a pin and a configuration file. */
export function kopsRepository(count: number): Record<string, string> {
  const groups = Array.from({ length: count }, (_, index): [string, string] => [
    `clusters/c${index}/groups.yaml`,
    kopsGroups(`c${index}.example.com`),
  ]);
  return {
    ...kopsFleet(count),
    ...Object.fromEntries(groups),
    ".tool-versions": "kops 1.35.2\n",
    ".github/etcd-validate.yml": "mode: enforce\n",
    "README.md": "# Clusters\n",
  };
}
