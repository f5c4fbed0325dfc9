import { cached } from "../../core/collections.js";
import type { SpecTests } from "../../core/renderer.js";
import {
  type Command,
  commandsIn,
  type Definition,
  type Operand,
  type Pipeline,
  type Statement,
  statementsIn,
} from "../go-template/syntax.js";
import { outlineOf } from "../go-template/texts.js";
import { type Mentions, mentionsIn } from "./mentions.js";

export const ANY_WORD = "*";

const WRITES = /^(set|unset|(must)?[mM]erge(Overwrite)?)$/;
const MAKES_MAP = /^(dict|(must)?[dD]eepCopy|from(Yaml|Json))$/;

/** What a template may do, as far as its text shows. */
export interface Traits {
  readonly mentions: Mentions;
  /** The templates that it includes by name. */
  readonly includes: readonly string[];
  /** Whether it runs a template that its text does not name. */
  readonly runsOthers: boolean;
  /** Whether it may print a document of which it does not write the `kind`. */
  readonly hasLooseDocument: boolean;
  readonly words: ReadonlySet<string>;
  /** The names of the keys and maps that it may change, and that a later template would have to name to see that. */
  readonly writes: readonly string[];
}

/** Marks a tag that prints something. */
const PRINTS = "\0";

const known = new WeakMap<Definition, Traits>();

export function traitsOf(definition: Definition, specs: SpecTests): Traits {
  return cached(known, definition, () => readTraits(definition, specs));
}

function readTraits({ body }: Definition, specs: SpecTests): Traits {
  const statements = statementsIn(body);
  const text = statements
    .map((each) =>
      each.kind === "text"
        ? outlineOf(each.output)
        : "text" in each
          ? `${each.text}${isPrinting(each) ? PRINTS : ""}\n`
          : "",
    )
    .join("");
  const includes = statements.flatMap((each) => (each.kind === "template" ? [each.name] : []));
  const commands = [...commandsIn(body)];
  let runsOthers = false;
  for (const [command] of commands) {
    const name = functionOf(command);
    const included = name === "include" ? constantIn(command.args[0]) : undefined;
    if (included !== undefined) includes.push(included);
    else runsOthers ||= name === "include" || name === "tpl";
  }
  const mentions = mentionsIn(text, specs);
  const hasLooseDocument =
    mentions.hasComputedKind ||
    text.split(/^---/m).some((each) => each.includes(PRINTS) && !/^kind:/m.test(each));
  return {
    mentions,
    includes,
    runsOthers,
    hasLooseDocument,
    words: new Set(text.match(/\w+/g)),
    writes: writesIn(commands),
  };
}

function writesIn(commands: readonly (readonly [Command, Pipeline])[]): string[] {
  // The name of the map that each variable holds. A map that the template made itself has none.
  const held = new Map<string, readonly string[]>();
  const namesOf = ({ term, fields }: Operand): readonly string[] => {
    if (fields.length > 0) return fields.slice(-1);
    if (term.kind === "group") return namesOfResult(term.pipeline);
    if (term.kind === "variable") return held.get(term.name) ?? [ANY_WORD];
    return term.kind === "dot" ? [ANY_WORD] : [];
  };
  const namesOfResult = ({ commands: own }: Pipeline): readonly string[] => {
    const last = own.at(-1);
    if (!last || MAKES_MAP.test(functionOf(last))) return [];
    return last.first.term.kind === "function" ? [ANY_WORD] : namesOf(last.first);
  };
  return commands.flatMap(([command, pipeline]) => {
    for (const name of pipeline.variables)
      held.set(name, [...(held.get(name) ?? []).slice(0, 8), ...namesOfResult(pipeline)]);
    const [name, isPipedInto] = [functionOf(command), command !== pipeline.commands[0]];
    if (!WRITES.test(name)) return [];
    // A merge shares the maps of one source, and then writes the next source into them.
    if (name.includes("erge")) return command.args.slice(0, isPipedInto ? undefined : -1).flatMap(namesOf);
    const [map, key] = [command.args.slice(0, 1).flatMap(namesOf), constantIn(command.args[1])];
    if (map.length === 0 || key === undefined) return map;
    return [
      ...map.filter((each) => each !== ANY_WORD && each !== "Values"),
      ...(key.match(/\w+/) ?? [ANY_WORD]),
    ];
  });
}

function constantIn(operand: Operand | undefined): string | undefined {
  const term = operand?.term;
  return term?.kind === "constant" && term.value.kind === "string" ? term.value.plain : undefined;
}

function isPrinting(statement: Statement): boolean {
  return (
    statement.kind === "template" ||
    (statement.kind === "action" && statement.pipeline.variables.length === 0)
  );
}

function functionOf({ first: { term } }: Command): string {
  return term.kind === "function" ? term.name : "";
}
