// Finds the ConfigMap, Secret or source that a declaration names, as it is deployed.
import { cached, groupBy, uniqueBy } from "../../core/collections.js";
import { Cursor } from "../../core/cursor.js";
import { digestOf } from "../../core/digest.js";
import { foldersAbove, isUnder } from "../../core/paths.js";
import type { BuiltObject } from "../kustomize/types.js";
import { inputsOf } from "./children.js";
import type { Evaluator } from "./evaluator.js";
import { FileSet } from "./file-set.js";
import { withAncestors } from "./graph.js";
import { NAMED_KINDS, referredNameOf } from "./kinds.js";
import { patternIn } from "./patterns.js";
import type { Found, ObjectName, Output, Step } from "./step.js";
import { walk } from "./walk.js";

interface Candidate {
  readonly object: BuiltObject;
  readonly holder: Step;
  readonly output: Output;
}

const indexes = new WeakMap<Output, Map<string, BuiltObject[]>>();

/** It is looked for in the steps above, then in the others of the same root, then below the nearest other root. */
export async function findObject(
  name: ObjectName,
  step: Step,
  evaluator: Evaluator,
): Promise<Found & { readonly inputs: readonly string[] }> {
  const result = (candidates: readonly Candidate[], isOurs = true): Found & { inputs: string[] } => {
    const isExact = ({ object }: Candidate): boolean => namespaceOf(object) === name.namespace;
    const best = candidates.some(isExact) ? candidates.filter(isExact) : candidates;
    const objects = uniqueBy(
      best.map(({ object }) => object),
      ({ root }) => digestOf(root),
    );
    const inputs = best.flatMap(({ object, holder, output }) => inputsOf(object, holder, output));
    return { objects, isCertain: isOurs && objects.length === 1, inputs };
  };
  // The root that a self-managing step came from holds the same objects before their patches.
  for (let below = step; below.parent && !below.managesItself; below = below.parent) {
    const candidates = candidatesIn(below.parent, await evaluator.outputOf(below.parent), name);
    if (candidates.length > 0) return result(candidates);
  }

  const { draft, graph } = evaluator;
  const pattern = patternIn(name.name.node) ?? "";
  const providers = graph.providersOf(pattern);
  if (!draft || providers.length === 0) return result([]);
  const holders = await draft.context.memo(
    `deployments holders ${draft.draftsLeft} ${providers.join()}`,
    () => holdersOf(providers, draft),
  );
  const top = topOf(step);
  const candidates = holders
    .flatMap(([holder, output]) => candidatesIn(holder, output, name))
    // Two that manage themselves are two management clusters.
    .filter(
      ({ holder }) => topOf(holder).id === top.id || !(top.managesItself && topOf(holder).managesItself),
    );
  const nearness = ({ holder }: Candidate): number =>
    topOf(holder).id === top.id
      ? 1000 + sharedSteps(holder, step)
      : sharedFolders(topOf(holder).path, top.path);
  const nearest = candidates.reduce((most, each) => Math.max(most, nearness(each)), 0);
  const best = candidates.filter((each) => nearness(each) === nearest);
  const hasNearerUser = ({ holder }: Candidate): boolean =>
    graph
      .usersOf(pattern)
      .some(
        (user) =>
          sharedFolders(user, topOf(holder).path) >
          Math.max(nearest, sharedFolders(step.path, topOf(holder).path)),
      );
  return result(best, !best.some(hasNearerUser));
}

async function holdersOf(providers: readonly string[], draft: Evaluator): Promise<[Step, Output][]> {
  const files = new FileSet(withAncestors(providers, [draft.graph]));
  const visits = await walk([draft], {
    files,
    isWanted: ([step]) => !!step?.declaration && files.isReachedBy(step.declaration.references, draft.graph),
  });
  const holders: [Step, Output][] = [];
  for (const {
    steps: [step],
    outputs: [output],
  } of visits)
    if (step && output && !(await draft.isManagedByOwnChild(step))) holders.push([step, output]);
  return holders;
}

function candidatesIn(holder: Step, output: Output, { kinds, name, namespace }: ObjectName): Candidate[] {
  const index = cached(indexes, output, () => groupBy(output.objects ?? [], nameOf));
  return cached(index, name.label() ?? "", () => [])
    .filter((object) => kinds.includes(kindOf(object)))
    .filter((object) => namespace === undefined || (namespaceOf(object) ?? namespace) === namespace)
    .map((object) => ({ object, holder, output }));
}

function kindOf({ root }: BuiltObject): string {
  return Cursor.root(root).get("kind").label() ?? "";
}

function nameOf(object: BuiltObject): string | undefined {
  return NAMED_KINDS.includes(kindOf(object)) ? referredNameOf(Cursor.root(object.root)).label() : undefined;
}

function namespaceOf({ root }: BuiltObject): string | undefined {
  return Cursor.root(root).get("metadata", "namespace").label();
}

/** The first step of all that one controller deploys. */
function topOf(step: Step): Step {
  return step.parent && !step.managesItself ? topOf(step.parent) : step;
}

function sharedSteps(one: Step, other: Step): number {
  const others = other.id.split(" > ");
  const index = one.id.split(" > ").findIndex((key, position) => key !== others[position]);
  return index < 0 ? others.length : index;
}

function sharedFolders(one: string, other: string): number {
  return foldersAbove(one).filter((folder) => isUnder(folder, other)).length;
}
