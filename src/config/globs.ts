import picomatch from "picomatch";

export function fromRoot(path: string): string {
  return path.replace(/^(\.?\/)+/, "");
}

/** As in .gitignore, a pattern that names a folder covers its contents, and a later `!pattern` takes back. */
export function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const steps = patterns.map((pattern) => {
    const includes = !pattern.startsWith("!");
    const glob = fromRoot(includes ? pattern : pattern.slice(1))
      .replace(/\/$/, "")
      .replace(/^\.?$/, "**");
    // `*` stays one level deep, which it would not if the folders that it matches were covered too.
    const globs = glob.endsWith("*") ? [glob] : [glob, `${glob}/**`];
    // Brackets in a folder's name would otherwise be read as a regular expression's group.
    const isMatch = picomatch(
      globs.map((each) => each.replace(/[()]/g, "\\$&")),
      { dot: true, nonegate: true, noextglob: true, windows: false },
    );
    // With an entry for each of thousands of clusters, most are ruled out by their first characters.
    const prefix = /^[\w./-]*(?=\/)|/.exec(glob)?.[0] ?? "";
    return { includes, matches: (path: string) => path.startsWith(prefix) && isMatch(path) };
  });
  const otherwise = steps.length > 0 && steps.every(({ includes }) => !includes);
  return (path) => steps.findLast(({ matches }) => matches(path))?.includes ?? otherwise;
}
