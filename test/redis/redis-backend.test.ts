import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import type { Logger } from "probot";
import type { Job } from "../../src/app/queue/job.js";
import { RedisBackend } from "../../src/app/queue/redis-backend.js";
import { jobOn, testBackend } from "../app/support/backend-contract.js";
import { until } from "../github-stand-in/until.js";
import { type RedisServer, startRedis } from "./redis-server.js";

const LEASE_MS = 2000;
const log = { error() {}, warn() {}, debug() {} } as unknown as Logger;
let redis: RedisServer;
const backends: RedisBackend[] = [];

function open(): RedisBackend {
  const settings = { appId: 1, JOB_CONCURRENCY: 3, JOB_LOCK_MS: LEASE_MS };
  backends.push(new RedisBackend(redis.url, settings, log));
  return backends.at(-1);
}

beforeEach(async () => {
  redis = await startRedis();
});
afterEach(async () => {
  await Promise.all(backends.splice(0).map((backend) => backend.close()));
  await redis.stop();
});

testBackend(open);

test("a key is held across replicas for longer than one lease", async () => {
  const [first, second, steps] = [open(), open(), []];
  let waiting: Promise<unknown>;
  await first.store.exclusive("key", async () => {
    waiting = second.store.exclusive("key", async () => steps.push("second"));
    await sleep(LEASE_MS * 1.5);
    steps.push("first");
  });
  await waiting;
  expect(steps).toEqual(["first", "second"]);
});

test("a job in a newer format is left for a replica that knows it", async () => {
  const [backend, ran] = [open(), []];
  await backend.queue.add({ ...jobOn("newer"), version: 2 } as unknown as Job);
  await backend.queue.add(jobOn("known"));
  backend.start(async (job) => void ran.push(job));
  await until(async () => ran.length && (await backend.queue.depth()).running === 0);
  expect(ran).toMatchObject([{ sha: "known" }]);
  expect(await backend.queue.depth()).toEqual({ waiting: 1, running: 0 });
});
