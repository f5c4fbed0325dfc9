import type { components as rest, paths } from "@octokit/openapi-types";
import type { components as hooks } from "@octokit/openapi-webhooks-types";

/** Any of a type's fields. The stand-in leaves out most links, but what it sends has GitHub's name and type. */
type Some<T> = T extends readonly (infer Item)[]
  ? readonly Some<Item>[]
  : T extends object
    ? { readonly [Key in keyof T]?: Some<T[Key]> }
    : T;

export type Schema<Name extends keyof rest["schemas"]> = Some<rest["schemas"][Name]>;

export type Payload<Name extends keyof hooks["schemas"]> = Some<hooks["schemas"][Name]>;

type Method = "get" | "post" | "patch" | "put" | "delete";

/** Every route that GitHub publishes, such as `GET /app`. */
export type RouteName = {
  [Path in keyof paths]: {
    [M in Method]: paths[Path] extends Record<M, object> ? `${Uppercase<M>} ${Path}` : never;
  }[Method];
}[keyof paths];

type Success<Responses> = Responses[keyof Responses & (200 | 201)];

/** What a route answers with when it succeeds. */
export type ResponseOf<Name extends RouteName> = Name extends `${infer M} ${infer Path extends keyof paths}`
  ? paths[Path] extends Record<Lowercase<M>, { responses: infer Responses }>
    ? [Success<Responses>] extends [never]
      ? undefined
      : Success<Responses> extends { content: { "application/json": infer Body } }
        ? Some<Body>
        : never
    : never
  : never;
