// Asks a real kubeadm about each document in the recording, and writes its answers back.
// Usage: npx tsx scripts/record-kubeadm.ts PATH_TO_KUBEADM
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const RECORDING = new URL("../test/formats/kubeadm/config-validate.jsonl", import.meta.url);

interface Recorded {
  readonly api: string;
  readonly body: string;
  readonly accepted?: boolean;
}

/** With an exact version, an address and a socket written out, kubeadm fetches and probes nothing. */
function fileOf({ api, body }: Recorded): string {
  return `apiVersion: kubeadm.k8s.io/${api}
kind: InitConfiguration
localAPIEndpoint: { advertiseAddress: 192.0.2.1 }
nodeRegistration: { name: node, criSocket: "unix:///nonexistent.sock" }
---
apiVersion: kubeadm.k8s.io/${api}
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
${body}
`;
}

function accepts(kubeadm: string, path: string, entry: Recorded): boolean {
  writeFileSync(path, fileOf(entry));
  const run = spawnSync(kubeadm, ["config", "validate", "--config", path]);
  if (run.error) throw run.error;
  return run.status === 0;
}

const [kubeadm] = process.argv.slice(2);
if (kubeadm === undefined) throw new Error("Give the path of a kubeadm 1.34 binary.");
const folder = mkdtempSync(join(tmpdir(), "record-kubeadm-"));
try {
  const lines = readFileSync(RECORDING, "utf8").trim().split("\n");
  const answers = lines
    .map((line) => JSON.parse(line) as Recorded)
    .map((entry) => ({ ...entry, accepted: accepts(kubeadm, join(folder, "kubeadm.yaml"), entry) }));
  writeFileSync(RECORDING, answers.map((answer) => `${JSON.stringify(answer)}\n`).join(""));
} finally {
  rmSync(folder, { recursive: true });
}
