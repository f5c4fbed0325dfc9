import { filesOf } from "../github-stand-in/git/files.js";
import type { Changes, GitHub, PullRequest, Repository } from "../github-stand-in/index.js";
import { kopsFleet } from "../support/kops-cluster.js";
import type { Random } from "./random.js";

export const BRANCHES = ["main", "release"];
export const READER = "rita";

const FLEET = kopsFleet(3);
const CONFIGURATIONS = [
  null,
  "unchecked: fail\n",
  "rules: { kops/volume-shrink: warning }\n",
  'rules: { kops/backup-store-changed: "off" }\n',
];
const RULES = ["kops/volume-shrink", "kops/backup-store-changed", "etcd/minor-downgrade", "unchecked"];

/** Edits to one line each, so that two branches can merge cleanly, conflict, or be unsafe only together. */
const LINE_EDITS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/(?<=volumeSize: ).*/, ["10", "20", "30", "40"]],
  [/(?<=backupStore: s3:\/\/)\w+/, ["state", "moved"]],
  [/(?<=kubernetesVersion: ).*/, ["1.33.5", "1.34.2", "1.34.3", "{{ .version }}"]],
  [/(?<=nonMasqueradeCIDR: ).*/, ["100.64.0.0/10", "100.64.0.0/11", "100.64.0.0/12", "[broken"]],
];

export function createRepository(github: GitHub, fullName: string): Repository {
  const repository = github.createRepository(fullName, FLEET);
  repository.setRole("bob", "maintain");
  repository.setRole(READER, "read");
  repository.push("release", { ".github/etcd-validate.yml": CONFIGURATIONS[2] ?? null });
  return repository;
}

function changesTo({ git }: Repository, commit: string, random: Random): Changes {
  if (random.chance(0.15)) return { "README.md": `${random.next()}` };
  if (random.chance(0.1)) return { ".github/etcd-validate.yml": random.pick(CONFIGURATIONS) };
  const path = random.pick(Object.keys(FLEET));
  const text = String(git.blobs.get(filesOf(git, commit).get(path)?.sha ?? ""));
  const [line, values] = random.pick(LINE_EDITS);
  return { [path]: text.replace(line, random.pick(values)) };
}

function open(repository: Repository, random: Random, headSha?: string): void {
  const base = random.pick(BRANCHES);
  const changes = changesTo(repository, repository.tip(base), random);
  repository.openPullRequest({ base, changes, headSha, fork: random.chance(0.3) });
}

function merge(pull: PullRequest): void {
  try {
    pull.merge();
  } catch (error) {
    // GitHub offers no button for a conflict.
    if (!String(error).includes("Merge conflict")) throw error;
  }
}

function command(pull: PullRequest, random: Random): void {
  const override = (rule: string) => ` override ${rule} It is prepared for`;
  const words = random.pick(["", " help", ` revoke ${random.pick(RULES)}`, ...RULES.map(override)]);
  pull.comment(random.pick(["alice", "bob", READER]), `/etcd-validate${words}`);
}

/** Copies the commands that the check offers, as someone who is blocked would. */
function overrideAll(pull: PullRequest): void {
  for (const offer of pull.check?.text?.match(/\/etcd-validate override \S+/g) ?? []) {
    pull.comment("bob", `${offer} It is prepared for`);
  }
}

function pushToBase({ repository, baseRef }: PullRequest, random: Random): void {
  repository.push(baseRef, changesTo(repository, repository.tip(baseRef), random));
}

type Action = (pull: PullRequest, random: Random) => unknown;

/** By name, how often each is done, and what it does. */
const ACTIONS: Readonly<Record<string, readonly [number, Action]>> = {
  push: [5, (pull, random) => pull.push(changesTo(pull.repository, pull.headSha, random))],
  "force-push": [
    2,
    (pull, random) => pull.forcePush(changesTo(pull.repository, pull.repository.tip(pull.baseRef), random)),
  ],
  "go back to an earlier head of": [1, (pull, random) => pull.pushCommit(random.pick(pull.heads))],
  retarget: [2, (pull) => pull.retarget(BRANCHES.find((branch) => branch !== pull.baseRef) ?? "")],
  "push to the base of": [3, pushToBase],
  "command on": [4, command],
  "override what blocks": [5, overrideAll],
  "re-run": [1, (pull) => pull.repository.rerunSuite(pull.headSha)],
  "open another beside": [2, (pull, random) => open(pull.repository, random)],
  "share the head of": [1, (pull, random) => open(pull.repository, random, pull.headSha)],
  close: [1, (pull) => pull.close()],
  merge: [1, merge],
};

const WEIGHTED = Object.entries(ACTIONS).flatMap(([name, [weight, action]]) =>
  Array.from({ length: weight }, () => ({ name, action })),
);

/** Does one thing that people do, and says what. */
export function act(repository: Repository, random: Random): string {
  const pulls = repository.pullRequests.filter((pull) => !pull.mergedAt);
  if (pulls.length < 2) {
    open(repository, random);
    return `open ${repository.fullName}#${repository.issues.length}`;
  }
  const pull = random.pick(pulls);
  const { name, action } =
    pull.state === "open" ? random.pick(WEIGHTED) : { name: "reopen", action: () => pull.reopen() };
  action(pull, random);
  return `${name} ${repository.fullName}#${pull.number}, now ${pull.headSha.slice(0, 7)} into ${pull.baseRef}`;
}
