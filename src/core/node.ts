/** A parsed document: YAML's three kinds of node, and two for what a template leaves open. */
export type Node = Scalar | Mapping | Sequence | Placeholder | Conditional;

/** Lines and columns count from 1. The end column is one past the last character. */
export interface Span {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export type ScalarValue = string | number | boolean | null;

export interface Scalar extends Span {
  readonly kind: "scalar";
  readonly value: ScalarValue;
  /** The text before any type was given to it, so `1.30` keeps its zero. */
  readonly text: string;
  /** A `computed` scalar was put together from several places, so no one span holds it. */
  readonly style: "plain" | "quoted" | "block" | "computed";
}

export interface Entry {
  readonly key: string;
  readonly line: number;
  readonly column: number;
  readonly value: Node;
}

export interface Mapping extends Span {
  readonly kind: "mapping";
  /** In written order. Of a repeated key the last counts. */
  readonly entries: readonly Entry[];
  readonly flow: boolean;
  /** Set where a template may add further entries. */
  readonly open?: Placeholder;
}

export interface Sequence extends Span {
  readonly kind: "sequence";
  /** The items that are certainly there. */
  readonly items: readonly Node[];
  readonly flow: boolean;
  /** Set where a template may add further items. */
  readonly open?: Placeholder;
}

export interface Placeholder extends Span {
  readonly kind: "placeholder";
  /** As written, for messages. */
  readonly text: string;
  /** Equal on two sides only if the placeholder and all that it is seen to depend on are equal. */
  readonly token: string;
  /** The token for what lies under one key of its output, which only what mentions that key can change. */
  readonly tokenUnder?: (key: string) => string;
}

/** A value under a template's condition or loop: one of the branches, or nothing. */
export interface Conditional extends Span {
  readonly kind: "conditional";
  readonly text: string;
  readonly branches: readonly { readonly guard: string; readonly node: Node }[];
}
