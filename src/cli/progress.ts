const CELLS = 30;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

export interface Progress {
  advance(): void;
  finish(): void;
}

/** A bar on standard error, drawn only if that is a terminal. */
export function startProgress(total: number, noun: string): Progress {
  const { stderr } = process;
  const isShown = stderr.isTTY && process.env.TERM !== "dumb";
  let [done, drawnAt] = [0, -Infinity];
  return {
    advance() {
      done += 1;
      if (!isShown || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const bar = "█".repeat(Math.floor((CELLS * done) / total)).padEnd(CELLS, "░");
      stderr.write(`${CLEAR_LINE}${bar} ${done}/${total} ${noun}`);
    },
    finish() {
      if (isShown) stderr.write(CLEAR_LINE);
    },
  };
}
