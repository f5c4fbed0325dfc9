import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "@jest/globals";
import { needsRegistration, readSettings } from "../../src/app/settings.js";

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const pem = (type: "pkcs1" | "pkcs8"): string => privateKey.export({ type, format: "pem" }).toString();
const valid = { NODE_ENV: "production", APP_ID: "7", PRIVATE_KEY: pem("pkcs1"), WEBHOOK_SECRET: "s3cret" };

test("Probot's usual variables are enough", () => {
  expect(readSettings({ ...valid, REDIS_URL: "", PORT: "" })).toMatchObject({
    appId: 7,
    PORT: 3000,
    apiUrl: "https://api.github.com",
  });
  expect(readSettings({ ...valid, GHE_HOST: "git.example.com" })).toMatchObject({
    apiUrl: "https://git.example.com/api/v3",
    webUrl: "https://git.example.com",
  });
});

test.each([
  [{ WEBHOOK_SECRET: undefined }, "WEBHOOK_SECRET must be set"],
  [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET must be set"],
  [{ WEBHOOK_SECRET: "development" }, "WEBHOOK_SECRET must be set"],
  [{ APP_ID: undefined }, "APP_ID is not set"],
  [{ APP_ID: "seven" }, "APP_ID must be a whole number"],
  [{ PRIVATE_KEY: "not a key" }, "The private key cannot be read"],
  [{ PRIVATE_KEY: pem("pkcs1").replace(/\n.*\n/, "\n") }, "not an RSA key"],
  [{ PRIVATE_KEY: undefined, PRIVATE_KEY_PATH: "missing.pem" }, "missing.pem"],
  [{ GHE_HOST: "https://git.example.com" }, "GHE_HOST must be a host name"],
  [{ REDIS_URL: "localhost:6379" }, "REDIS_URL must start with redis://"],
  [{ SWEEP_INTERVAL_MS: "5m" }, "SWEEP_INTERVAL_MS must be a whole number"],
  [{ RUN_DEADLINE_MS: "9999999999" }, "RUN_DEADLINE_MS must be a whole number"],
])("fault %# is refused in one line that names it", (change, message) => {
  expect(() => readSettings({ ...valid, ...change })).toThrow(message);
  expect(() => readSettings({ ...valid, ...change })).not.toThrow("\n");
});

test("overrides are signed alike however the key is written, and apart from it with OVERRIDE_SECRET", () => {
  const keyOf = (change: object) =>
    Buffer.from(readSettings({ ...valid, ...change }).signingKey).toString("hex");
  expect(keyOf({ PRIVATE_KEY: Buffer.from(pem("pkcs8")).toString("base64") })).toBe(keyOf({}));
  const other = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs1",
    format: "pem",
  });
  const OVERRIDE_SECRET = "x".repeat(32);
  expect(keyOf({ PRIVATE_KEY: other })).not.toBe(keyOf({}));
  expect(keyOf({ PRIVATE_KEY: other, OVERRIDE_SECRET })).toBe(keyOf({ OVERRIDE_SECRET }));
});

test("registration is offered only outside production", () => {
  const environments = [{}, { NODE_ENV: "production" }, { ...valid, NODE_ENV: "development" }];
  expect(environments.map(needsRegistration)).toEqual([true, false, false]);
});
