import { setValue } from "../../../core/edit.js";
import type { Known } from "../../../core/field.js";
import type { HeadRule, Problem, UpdateRule } from "../../../core/rule.js";
import { code, listOf } from "../../../core/text.js";
import { hostOf } from "../../../etcd/hosts.js";
import { isParsableUrl, schemeOf } from "../addresses.js";
import { allValues } from "../listings.js";
import { external, kubeadm, TLS_FILES } from "../samples.js";
import { SOURCES } from "../sources.js";
import type { ExternalEtcd, Installation, KubeadmSpec } from "../spec.js";

export const TLS_KEYS = ["caFile", "certFile", "keyFile"] as const;

const ENDPOINT = "https://10.0.0.1:2379";

export const externalEndpointsMissing: HeadRule<KubeadmSpec> = {
  id: "kubeadm/external-endpoints-missing",
  scope: "head",
  severity: "error",
  summary: "External etcd has at least one endpoint.",
  harm: "With no endpoint, and no `etcd-servers` argument of its own, the API server does not start.",
  remedy: "List the endpoints under `etcd.external.endpoints`.",
  upstream: "fails-later",
  source: SOURCES.validation,
  examples: {
    bad: kubeadm.created(external([])),
    good: kubeadm.created({
      ...external([]),
      "apiServer.extraArgs": [{ name: "etcd-servers", value: ENDPOINT }],
    }),
  },
  check({ head: { etcd, etcdServers } }, report) {
    if (!etcd.external || etcdServers?.state !== "absent") return;
    const message = "External etcd has no endpoint, so the API server would not start.";
    report.problem({ at: etcd.external.endpoints.count.at, message, to: "none" });
  },
};

export const externalEndpointInvalid: HeadRule<Installation> = {
  id: "kubeadm/external-endpoint-invalid",
  scope: "head",
  severity: "error",
  summary: "Each external endpoint is a URL, with `https` if any TLS file is set.",
  harm: "kubeadm refuses an endpoint without a scheme, and one that is not `https` beside a CA, a certificate or a key.",
  remedy: "Write `https://host:2379`.",
  upstream: "refuses",
  source: SOURCES.validation,
  examples: {
    bad: kubeadm.created(external(["10.0.0.1:2379"])),
    good: kubeadm.created(external([ENDPOINT])),
  },
  check({ head: { etcd } }, report) {
    if (!etcd.external) return;
    const { endpoints, httpEndpoints } = etcd.external;
    const hasTls = TLS_KEYS.some((key) => etcd.external?.[key].state === "known");
    for (const [list, needsHttps] of [
      [endpoints, hasTls],
      [httpEndpoints, false],
    ] as const) {
      for (const endpoint of list.items) {
        const problem = endpoint.state === "known" && endpointProblem(endpoint, needsHttps);
        if (problem) report.problem(problem);
      }
    }
  },
};

function endpointProblem({ value, at }: Known<string>, needsHttps: boolean): Problem | undefined {
  const scheme = schemeOf(value);
  const isUrl = scheme !== undefined && isParsableUrl(value);
  if (isUrl && (!needsHttps || scheme === "https")) return undefined;
  const address = /^(?:http:\/\/)?([\w.-]+|\[[\da-f:]+\])(:\d+)?\/?$/i.exec(value);
  const fault = isUrl ? "must use `https`, since TLS files are set" : "is not a URL with a scheme";
  return {
    at,
    message: `The endpoint ${code(value)} ${fault}.`,
    to: value,
    // Without TLS files, only the author knows which scheme is meant.
    fix:
      address && needsHttps ? setValue(at, `https://${address[1] ?? ""}${address[2] ?? ":2379"}`) : undefined,
  };
}

export const externalTlsIncomplete: HeadRule<KubeadmSpec> = {
  id: "kubeadm/external-tls-incomplete",
  scope: "head",
  severity: "error",
  summary: "A client certificate for external etcd comes with its key and a CA.",
  harm: "kubeadm refuses one of `certFile` and `keyFile` without the other, and both without `caFile`. `caFile` alone is valid.",
  remedy: "Give `caFile`, `certFile` and `keyFile`.",
  upstream: "refuses",
  source: SOURCES.validation,
  examples: {
    bad: kubeadm.created(external([ENDPOINT], { caFile: TLS_FILES.caFile, certFile: TLS_FILES.certFile })),
    good: kubeadm.created(external([ENDPOINT], { caFile: TLS_FILES.caFile })),
  },
  check({ head: { etcd } }, report) {
    const files = etcd.external;
    const given = (["certFile", "keyFile"] as const).filter((key) => files?.[key].state === "known");
    const missing = TLS_KEYS.filter((key) => files?.[key].state === "absent");
    if (!files || given.length === 0 || missing.length === 0) return;
    report.problem({
      at: files.at,
      message: `External etcd has ${listOf(given.map(code))} without ${listOf(missing.map(code))}.`,
      to: missing.join(),
    });
  },
};

export const externalPlaintext: HeadRule<Installation> = {
  id: "kubeadm/external-plaintext",
  scope: "head",
  severity: "warning",
  summary: "The API server reaches external etcd over TLS.",
  harm: "Over plain HTTP, whoever can reach etcd can read and write every object of the cluster, Secrets included.",
  remedy: "Use `https` endpoints with a CA, a client certificate and its key.",
  upstream: "accepts",
  source: SOURCES.validation,
  examples: {
    bad: kubeadm.created(external(["http://10.0.0.1:2379"], {})),
    good: kubeadm.created(external([ENDPOINT])),
  },
  check({ head: { etcd } }, report) {
    if (TLS_KEYS.some((key) => etcd.external?.[key].state !== "absent")) return;
    for (const endpoint of etcd.external?.endpoints.items ?? []) {
      if (endpoint.state !== "known" || !/^http:\/\//i.test(endpoint.value)) continue;
      const message = `The API server reaches ${code(endpoint.value)} with no encryption and no authentication.`;
      report.problem({ at: endpoint.at, message, to: endpoint.value });
    }
  },
};

export const externalEndpointsReplaced: UpdateRule<Installation> = {
  id: "kubeadm/external-endpoints-replaced",
  scope: "update",
  severity: "warning",
  summary: "The old and new external endpoints share a host.",
  harm: "If the new endpoints belong to another etcd cluster, the API server comes up with none of its objects.",
  remedy: "Confirm that the new endpoints lead to the same etcd cluster.",
  upstream: "accepts",
  source: SOURCES.upgrade,
  examples: {
    bad: kubeadm.changed(external([ENDPOINT]), external(["https://etcd.example.com:2379"])),
    good: kubeadm.changed(external([ENDPOINT]), external([ENDPOINT, "https://10.0.0.2:2379"])),
  },
  check({ base, head }, report) {
    const [before, after] = [hostsOf(base.etcd.external), hostsOf(head.etcd.external)];
    if (!head.etcd.external || before.size === 0 || after.size === 0) return;
    if ([...before].some((host) => after.has(host))) return;
    const [from, to] = [[...before].sort().join(", "), [...after].sort().join(", ")];
    report.problem({
      at: head.etcd.external.endpoints.count.at,
      message: `The endpoints move from ${code(from)} to ${code(to)}, with no host in common.`,
      from,
      to,
    });
  },
};

/** Empty unless all are known. */
function hostsOf(etcd: ExternalEtcd | undefined): Set<string> {
  return new Set(etcd && allValues(etcd.endpoints)?.map(hostOf));
}
