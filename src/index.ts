export { type Files, snapshotOf } from "./core/memory-snapshot.js";
export type {
  EtcdSummary,
  Fact,
  Finding,
  Inventory,
  LineEdit,
  Note,
  PlanChange,
  PlanEntry,
  Policy,
  Report,
  Unchecked,
  Verdict,
} from "./core/report.js";
export type { Severity } from "./core/rule.js";
export type { FileEntry, Snapshot } from "./core/snapshot.js";
export { audit } from "./engine/audit.js";
export { validateMerge } from "./engine/validate-merge.js";
export { validate, type ValidateOptions } from "./engine/validate.js";
