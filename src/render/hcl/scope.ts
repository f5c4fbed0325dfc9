import type { Span } from "../../core/node.js";
import type { RenderBudget } from "../traced/budget.js";
import type { Expression, ExpressionOf } from "./syntax.js";
import type { Value } from "./value.js";

/** Names such as `local` or `module`, whose members are evaluated only when they are read. */
export interface Namespace {
  readonly kind: "namespace";
  get(name: string, at: Span): Value | Namespace;
  whole(at: Span): Value;
}

/** All that an expression can reach besides names. Paths start at the root module. */
export interface Host {
  readonly budget: RenderBudget;
  /** How deeply expressions are nested at the moment, across references and templates. */
  depth: number;
  /** Is told of each index that must succeed, and whose key is unknown. */
  indexedByUnknown?(collection: Value, key: Value): void;
  /** A file's text. Undefined if there is none, and an unknown if we cannot see it. */
  readFile(path: string, at: Span): Value | undefined;
  /** The same, with the text parsed as a template. */
  readTemplate(path: string, at: Span): Expression | Value | undefined;
  /** The files below a folder, by their paths from it, each with an id of its content. Undefined outside the repository. */
  filesUnder(
    folder: string,
    isWanted: (path: string) => boolean,
    at: Span,
  ): ReadonlyMap<string, string> | undefined;
}

export interface Scope {
  readonly host: Host;
  lookUp(name: string, at: Span): Value | Namespace | undefined;
  /** The functions that a dialect adds. Undefined leaves a call to Terraform's own. */
  readonly callOwn?: (call: ExpressionOf<"call">, scope: Scope) => Value | undefined;
  /**
   * Set inside `try` and `can`, where an error is thrown. Elsewhere an error makes one value unknown, so that
   * the fields beside it are still judged.
   */
  readonly attempt?: { mayStillFail: boolean };
  /** Set where an unknown decides whether Terraform evaluates this at all. */
  readonly mayBeSkipped?: boolean;
}

export function underUnknown(scope: Scope): Scope {
  return { ...scope, mayBeSkipped: true };
}

/** For what an unknown may leave out, and which therefore must not fail. */
export function leniently(scope: Scope): Scope {
  return { ...underUnknown(scope), attempt: undefined };
}

export function withName(scope: Scope, own: string, value: Value): Scope {
  return { ...scope, lookUp: (name, at) => (name === own ? value : scope.lookUp(name, at)) };
}
