import {
  besideCluster,
  cluster,
  etcd,
  group,
  members,
  onMembers,
} from "../../../../src/formats/kops/samples.js";
import { testRule } from "../../../support/rules.js";
import { change, twice, V1ALPHA3, withMembers } from "../support.js";

const GROUP_A = "groups/a.yaml";
const withB = (fields) => besideCluster(group("a"), { ...group("a"), ...group("b", fields) });
const inV1alpha3 = (role: string) => ({ apiVersion: "kops.k8s.io/v1alpha3", "spec.role": role });
const TO_B = { "spec.subnets": ["private-b"] };

testRule("kops/control-plane-without-member", {
  "points at a new group, for each etcd cluster": {
    example: withB({}),
    want: [
      { path: "groups/b.yaml", line: 8, message: "`control-plane-b` has no member" },
      { path: "groups/b.yaml", line: 8 },
    ],
  },
  "points at an etcd cluster that leaves a group out": {
    example: cluster.changed(
      {},
      { "spec.etcdClusters.2": { ...etcd("cilium"), etcdMembers: members("b") } },
      group("a"),
    ),
    want: [{ path: "cluster.yaml", line: 19, message: "`cilium`" }],
  },
  "says so once for a group that is written twice": {
    example: cluster.changed(
      {},
      { "spec.etcdClusters.2": { ...etcd("cilium"), etcdMembers: members("b") } },
      { ...group("a"), "groups/all.yaml": group("a")[GROUP_A] },
    ),
    want: [{ path: "cluster.yaml", line: 19, message: "`cilium`" }],
  },
  "takes ControlPlane in v1alpha2": { example: withB({ "spec.role": "ControlPlane" }), want: twice(8, 8) },
  "takes ControlPlane in v1alpha3": { example: withB(inV1alpha3("ControlPlane")), want: twice(8, 8) },
  "does not take Master in v1alpha3": { example: withB(inV1alpha3("Master")), want: [] },
  "needs no member for an API server": { example: withB({ "spec.role": "APIServer" }), want: [] },
  "leaves another cluster's group alone": {
    example: withB({ "metadata.labels": { "kops.k8s.io/cluster": "other.example.com" } }),
    want: [],
  },
  "does not guess at a templated member": {
    example: cluster.created(onMembers({ instanceGroup: "${GROUP}" }), group("a")),
    want: "unchecked",
  },
});

testRule("kops/control-plane-size", {
  "points at each size": {
    example: besideCluster(group("a"), group("a", { "spec.minSize": 2, "spec.maxSize": 3 })),
    want: [
      { path: GROUP_A, line: 9, message: "`minSize: 2`" },
      { path: GROUP_A, line: 10, message: "`maxSize: 3`" },
    ],
  },
  "is not excused by another group's old problem": {
    example: besideCluster(
      { ...group("a", { "spec.maxSize": 2 }), ...group("b") },
      { ...group("a"), ...group("b", { "spec.maxSize": 2 }) },
    ),
    want: [{ path: "groups/b.yaml" }],
  },
  "judges a group whose cluster is not in Git": {
    example: change(group("a"), group("a", { "spec.maxSize": 2 })),
    want: [{ line: 10 }],
  },
  "lets workers grow": { example: withB({ "spec.role": "Node", "spec.maxSize": 9 }), want: [] },
});

testRule("kops/instance-group-missing", {
  "names the file that held the group": {
    example: besideCluster(group("a"), {}),
    want: [{ line: 13, severity: "error", message: "removes from `groups/a.yaml`" }, { line: 17 }],
  },
  "only warns of a group that Git never had": {
    example: cluster.changed({}, withMembers("a", "b", "c"), { ...group("a"), ...group("b") }),
    want: [{ line: 17, severity: "warning", message: "`control-plane-c`" }, { severity: "warning" }],
  },
  "is silent where no groups are in Git": {
    example: cluster.changed({}, withMembers("a", "b", "c")),
    want: [],
  },
  "follows a group to another file": {
    example: besideCluster(group("a"), { "masters.yaml": group("a")[GROUP_A] }),
    want: [],
  },
  "does not guess at a templated group name": {
    example: besideCluster(group("a"), group("a", { "metadata.name": "${NAME}" })),
    want: "unchecked",
  },
});

const openStack = (zone: string) => ({
  "spec.cloudProvider": "openstack",
  "spec.cloudConfig.openstack.blockStorage.override-volume-az": zone,
});
const TEMPLATED_ZONES = {
  ...withMembers("a", "b", "c"),
  "spec.subnets.0.zone": "${A}",
  "spec.subnets.1.zone": "${B}",
};

testRule("kops/member-zone-changed", {
  "points at the group's subnet": {
    example: besideCluster(group("a"), group("a", TO_B)),
    want: [{ path: GROUP_A, line: 12, message: "from zone `eu-west-1a` to `eu-west-1b`" }, { path: GROUP_A }],
  },
  "points at the subnet's zone, through a group that did not change": {
    example: cluster.changed({}, { "spec.subnets.0.zone": "eu-west-1c" }, group("a")),
    want: [{ path: "cluster.yaml", line: 20 }, { line: 20 }],
  },
  "reads zones where subnets are regional": {
    example: besideCluster(group("a", { "spec.zones": ["b"] }), group("a", { "spec.zones": ["c"] }), {
      "spec.subnets.0.zone": undefined,
    }),
    want: twice(14, 14, "`b` to `c`"),
  },
  "reads the subnets of v1alpha3": {
    example: besideCluster(group("a"), group("a", TO_B), V1ALPHA3),
    want: twice(12, 12),
  },
  "warns when the group comes to span other zones": {
    example: besideCluster(
      group("a"),
      group("a", { "spec.subnets": ["private-b"], "spec.zones": ["eu-west-1c"] }),
    ),
    want: [{ severity: "warning", message: "exactly one zone" }, { severity: "warning" }],
  },
  "warns at a subnet that the cluster lacks": {
    example: besideCluster(group("a"), group("a", { "spec.subnets": ["private-z"] })),
    want: [{ path: GROUP_A, line: 12, severity: "warning" }, { severity: "warning" }],
  },
  "accepts another subnet in the same zone": {
    example: besideCluster(group("a"), group("a", TO_B), { "spec.subnets.1.zone": "eu-west-1a" }),
    want: [],
  },
  "goes by OpenStack's zone for volumes": {
    example: besideCluster(group("a"), group("a", TO_B), openStack("nova")),
    want: [],
  },
  "notices two members swapping templated zones": {
    example: besideCluster(
      { ...group("a"), ...group("b") },
      { ...group("a", TO_B), ...group("b", { "spec.subnets": ["private-a"] }) },
      TEMPLATED_ZONES,
    ),
    want: "unchecked",
  },
  "does not pass a move that it cannot follow to a cluster": {
    example: change(group("a"), group("a", TO_B)),
    want: "unchecked",
  },
});
