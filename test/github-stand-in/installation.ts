import { randomBytes } from "node:crypto";
import type { Payload } from "./published-types.js";
import type { Permissions } from "./records.js";
import type { Repository } from "./repository.js";
import { userShape } from "./shapes.js";
import type { World } from "./world.js";

const TOKEN_LIFE_MS = 60 * 60 * 1000;

/** The App's installation on one account. */
export class Installation {
  readonly id: number;
  readonly permissions: Permissions;
  readonly repositories: Repository[] = [];
  removed = false;
  private readonly tokens = new Map<string, Date>();

  constructor(
    private readonly world: World,
    readonly account: string,
  ) {
    this.id = world.nextId();
    this.permissions = { ...world.app.permissions };
  }

  issueToken(): { token: string; expiresAt: Date } {
    const token = `ghs_${randomBytes(18).toString("hex")}`;
    const expiresAt = new Date(Date.now() + TOKEN_LIFE_MS);
    this.tokens.set(token, expiresAt);
    return { token, expiresAt };
  }

  accepts(token: string): boolean {
    return (this.tokens.get(token)?.getTime() ?? 0) > Date.now();
  }

  /** As if an hour had passed, unknown to the App. */
  expireTokens(): void {
    this.tokens.clear();
  }

  uninstall(): void {
    this.removed = true;
    this.expireTokens();
    this.world.webhooks.send("installation", {
      action: "deleted",
      installation: { id: this.id, account: { login: this.account } },
      sender: userShape(this.account),
    } satisfies Payload<"webhook-installation-deleted">);
  }
}
