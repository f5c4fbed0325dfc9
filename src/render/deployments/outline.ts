import { Cursor } from "../../core/cursor.js";
import { fileNameOf, folderOf } from "../../core/paths.js";
import type { Question, SpecTests } from "../../core/renderer.js";
import { readableRoots } from "../../syntax/yaml/parse-file.js";
import { chartSourceReferences } from "../flux/references.js";
import { outlineOf as outlineOfChart } from "../helm/description.js";
import { isRemote, KUSTOMIZATION_NAMES, referencesOf, sourcePathOf } from "../kustomize/references.js";
import { mayHoldClusterValues } from "../mappings/selection.js";
import {
  DECLARATION_KINDS,
  declarationKindOf,
  mayDeclare,
  NAMED_KINDS,
  referencesOfDeclaration,
  referredNameOf,
} from "./kinds.js";
import {
  itemsAt,
  joinReferences,
  namesWrittenIn,
  patchReferences,
  patchTextReferences,
  pathsWrittenIn,
  patternsAt,
  type References,
} from "./references.js";

/** What the index keeps of a file. */
export interface Outline extends References {
  readonly holdsSpec?: boolean;
  /** Whether it says so at the top level of a document. */
  readonly declaresSpec?: boolean;
  /** For a spec: whether it has a `${NAME}` to be filled. */
  readonly holdsVariables?: boolean;
  /** Whether it may hold the values of a cluster. */
  readonly holdsValues?: boolean;
  /** Whether it holds a Flux Kustomization, a release, an Application or the like. */
  readonly declares?: boolean;
  /** For a template: whether its only declarations are Flux's releases of charts that it does not name. */
  readonly declaresAddOns?: boolean;
  /** The names of its ConfigMaps, Secrets and sources. */
  readonly provides?: readonly string[];
  /** Whether it holds only objects that nothing else reads, such as an application's Deployment. */
  readonly isInert?: boolean;
  readonly kustomization?: KustomizationOutline;
}

export interface KustomizationOutline {
  readonly included: readonly string[];
  readonly isComponent: boolean;
  /** Whether its patches may be meant for objects that are not in the repository. */
  readonly isOpen: boolean;
  readonly isEmpty: boolean;
  readonly listsCharts: boolean;
  /** Whether it copies values from one object to another. */
  readonly copies: boolean;
}

const INERT: Outline = { isInert: true };
/** A quick test that spares most documents the slower `OF_INTEREST`. */
const NAMES_KIND = new RegExp(`kind"?: *["']?(${[...DECLARATION_KINDS, ...NAMED_KINDS].join("|")})`);
const OF_INTEREST = new RegExp(
  String.raw`(^|^\s*\{[^\n]{0,200}|^ {0,4}")kind"?: *["']?(${[...DECLARATION_KINDS, ...NAMED_KINDS].join("|")})\b`,
  "m",
);
/** The fields of a kustomization that leave the objects of its resources as they are. */
const LISTING_FIELDS =
  /^(apiVersion|kind|metadata|resources|bases|configMapGenerator|secretGenerator|generatorOptions|sortOptions|images|helmCharts|helmGlobals)$/;

export function isOutlined(path: string): boolean {
  return /\.(ya?ml|json|patch)$|(^|\/)Kustomization$|(^|\/)templates\/.*\.tpl$/.test(path);
}

export function outlineQuestion(specs: SpecTests): Question<Outline> {
  return { name: "deployments", answer: (text, path) => outlineOf(text, path, specs) };
}

function outlineOf(text: string, path: string, specs: SpecTests): Outline | undefined {
  const name = fileNameOf(path);
  if (name === "Chart.yaml" || name === "requirements.yaml") {
    const { name: own, dependencies } = outlineOfChart(text, path);
    const inputs = dependencies.flatMap(({ folder }) => folder ?? []);
    return { inputs, charts: [own, ...dependencies.map((each) => each.name)] };
  }
  const parts = text.includes("---") ? text.split(/^---(?!\S).*/m) : [text];
  const documents = parts.filter((each) => /^[ \t]*[^\s#]/m.test(each));
  const ofInterest = documents.filter((each) => NAMES_KIND.test(each) && OF_INTEREST.test(each));
  const roots = ofInterest.flatMap((each) => readableRoots(path, each)).map((node) => Cursor.root(node));
  const declarations = roots.flatMap((root) => {
    const kind = declarationKindOf(root);
    return kind ? [referencesOfDeclaration(kind, root)] : [];
  });
  const holdsSpec = specs.mayHoldSpec(text) || undefined;
  const declaresSpec = (holdsSpec && specs.declaresSpec(text)) || undefined;
  const spec = holdsSpec && { holdsSpec, declaresSpec, holdsVariables: text.includes("${") };
  const holdsValues = mayHoldClusterValues(text) || undefined;
  if (KUSTOMIZATION_NAMES.includes(name) && declarations.length === 0)
    return { ...kustomizationOutline(text, path), holdsSpec, holdsValues };

  const isTemplate = text.includes("{{") && mayDeclare(text) && /(^|\/)templates\//.test(path);
  const isBroken = roots.length < ofInterest.length && ofInterest.some(mayDeclare);
  const named = roots.filter((root) => NAMED_KINDS.includes(root.get("kind").label() ?? ""));
  const declares = declarations.length > 0 || isTemplate || isBroken || undefined;
  const mentions = pathsOfPlugins(text);
  if (!declares && named.length + mentions.length === 0 && documents.every(isWholeObject))
    return spec ?? (documents.length > 0 ? INERT : undefined);
  const references = joinReferences([
    ...declarations,
    { mentions },
    ...named.filter((root) => root.get("kind").label() !== "ConfigMap").map(chartSourceReferences),
    isTemplate ? templateReferences(text) : {},
    /\bop["']?: /.test(text) && roots.length === 0 ? patchTextReferences(text) : {},
  ]);
  const declaresAddOns =
    isTemplate &&
    !references.charts &&
    !/argoproj\.io\/v|kustomize\.toolkit|giantswarm\.io\/v|k0rdent/.test(text);
  const provides = patternsAt(named.map(referredNameOf));
  const outline = {
    ...references,
    ...spec,
    holdsValues,
    declares,
    ...(declaresAddOns && { declaresAddOns }),
  };
  if (provides.length > 0) return { ...outline, provides };
  return Object.values(outline).some(Boolean) ? outline : undefined;
}

/** A patch that has a target may state any kind, such as `not-used`. */
function isWholeObject(document: string): boolean {
  return [/^apiVersion:/m, /^kind: *["']?(?!Any|All|Not|Dummy)[A-Z]\w+["']?\s/m, /^metadata:/m].every(
    (line) => line.test(document),
  );
}

/** A built-in generator or transformer names files from the folder of whichever kustomization lists it. */
function pathsOfPlugins(text: string): string[] {
  return /\bapiVersion: *["']?builtin\b/.test(text) ? pathsWrittenIn(text).map(sourcePathOf) : [];
}

function templateReferences(text: string): References {
  return {
    // A whole source may come from the values.
    mentions: /\b(path|chart): /.test(text) ? pathsWrittenIn(text) : ["*"],
    valuesFrom: namesWrittenIn(text).filter((name) => !name.includes("{{")),
    charts: [...text.matchAll(/\bchart: +["']?([\w-]+)/g)].map(([, name = ""]) => name),
    transforms: /\b(kustomize|postBuild|patches|targetNamespace|components):|toYaml/.test(text),
  };
}

function kustomizationOutline(text: string, path: string): Outline {
  const { included, inputs, plugins, isComponent, hasOutsideSources } = referencesOf(text, path);
  const [node] = readableRoots(path, text);
  if (!node)
    return {
      kustomization: {
        included,
        isComponent,
        isOpen: false,
        isEmpty: false,
        listsCharts: false,
        copies: false,
      },
    };
  const root = Cursor.root(node);
  const keys = root.entries().items.map(({ key }) => key);
  const generated = ["configMapGenerator", "secretGenerator"].flatMap((key) => itemsAt(root, key));
  return {
    ...joinReferences([
      patchReferences(root),
      {
        // A transformer's own file may name any other in the kustomization's folder.
        inputs: [...inputs, ...plugins, ...(plugins.length > 0 ? [folderOf(path)] : [])],
        mentions: pathsOfPlugins(text),
        charts: [
          ...patternsAt(itemsAt(root, "helmCharts").map((chart) => chart.get("name"))),
          // The address of a remote base says as much about it as a chart's name does.
          ...patternsAt(itemsAt(root, "resources")).filter(isRemote),
        ],
        transforms: keys.some((key) => !LISTING_FIELDS.test(key)),
      },
    ]),
    provides: patternsAt(generated.map((each) => each.get("name"))),
    kustomization: {
      included,
      isComponent,
      isOpen: hasOutsideSources || included.length === 0,
      isEmpty: !keys.some((key) =>
        /^(resources|bases|components|generators|helmCharts|\w+Generator)$/.test(key),
      ),
      listsCharts: keys.includes("helmCharts"),
      copies: plugins.length > 0 || keys.includes("replacements") || keys.includes("vars"),
    },
  };
}
