import { copyFileSync, existsSync } from "node:fs";
import { run } from "probot";

/** Serves Probot's one-click registration, which writes the new App's credentials to `.env`. */
export async function startRegistration(): Promise<{ stop(): Promise<void> }> {
  // Probot reads the manifest from the working directory, and without one would ask for no permissions.
  if (!existsSync("app.yml")) {
    // Two levels up is the package's root, both from the source and from the bundle's chunks.
    copyFileSync(new URL("../../app.yml", import.meta.url), "app.yml");
  }
  const { SmeeClient } = await import("smee-client");
  // The page needs no queue, so Probot is not to connect to Redis.
  return run(() => undefined, { SmeeClient, env: { ...process.env, REDIS_URL: undefined } });
}
