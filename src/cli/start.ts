import { FAILED_TO_RUN } from "./exit-status.js";
import { run } from "./program.js";

// A reader that has seen enough, as `head` has, takes nothing from the verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
// Node's own status for a crash is 1, which here would mean a verdict.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(FAILED_TO_RUN);
});

// Setting the status, and not exiting, lets a long report drain into a pipe.
process.exitCode = FAILED_TO_RUN;
// Once nothing is left to do, this spares Node the freeing of its heap.
process.once("beforeExit", () => process.exit());
void run(process.argv).then((status) => (process.exitCode = status));
