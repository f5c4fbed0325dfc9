import { createHmac, randomUUID } from "node:crypto";
import type { RegisteredApp } from "./world.js";

export interface Delivery {
  readonly id: string;
  readonly event: string;
  readonly payload: object;
  /** Signs with this in place of the App's secret. */
  readonly secret?: string;
  /** One for each time that it was sent. The status is undefined where the App did not answer in time. */
  readonly answers: { readonly status?: number; readonly ms: number }[];
}

const DELIVERY_TIMEOUT_MS = 10_000;
const SENT_TO_EVERY_APP = ["installation", "installation_repositories", "ping"];

/** Sends signed webhooks. As on GitHub, one that fails is not sent again. */
export class Webhooks {
  readonly deliveries: Delivery[] = [];
  private targets: readonly string[] = [];
  private turn = 0;
  private held: Delivery[] | undefined;
  private readonly underWay = new Set<Promise<void>>();

  constructor(private readonly app: RegisteredApp) {}

  /** Takes the App's address, or its webhook URL. Several take turns; with none, webhooks are lost. */
  sendTo(...urls: readonly string[]): void {
    this.targets = urls.map((url) => new URL("/api/github/webhooks", url).href);
  }

  send(event: string, payload: object, { secret }: { secret?: string } = {}): Delivery {
    const delivery: Delivery = { id: randomUUID(), event, payload, secret, answers: [] };
    if (!this.app.events.includes(event) && !SENT_TO_EVERY_APP.includes(event)) return delivery;
    this.deliveries.push(delivery);
    if (this.held) this.held.push(delivery);
    else void this.redeliver(delivery);
    return delivery;
  }

  /** Keeps webhooks back until `release` or `drop`. */
  hold(): void {
    this.held ??= [];
  }

  /** Sends what was held, all at once and each `copies` times, shuffled if there is a source of randomness. */
  async release({ copies = 1, random }: { copies?: number; random?: () => number } = {}): Promise<void> {
    const sends = this.drop()
      .flatMap((delivery) => Array.from({ length: copies }, () => ({ delivery, order: random?.() ?? 0 })))
      .sort((a, b) => a.order - b.order);
    await Promise.all(sends.map(({ delivery }) => this.redeliver(delivery)));
  }

  /** Stops holding, and returns what was held unsent. */
  drop(): Delivery[] {
    const held = this.held ?? [];
    this.held = undefined;
    return held;
  }

  /** Resolves once the App has answered, or has failed to. */
  redeliver(delivery: Delivery): Promise<void> {
    const target = this.targets[this.turn++ % this.targets.length];
    if (target === undefined) return Promise.resolve();
    const sending = this.post(target, delivery).finally(() => this.underWay.delete(sending));
    this.underWay.add(sending);
    return sending;
  }

  /** Resolves when every webhook sent so far has its answer. */
  async settled(): Promise<void> {
    while (this.underWay.size > 0) await Promise.all(this.underWay);
  }

  private async post(target: string, { id, event, payload, secret, answers }: Delivery): Promise<void> {
    const body = JSON.stringify(payload);
    const signature = createHmac("sha256", secret ?? this.app.webhookSecret).update(body);
    const headers = {
      "content-type": "application/json",
      "x-github-event": event,
      "x-github-delivery": id,
      "x-hub-signature-256": `sha256=${signature.digest("hex")}`,
    };
    const started = performance.now();
    const status = await fetch(target, {
      method: "POST",
      headers,
      body,
      signal: AbortSignal.timeout(DELIVERY_TIMEOUT_MS),
    })
      .then(async (response) => {
        await response.arrayBuffer();
        return response.status;
      })
      .catch(() => undefined);
    answers.push({ status, ms: performance.now() - started });
  }
}
