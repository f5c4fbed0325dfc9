import type { Format } from "../core/format.js";
import { druidFormat } from "./druid/format.js";
import { gardenerFormat } from "./gardener/format.js";
import { kopsFormat } from "./kops/format.js";

export const formats: readonly Format[] = [kopsFormat, gardenerFormat, druidFormat];
