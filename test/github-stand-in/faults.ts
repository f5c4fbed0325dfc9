export interface LoggedRequest {
  readonly method: string;
  /** With its placeholders: `GET /repos/{owner}/{repo}/pulls`. */
  readonly route: string;
  /** With its query, and without the API's prefix. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: unknown;
  /** When it arrived, as `Date.now()` gives it. */
  readonly at: number;
  installationId?: number;
  /** Undefined until a whole answer has been sent. */
  status?: number;
  /** Why it was refused. */
  message?: string;
}

export interface RateLimit {
  readonly rateLimit: "primary" | "secondary-403" | "secondary-429";
  readonly seconds: number;
}

export type FaultKind =
  /** The connection drops before anything is done. */
  | "reset"
  | "hang"
  /** The request is carried out, and the connection drops halfway through the body. */
  | "cut-off"
  /** The request is carried out, and answered with a 502. */
  | "apply-then-fail"
  | { readonly status: number; readonly message?: string }
  /** Refuses all the caller's requests for that long. */
  | RateLimit
  /** Runs before the request is carried out: to change something under it, or to hold it up. */
  | { readonly before: (request: LoggedRequest) => unknown }
  /** Changes the body of a successful answer. */
  | { readonly rewrite: (body: never) => unknown };

export interface FaultRule {
  /** A pattern is tested against the route. Without this, every request matches. */
  readonly on?: RegExp | ((request: LoggedRequest) => boolean);
  /** Matching requests to let through first. */
  readonly skip?: number;
  readonly times?: number;
  readonly kind: FaultKind;
}

export interface Fault extends FaultRule {
  seen: number;
  hits: number;
}

export interface Wait extends RateLimit {
  readonly since: number;
  readonly until: number;
}

/** Requests that arrive this soon after a refusal may have been sent before it was received. */
const IN_FLIGHT_MS = 500;

export class Faults {
  /** Requests made by a caller that had been told to wait. */
  readonly earlyRequests: LoggedRequest[] = [];
  private faults: Fault[] = [];
  private readonly waits = new Map<number | undefined, Wait>();

  add(rule: FaultRule): Fault {
    const fault = { ...rule, seen: 0, hits: 0 };
    this.faults.push(fault);
    return fault;
  }

  /** Stops injecting. A wait that has been stated still holds. */
  clear(): void {
    this.faults = [];
  }

  /** What is to go wrong with this request, if anything. */
  take(request: LoggedRequest): Exclude<FaultKind, RateLimit> | Wait | undefined {
    const wait = this.waits.get(request.installationId);
    if (wait && request.at < wait.until) {
      if (request.at > wait.since + IN_FLIGHT_MS) this.earlyRequests.push(request);
      return wait;
    }
    const kind = this.strike(request);
    if (typeof kind !== "object" || !("rateLimit" in kind)) return kind;
    const started = { ...kind, since: Date.now(), until: Date.now() + kind.seconds * 1000 };
    this.waits.set(request.installationId, started);
    return started;
  }

  private strike(request: LoggedRequest): FaultKind | undefined {
    for (const fault of this.faults) {
      const { on, skip = 0, times = 1 } = fault;
      const matches = typeof on === "function" ? on(request) : (on?.test(request.route) ?? true);
      if (!matches || fault.seen++ < skip || fault.hits >= times) continue;
      fault.hits++;
      return fault.kind;
    }
    return undefined;
  }
}
