import { type Example, type ExampleFiles, type Fields, sample, withFields } from "../../core/example.js";

const API_VERSION = "kops.k8s.io/v1alpha2";
const NAME = "prod.example.com";

export function members(...names: readonly string[]): object[] {
  return names.map((name) => ({ name, instanceGroup: `control-plane-${name}` }));
}

export function etcd(name: string): object {
  return { name, etcdMembers: members("a") };
}

export const cluster = sample("cluster.yaml", {
  apiVersion: API_VERSION,
  kind: "Cluster",
  metadata: { name: NAME },
  spec: {
    kubernetesVersion: "1.34.2",
    cloudProvider: "aws",
    configBase: `s3://state/${NAME}`,
    etcdClusters: [etcd("main"), etcd("events")],
    subnets: ["a", "b"].map((zone) => ({ name: `private-${zone}`, zone: `eu-west-1${zone}` })),
  },
});

function below(prefix: string, fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([path, value]) => [`${prefix}.${path}`, value]));
}

export const onMain = (fields: Fields): Fields => below("spec.etcdClusters.0", fields);
export const onEvents = (fields: Fields): Fields => below("spec.etcdClusters.1", fields);
export const onEvery = (fields: Fields): Fields => below("spec.etcdClusters.*", fields);
export const onMembers = (fields: Fields): Fields => below("spec.etcdClusters.*.etcdMembers.*", fields);

export const kubernetes = (version: string): Fields => ({ "spec.kubernetesVersion": version });

export function customImage(version: string, tag = `v${version}`): Fields {
  return onEvery({ version, image: `registry.example.com/etcd:${tag}` });
}

export function pin(version: string): ExampleFiles {
  return { ".tool-versions": `kops ${version}\n` };
}

/** The control-plane group of the member with this name, in a file of its own. */
export function group(name: string, fields: Fields = {}): ExampleFiles {
  const document = {
    apiVersion: API_VERSION,
    kind: "InstanceGroup",
    metadata: { name: `control-plane-${name}`, labels: { "kops.k8s.io/cluster": NAME } },
    spec: { role: "Master", minSize: 1, maxSize: 1, subnets: [`private-${name}`] },
  };
  return { [`groups/${name}.yaml`]: [withFields(document, fields)] };
}

/** A change to the files beside a cluster that stays as it is. */
export function besideCluster(before: ExampleFiles, after: ExampleFiles, fields?: Fields): Example {
  return () => ({
    base: { ...cluster.files(fields), ...before },
    head: { ...cluster.files(fields), ...after },
  });
}
