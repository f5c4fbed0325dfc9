import type { Format } from "../core/format.js";

export const formats: readonly Format[] = [];
