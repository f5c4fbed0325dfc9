import { cached } from "../core/collections.js";
import { Cursor } from "../core/cursor.js";
import type { Node } from "../core/node.js";
import { lineSpan } from "../core/span.js";
import { wholeFile } from "../yaml/parse-file.js";
import { attempt, ReadError } from "../yaml/read-error.js";
import { definitionsIn } from "../yaml/template/definitions.js";
import type { Values } from "../yaml/template/values.js";
import { parseValuesFile } from "../yaml/values-file.js";
import type { ChartFiles } from "./charts.js";

export interface Contents {
  contentOf(path: string): string | ReadError | undefined;
  contentHash(path: string): string;
}

/** One side's values files and chart helpers, each parsed once however many templates use it. */
export class TemplateInputs {
  readonly valuesFiles = new Map<string, Node[] | ReadError>();
  private readonly definitions = new Map<string, Values["definitions"]>();

  constructor(private readonly contents: Contents) {}

  valuesFor(
    stated: readonly string[],
    chart: ChartFiles,
    snippets: ReadonlyMap<string, readonly string[]>,
  ): Values {
    const below = (root: Node, keys: readonly string[]): Node[] => {
      const { node } = Cursor.root(root).get(...keys);
      return node ? [node] : [];
    };
    return {
      stated: stated.flatMap((path) => this.rootsOf(path)),
      chart: chart.values.flatMap(({ path, keys }) =>
        this.rootsOf(path).flatMap((root) => below(root, keys)),
      ),
      description: chart.description.flatMap((path) => this.rootsOf(path)),
      definitions: this.definitionsOf(chart.helpers),
      files: new Map(
        [...snippets].map(([name, paths]) => [
          name,
          paths.map((path) => this.contents.contentHash(path)).join(),
        ]),
      ),
    };
  }

  /** A file that is missing or broken may hold any value, so it hides those of the files before it. */
  private rootsOf(path: string): Node[] {
    const roots = cached(this.valuesFiles, path, () => {
      const text = this.contents.contentOf(path) ?? new ReadError("not-text", 1, "it does not exist");
      return typeof text === "string" ? attempt(() => parseValuesFile(path, text)) : text;
    });
    const span = lineSpan(path, 1);
    if (roots instanceof ReadError)
      return [{ kind: "placeholder", text: path, token: this.contents.contentHash(path), ...span }];
    return roots.length > 0 ? roots : [{ kind: "mapping", entries: [], flow: true, ...span }];
  }

  private definitionsOf(helpers: readonly string[]): Values["definitions"] {
    return cached(this.definitions, helpers.join("\0"), () => {
      const texts = helpers.map((path) => [path, this.contents.contentOf(path)] as const);
      const found = attempt(() =>
        definitionsIn(texts.map(([path, text]) => wholeFile(path, typeof text === "string" ? text : ""))),
      );
      return found instanceof ReadError ? new Map() : found;
    });
  }
}
