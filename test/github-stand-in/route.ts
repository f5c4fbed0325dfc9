import { type Caller, canSee, type Need } from "./auth.js";
import { found } from "./http-error.js";
import type { ResponseOf, RouteName } from "./published-types.js";
import type { PullRequest } from "./pull-request.js";
import type { Repository } from "./repository.js";
import type { World } from "./world.js";

const DEFAULT_PAGE_SIZE = 30;
const LARGEST_PAGE_SIZE = 100;

/** One request, as a route sees it. */
export class Call {
  readonly responseHeaders: Record<string, string> = {};

  constructor(
    readonly world: World,
    readonly caller: Caller,
    private readonly url: URL,
    private readonly parameters: Readonly<Record<string, string>>,
    readonly body: unknown,
  ) {}

  /** A repository that the caller may not see is not found. */
  get repository(): Repository {
    const name = `${this.parameter("owner")}/${this.parameter("repo")}`.toLowerCase();
    const repository = this.world.repositories.get(name);
    return found(repository && canSee(this.caller, repository) ? repository : undefined);
  }

  get pull(): PullRequest {
    return found(this.repository.pullRequests.find(({ number }) => number === this.id("pull_number")));
  }

  /** The login that the caller's writes appear under. */
  get actor(): string {
    return this.caller.kind === "person" ? "alice" : this.world.app.bot.login;
  }

  parameter(name: string): string {
    return decodeURIComponent(this.parameters[name] ?? "");
  }

  id(name: string): number {
    return Number(this.parameter(name));
  }

  query(name: string): string | undefined {
    return this.url.searchParams.get(name) ?? undefined;
  }

  /** The page that was asked for. Sets the Link header. */
  page<T>(items: readonly T[]): T[] {
    const size = Math.min(Number(this.query("per_page") ?? DEFAULT_PAGE_SIZE), LARGEST_PAGE_SIZE);
    const page = Number(this.query("page") ?? 1);
    const last = Math.ceil(items.length / size);
    const links = Object.entries({
      ...(page > 1 && { prev: page - 1 }),
      ...(page < last && { next: page + 1, last }),
    });
    if (links.length > 0) {
      this.responseHeaders.link = links
        .map(([rel, number]) => `<${this.urlOfPage(number)}>; rel="${rel}"`)
        .join(", ");
    }
    return items.slice((page - 1) * size, page * size);
  }

  private urlOfPage(page: number): string {
    const url = new URL(this.url);
    url.searchParams.set("page", String(page));
    return url.href;
  }
}

export interface Route {
  readonly name: string;
  readonly pattern: RegExp;
  readonly need: Need;
  readonly status: number;
  readonly answer: (call: Call) => unknown;
}

/** Parameters that name a ref, and so may hold slashes. */
const REF_PARAMETERS = ["ref", "branch", "basehead", "tree_sha"];

/** A route that GitHub publishes, answering in the shape that GitHub publishes for it. */
export function route<Name extends RouteName>(
  name: Name,
  need: Need,
  answer: (call: Call) => ResponseOf<Name> | Promise<ResponseOf<Name>>,
  status = name.startsWith("POST") ? 201 : name.startsWith("DELETE") ? 204 : 200,
): Route {
  const pattern = name.replace(
    /\{(\w+)\}/g,
    (_, key: string) => `(?<${key}>${REF_PARAMETERS.includes(key) ? ".+" : "[^/]+"})`,
  );
  return { name, pattern: new RegExp(`^${pattern}$`), need, status, answer };
}
