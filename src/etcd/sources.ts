const WEBSITE = "https://github.com/etcd-io/website/blob/82459793/content/en";
const CODE = "https://github.com/etcd-io/etcd/blob/v3.6.14";

export const SOURCES = {
  upgrading: `${WEBSITE}/docs/v3.7/upgrades/upgrading-etcd.md`,
  upgradeTo36: `${WEBSITE}/docs/v3.6/upgrades/upgrade_3_6.md`,
  upgradeTo37: `${WEBSITE}/docs/v3.7/upgrades/upgrade_3_7.md`,
  faq: `${WEBSITE}/docs/v3.7/faq.md`,
  reconfiguration: `${WEBSITE}/docs/v3.7/op-guide/runtime-configuration.md`,
  advice: "https://github.com/etcd-io/etcd/blob/c34dc7ee/CHANGELOG/README.md",
  tags: "https://github.com/etcd-io/etcd/tags",
  downgrade: `${CODE}/server/etcdserver/version/downgrade.go`,
  config: `${CODE}/server/embed/config.go`,
  quota: `${CODE}/server/storage/quota.go`,
  urlsMap: `${CODE}/client/pkg/types/urlsmap.go`,
  kubeadmUpgrade:
    "https://github.com/kubernetes/kubernetes/blob/0110b6e8/cmd/kubeadm/app/phases/upgrade/staticpods.go",
} as const;
