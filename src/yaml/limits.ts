/** Bounds on a file that is or was a spec. Each is far above real use, and keeps a run within a 512 MB heap. */
export const LIMITS = {
  bytes: 8 * 1024 * 1024,
  documents: 20_000,
  /** Scalars, maps and lists in a file, with each alias counted as what it stands for. */
  values: 750_000,
  depth: 200,
  /** For one part of a document that needs the general parser, which holds every token in memory. */
  tokens: 500_000,
  templateTags: 200_000,
} as const;
