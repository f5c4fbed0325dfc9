import { jsonSchemaOf } from "../config/schema.js";
import { configurableRuleIds } from "./rules.js";

/** The configuration file's JSON Schema, for completion in editors. */
export function configJsonSchema(): object {
  return jsonSchemaOf(configurableRuleIds());
}
