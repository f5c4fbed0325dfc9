import { setImmediate as nextTurn } from "node:timers/promises";

/** So that connections that never stop coming slow the jobs, and do not stop them. */
const LONGEST_WAIT_MS = 1000;

/**
 * Lets deliveries go before jobs. Node accepts one connection for each turn of its event loop, and busy jobs
 * make the turns long, so without this the last of a burst would wait past GitHub's ten seconds.
 */
export class Lulls {
  private arrivals = 0;
  private coming: Promise<void> | undefined;

  noteConnection(): void {
    this.arrivals++;
    this.coming ??= this.watch();
  }

  /** Resolves when no connection waits to be accepted. */
  async next(): Promise<void> {
    await this.coming;
  }

  private async watch(): Promise<void> {
    const latest = Date.now() + LONGEST_WAIT_MS;
    let seen: number;
    do {
      seen = this.arrivals;
      // The first ends this turn, and the second follows a whole poll for connections.
      await nextTurn().then(nextTurn);
    } while (seen !== this.arrivals && Date.now() < latest);
    this.coming = undefined;
  }
}
