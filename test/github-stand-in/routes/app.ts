import { found, HttpError } from "../http-error.js";
import type { Installation } from "../installation.js";
import { type Call, route } from "../route.js";
import { appShape, installationShape, repositoryShape, timeOf } from "../shapes.js";
import type { World } from "../world.js";

function installationsOf(world: World): Installation[] {
  return world.installations.filter(({ removed, repositories }) => !removed && repositories.length > 0);
}

function installationOf(call: Call): Installation {
  return found(installationsOf(call.world).find(({ id }) => id === call.id("installation_id")));
}

export const appRoutes = [
  route("GET /app", "app", ({ world: { app } }) => ({
    ...appShape(app),
    permissions: app.permissions,
    events: app.events,
  })),

  route("GET /apps/{app_slug}", "metadata:read", (call) => {
    const { app } = call.world;
    return appShape(found(app.slug === call.parameter("app_slug") ? app : undefined));
  }),

  route("GET /app/installations", "app", (call) =>
    call.page(installationsOf(call.world)).map((each) => installationShape(each, call.world.app)),
  ),

  route("GET /app/installations/{installation_id}", "app", (call) =>
    installationShape(installationOf(call), call.world.app),
  ),

  route("POST /app/installations/{installation_id}/access_tokens", "app", (call) => {
    const installation = installationOf(call);
    const { token, expiresAt } = installation.issueToken();
    return { token, expires_at: timeOf(expiresAt), permissions: installation.permissions };
  }),

  route("GET /installation/repositories", "metadata:read", (call) => {
    if (call.caller.kind !== "installation") throw new HttpError(403, "An installation token is required");
    const { repositories } = call.caller.installation;
    return { total_count: repositories.length, repositories: call.page(repositories).map(repositoryShape) };
  }),
];
