import { expect, test } from "@jest/globals";
import { audit, snapshotOf } from "../../src/index.js";
import { CONFIG, druid, kops, kubeadm } from "../support/specs.js";

test("an audit lists every watched cluster, with its etcd and its standing problems", async () => {
  const inventory = await audit(
    snapshotOf({
      [CONFIG]: "ignore: [attic]",
      "a/kops.yaml": kops({ etcd: ["provider: Legacy"] }),
      "attic/e.yaml": druid(3),
      "b/kubeadm.yaml": kubeadm("3.5.4-0"),
      "c/e.tpl": druid("${SIZE}"),
      "d/broken.yaml": `${druid(3)}a: [`,
    }),
  );

  expect(inventory.clusters).toMatchObject([
    {
      installer: "kOps",
      etcds: [{ facts: { version: { value: "3.6.12" } } }, {}],
      problems: [{ rule: "kops/provider" }, {}],
    },
    {
      installer: "kubeadm",
      problems: expect.arrayContaining([expect.objectContaining({ rule: "etcd/outdated-version" })]),
    },
    { path: "c/e.tpl", problems: [] },
  ]);
  expect(inventory.problems).toMatchObject([{ rule: "spec/unreadable", path: "d/broken.yaml" }]);
  expect(inventory.unchecked).toMatchObject([{ path: "c/e.tpl", field: "spec.replicas" }]);
});
