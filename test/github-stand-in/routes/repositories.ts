import { found } from "../http-error.js";
import { route } from "../route.js";
import { repositoryShape, userShape } from "../shapes.js";

const PERMISSION_OF_ROLE = {
  read: "read",
  triage: "read",
  write: "write",
  maintain: "write",
  admin: "admin",
};

export const repositoryRoutes = [
  route("GET /repos/{owner}/{repo}", "metadata:read", ({ repository }) => repositoryShape(repository)),

  route("GET /repos/{owner}/{repo}/collaborators/{username}/permission", "metadata:read", (call) => {
    const login = call.parameter("username");
    const role = call.repository.roles.get(login) ?? (call.repository.isPublic ? "read" : undefined);
    return {
      permission: role ? PERMISSION_OF_ROLE[role] : "none",
      role_name: role ?? "",
      user: userShape(login),
    };
  }),

  route("GET /repos/{owner}/{repo}/rules/branches/{branch}", "metadata:read", (call) =>
    call.page(call.repository.rules.get(call.parameter("branch")) ?? []),
  ),

  route("GET /repos/{owner}/{repo}/branches/{branch}/protection", "administration:read", (call) =>
    found(call.repository.protection.get(call.parameter("branch"))),
  ),

  route("GET /repos/{owner}/{repo}/branches/{branch}", "contents:read", (call) => {
    const { git, protection, rules } = call.repository;
    const name = call.parameter("branch");
    const sha = found(git.refs.get(`refs/heads/${name}`));
    const classic = protection.get(name);
    // This summary leaves out `strict`, which takes the administration permission to read.
    const { contexts = [], checks = [] } = classic?.required_status_checks ?? {};
    const enforcement_level =
      contexts.length === 0 ? "off" : classic?.enforce_admins?.enabled ? "everyone" : "non_admins";
    return {
      name,
      commit: { sha, commit: { tree: { sha: git.commit(sha).tree } } },
      protected: classic !== undefined || rules.has(name),
      protection: {
        enabled: classic !== undefined,
        required_status_checks: { enforcement_level, contexts, checks },
      },
    };
  }),
];
