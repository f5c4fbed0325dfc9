import { settingsFor } from "../../config/config.js";
import { cached } from "../../core/collections.js";
import { Cursor } from "../../core/cursor.js";
import { digestOf } from "../../core/digest.js";
import type { Document, DocumentSettings } from "../../core/document.js";
import { known, placeNamed } from "../../core/field.js";
import type { Node } from "../../core/node.js";
import { ReadError } from "../../core/read-error.js";
import type { Fault, Rendered, RenderedDocument } from "../../core/renderer.js";
import { movedTo } from "../../core/span.js";
import { code } from "../../core/text.js";
import { readableRoots } from "../../syntax/yaml/parse-file.js";
import type { ComparedSide, Comparison } from "../configure/comparison.js";
import { groupOf, type Recognised } from "./known-kinds.js";

export interface SpecDocument extends Document, Recognised {
  /** Tells one object of a unit from another. */
  readonly objectKey: string;
  /** Whether it is a patch or a snippet, by its content alone. */
  readonly looksPartial: boolean;
  readonly isLiteral: boolean;
  readonly assumedForm?: string;
}

/** An object that no format reads, kept in case it is a spec with a typo in its `kind` or `apiVersion`. */
export interface UnrecognisedObject {
  readonly root: Cursor;
  readonly kind?: string;
  readonly group?: string;
}

export interface Extracted {
  readonly documents: readonly SpecDocument[];
  readonly unrecognised: readonly UnrecognisedObject[];
  readonly faults: readonly Fault[];
}

/** Finds the documents that formats read among those of one unit on one side, also in lists and carriers. */
export function extractDocuments(
  unit: string,
  rendered: Rendered,
  side: ComparedSide,
  comparison: Comparison,
): Extracted {
  const extractor = new Extractor(unit, side, comparison, [...(rendered.faults ?? [])]);
  for (const document of rendered.documents ?? []) extractor.take(document.root, document, "alone");
  const { documents, unrecognised, faults } = extractor;
  return { documents, unrecognised, faults };
}

type Position = "alone" | "listed" | "carried";

class Extractor {
  readonly documents: SpecDocument[] = [];
  readonly unrecognised: UnrecognisedObject[] = [];
  private readonly objects = new Map<string, Cursor[]>();

  constructor(
    private readonly unit: string,
    private readonly side: ComparedSide,
    private readonly comparison: Comparison,
    readonly faults: Fault[],
  ) {}

  take(node: Node, from: RenderedDocument, position: Position): void {
    const { kinds } = this.comparison;
    const root = Cursor.root(node, { side: this.side.name, via: from.via });
    const kind = root.get("kind").label();
    cached(this.objects, `${from.variant ?? ""}\0${kind ?? ""}`, () => []).push(root);
    const recognised = kinds.recognise(root, from.kind);
    if (recognised) {
      this.documents.push(this.documentOf(root, node, recognised, from, position));
      return;
    }
    // A bare list is what `get -o json` prints.
    const list = root.type === "sequence" ? root : kind?.endsWith("List") ? root.get("items") : undefined;
    const carried = position === "carried" ? [] : kinds.carriedBy(root);
    if (list) this.takeList(list, from);
    else if (carried.length > 0) for (const holder of carried) this.takeCarried(holder, from);
    else {
      const hidden = this.whyItMayHideSpec(root, from);
      if (hidden) this.addFault(from, root.line, hidden, digestOf(node));
      else
        this.unrecognised.push({
          root,
          kind: root.type === "mapping" ? kind : undefined,
          group: groupOf(root.get("apiVersion")),
        });
    }
  }

  private documentOf(
    root: Cursor,
    node: Node,
    recognised: Recognised,
    from: RenderedDocument,
    position: Position,
  ): SpecDocument {
    const { path, variant = "", condition, isLiteral = false } = from;
    const { format, definition, kind, version } = recognised;
    const { objects } = this;
    const metadata = root.get("metadata");
    return {
      format,
      definition,
      kind,
      version,
      objectKey: [kind, variant, metadata.get("namespace").label(), metadata.get("name").label()].join("\0"),
      looksPartial: definition.isFragment?.(root) === true,
      unit: this.unit,
      path,
      root,
      variant,
      settings: {
        facts: this.factsOf(from),
        lists: settingsFor(this.comparison.policy, path, variant).lists,
      },
      condition,
      spelling: from.spelling,
      assumedForm: from.assumedForm,
      isLiteral,
      standalone: position === "alone" && !condition,
      neighbours: (wanted) => wanted.flatMap((each) => objects.get(`${variant}\0${each}`) ?? []),
      contentKey: () => (position === "listed" ? undefined : from.source?.()) ?? digestOf(node),
    };
  }

  private factsOf({ path, variant = "", facts }: RenderedDocument): DocumentSettings["facts"] {
    const stated = settingsFor(this.side.facts, path, variant).facts;
    if (!facts) return stated;
    const own = Object.entries(facts).map(([key, node]) => {
      const at = placeNamed(Cursor.root(node, { side: this.side.name }), key);
      return [key, known(node.text, at)] as const;
    });
    return { ...Object.fromEntries(own), ...stated };
  }

  private takeList(list: Cursor, from: RenderedDocument): void {
    const { items, count } = list.items();
    for (const { node } of items) if (node) this.take(node, from, "listed");
    if (count.state === "unknown" && count.cause === "template" && this.declaresSpec(from))
      this.addFault(from, list.line, "a template generates the items of this list", count.token);
  }

  private takeCarried({ node }: Cursor, from: RenderedDocument): void {
    if (!node) return;
    const { documents = [], faults = [] } = from.parseEmbedded?.(node) ?? {
      documents: plainDocumentsIn(node, from),
    };
    this.faults.push(...faults);
    for (const document of documents)
      this.take(document.root, { ...document, condition: document.condition ?? from.condition }, "carried");
  }

  private whyItMayHideSpec(root: Cursor, from: RenderedDocument): string | undefined {
    if (root.type !== "unknown")
      return root.get("kind").type === "unknown" && this.declaresSpec(from)
        ? "its `kind` depends on a condition"
        : undefined;
    const name = root.label() ?? "";
    const isPart = this.comparison.kinds.formats.some(({ partNames }) =>
      partNames?.test(name.replaceAll("_", " ")),
    );
    return isPart ? `${code(name)} generates a whole document` : undefined;
  }

  private declaresSpec(from: RenderedDocument): boolean {
    return this.comparison.specs.declaresSpec(from.text?.() ?? "");
  }

  private addFault(from: RenderedDocument, line: number, cause: string, source: string): void {
    this.faults.push({
      path: from.path,
      error: new ReadError("template", line, cause),
      source,
      isOfSpec: this.declaresSpec(from),
    });
  }
}

function plainDocumentsIn(holder: Node, { path, variant, via }: RenderedDocument): RenderedDocument[] {
  const roots = holder.kind === "scalar" ? readableRoots(path, holder.text) : [];
  return roots.map((root) => ({ root: movedTo(root, holder), path, variant, via }));
}
