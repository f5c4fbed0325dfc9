import { existsSync } from "node:fs";
import { startRegistration } from "../../app/registration.js";
import { needsRegistration } from "../../app/settings.js";
import { startApp } from "../../app/start.js";

/** Runs the App until it is told to stop, and resolves when it has finished its jobs. */
export async function runServe(): Promise<void> {
  if (existsSync(".env")) process.loadEnvFile();
  const toldToStop = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  const server = needsRegistration(process.env) ? await startRegistration() : await startApp(process.env);
  await toldToStop;
  await server.stop();
  // A request for a token or a connection to a lost Redis cannot be called off, and would keep the process alive.
  setTimeout(() => process.exit(), 500).unref();
}
