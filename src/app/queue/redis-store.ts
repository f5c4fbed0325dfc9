import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Store } from "./backend.js";

const POLL_MS = 50;
const IF_HELD = `if redis.call("get", KEYS[1]) ~= ARGV[1] then return 0 end`;
const RENEW = `${IF_HELD} return redis.call("pexpire", KEYS[1], ARGV[2])`;
const RELEASE = `${IF_HELD} return redis.call("del", KEYS[1])`;

/** A lock is a lease that its holder renews, so that one held by a dead process lapses. */
export function redisStore(redis: Redis, prefix: string, leaseMs: number): Store {
  const noteKey = (key: string): string => `${prefix}:note:${key}`;
  return {
    async exclusive(key, work) {
      const [lock, holder] = [`${prefix}:lock:${key}`, randomUUID()];
      while (!(await redis.set(lock, holder, "PX", leaseMs, "NX"))) await sleep(POLL_MS);
      // A lease that cannot be renewed or released lapses by itself.
      const ask = (script: string): void => void redis.eval(script, 1, lock, holder, leaseMs).catch(() => 0);
      const renewal = setInterval(ask, leaseMs / 4, RENEW);
      try {
        return await work();
      } finally {
        clearInterval(renewal);
        ask(RELEASE);
      }
    },
    recall: async (key) => (await redis.get(noteKey(key))) ?? undefined,
    async remember(key, value, forMs) {
      await redis.set(noteKey(key), value, "PX", Math.ceil(forMs));
    },
    async forget(key) {
      await redis.del(noteKey(key));
    },
  };
}
