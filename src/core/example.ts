/** A file is its text, or the documents to write as YAML. */
export type ExampleFiles = Readonly<Record<string, string | readonly object[]>>;

/** Built only when asked for, so that rules cost nothing to load. */
export type Example = () => {
  readonly base: ExampleFiles;
  readonly head: ExampleFiles;
  /** Where the head branched off, if the base has moved on since. */
  readonly ancestor?: ExampleFiles;
};

/**
 * Values by dotted path: `spec.replicas`, `spec.etcdClusters.0.name`, or `*` for every item of a list. A
 * backslash keeps a dot inside a key, and undefined removes the field.
 */
export type Fields = Readonly<Record<string, unknown>>;

/** Makes a rule's examples from one small valid document. `beside` holds files that both sides have. */
export interface Sample {
  /** The document's file with some fields changed, for examples that the makers below cannot express. */
  files(fields?: Fields): ExampleFiles;
  created(fields?: Fields, beside?: ExampleFiles): Example;
  /** The head has `before` and then `after` applied. */
  changed(before: Fields, after: Fields, beside?: ExampleFiles): Example;
  removed(): Example;
  moved(): Example;
}

export function sample(path: string, document: object): Sample {
  const files = (...layers: (Fields | undefined)[]): ExampleFiles => ({
    [path]: [layers.reduce<object>((built, fields) => withFields(built, fields ?? {}), document)],
  });
  return {
    files,
    created: (fields, beside) => () => ({ base: { ...beside }, head: { ...beside, ...files(fields) } }),
    changed: (before, after, beside) => () => ({
      base: { ...beside, ...files(before) },
      head: { ...beside, ...files(before, after) },
    }),
    removed: () => () => ({ base: files(), head: {} }),
    moved: () => () => ({ base: files(), head: { [`moved/${path}`]: [document] } }),
  };
}

export function withFields(document: object, fields: Fields): object {
  return Object.entries(fields).reduce((built, [path, value]) => {
    const keys = path.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", "."));
    return withField(built, keys, value) as object;
  }, document);
}

function withField(parent: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(parent)) {
    const items: unknown[] = Number(key) === parent.length ? [...(parent as unknown[]), {}] : parent;
    return items
      .map((item, index) => (key === "*" || key === String(index) ? withField(item, rest, value) : item))
      .filter((item) => item !== undefined);
  }
  const entries = { ...(parent as Record<string, unknown> | undefined) };
  entries[key] = withField(entries[key], rest, value);
  return Object.fromEntries(Object.entries(entries).filter(([, each]) => each !== undefined));
}
