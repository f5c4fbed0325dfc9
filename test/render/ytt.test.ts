import { expect, test } from "@jest/globals";
import { controlPlane, edit, errorsOf, QUIET } from "./deployments/support.js";

const overlay = (kind: string, body: string): string =>
  `#@ load("@ytt:overlay", "overlay")\n#@ load("@ytt:data", "data")\n\n#@overlay/match by=overlay.subset({"kind":"${kind}"}),expects="0+"\n---\n${body}`;
const VERSION = "spec:\n  #@overlay/match missing_ok=True\n  version: #@ data.values.kubernetes\n";
const values = (kubernetes: string, team = "a"): string =>
  `#@data/values\n---\nteam: ${team}\nkubernetes: ${kubernetes}\n`;
const SPEC = "manifests/clusters/lab.yaml";

function withoutVersion(replicas = 3) {
  const object = controlPlane("lab", replicas);
  return { ...object, spec: { replicas, machineTemplate: {}, kubeadmConfigSpec: {} } };
}

const shared = {
  "manifests/values.yaml": values("v1.33.5"),
  "manifests/overlays/upgrade.yaml": overlay("KubeadmControlPlane", VERSION),
};
const base = { ...shared, [SPEC]: [withoutVersion()] };

test("a spec is not blocked for lacking what an overlay sets", async () => {
  const report = await edit(shared, base);
  expect(report.findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(report.unchecked).toMatchObject([{ field: "spec.version", reason: expect.stringContaining("ytt") }]);
});

test("what no overlay sets still blocks", async () => {
  expect(await errorsOf(base, { [SPEC]: [withoutVersion(2)] })).toEqual([
    `capi/even-replicas ${SPEC} replicas: 2`,
  ]);
});

test.each([
  ["a data value", { "manifests/values.yaml": values("v1.35.0") }],
  [
    "the overlay",
    { "manifests/overlays/upgrade.yaml": overlay("KubeadmControlPlane", `${VERSION}  replicas: 2\n`) },
  ],
  [
    "a new overlay",
    { "manifests/overlays/size.yaml": overlay("KubeadmControlPlane", "spec:\n  replicas: 2\n") },
  ],
  ["a removed overlay", { "manifests/overlays/upgrade.yaml": undefined }],
])("a change to %s that reaches the cluster does not pass", async (_, edits) => {
  expect((await edit(base, edits)).verdict).not.toBe("pass");
});

test.each([
  ["another data value", { "manifests/values.yaml": values("v1.33.5", "b") }],
  ["an overlay for another kind", { "manifests/overlays/md.yaml": overlay("MachineDeployment", VERSION) }],
  [
    "an overlay in another folder",
    { "apps/overlays/a.yaml": overlay("KubeadmControlPlane", "spec:\n  replicas: 2\n") },
  ],
])("a change to %s draws nothing", async (_, edits) => {
  expect(await edit(base, edits)).toMatchObject(QUIET);
});

test("an overlay for another kind excuses nothing", async () => {
  const other = { "manifests/overlays/md.yaml": overlay("MachineDeployment", VERSION) };
  expect((await edit(other, { [SPEC]: [withoutVersion()] })).verdict).toBe("fail");
});

test.each(["a", "z"])(
  "overlays apply in the order of their names, also when %s is the one that changes",
  async (name) => {
    const sized = (replicas) => overlay("KubeadmControlPlane", `spec:\n  replicas: ${replicas}\n`);
    const both = { ...base, "manifests/overlays/a.yaml": sized(5), "manifests/overlays/z.yaml": sized(3) };
    const { unchecked } = await edit(both, { [`manifests/overlays/${name}.yaml`]: sized(7) });
    expect(unchecked).toMatchObject([{ path: "manifests/overlays/z.yaml", field: "spec.replicas" }]);
  },
);
