import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { judgeExample } from "../../support/judge.js";
import { configuration, created } from "./support.js";

// What `kubeadm config validate` 1.34.3 answered, as scripts/record-kubeadm.ts recorded it.
const recorded = readFileSync(new URL("config-validate.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const KNOWN_DIFFERENCES = [
  // kubeadm's strict parser takes a key that overrides a merged one for a repeat. Here it is plain YAML.
  ["pass", "etcd:\n  local:\n    <<: {dataDir: /a}\n    dataDir: /b"],
  // To kubeadm `$IP` is a host name. Here it is a placeholder.
  ["incomplete", 'etcd: {external: {endpoints: ["https://$IP:2379"]}}'],
  ["incomplete", 'etcd: {external: {endpoints: ["https://$IP:2379"], caFile: /ca}}'],
];

test("blocks what kubeadm refuses, and passes what it accepts", async () => {
  const differences = [];
  for (const { api, body, accepted } of recorded) {
    const { verdict } = await judgeExample(created(configuration(body, "v1.34.3", api)));
    if (verdict !== (accepted ? "pass" : "fail")) differences.push([verdict, body]);
  }
  expect(differences).toEqual(KNOWN_DIFFERENCES);
}, 60_000);
