import { kopsCluster } from "../../test/support/kops-cluster.js";

/** What real specs hold besides etcd: many short nested fields, which cost a parser the most. */
function padding(bytes: number): string {
  const asset = (index: number): string =>
    `  - name: asset-${index}\n    path: /srv/kubernetes/asset-${index}.conf\n    mode: "0644"\n    roles:\n    - ControlPlane\n    - Node\n`;
  return `  fileAssets:\n${Array.from({ length: Math.ceil(bytes / asset(bytes).length) }, (_, index) => asset(index)).join("")}`;
}

export function specOfSize(bytes: number, name: string, volumeSize: number): string {
  const spec = kopsCluster(name, { volumeSize });
  return spec + padding(bytes - spec.length + 150);
}

/** Specs of 3 KB, each in its own folder. Against a size of 20, 40 is safe and 10 is an error. */
export function fleet(count: number, volumeSize: (index: number) => number): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `clusters/c${index}/cluster.yaml`,
      specOfSize(3000, `c${index}.example.com`, volumeSize(index)),
    ]),
  );
}

/** Every spec changes, and one change in ten is unsafe. */
export function fleetChange(count: number): [Record<string, string>, Record<string, string>] {
  return [fleet(count, () => 20), fleet(count, (index) => (index % 10 === 0 ? 10 : 40))];
}
