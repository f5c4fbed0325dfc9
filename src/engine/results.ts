import type { Finding, PlanEntry, Note, Unchecked } from "../core/report.js";
import { groupBy } from "../core/collections.js";
import type { Draft } from "./findings.js";

/** What a judgement has found so far. */
export class Results {
  readonly introduced: Draft[] = [];
  readonly existing: Finding[] = [];
  readonly unchecked: Unchecked[] = [];
  readonly plan: PlanEntry[] = [];
  /** For each judged cluster, the spec files that it is read from, on both sides. */
  readonly fileSets: ReadonlySet<string>[] = [];
  private readonly remarks: { text: string; cluster?: string }[] = [];

  note(text: string, cluster?: string): void {
    this.remarks.push({ text, cluster });
  }

  get notes(): Note[] {
    return [...groupBy(this.remarks, ({ text }) => text)].map(([text, remarks]) => ({
      text,
      clusters: [...new Set(remarks.flatMap(({ cluster }) => cluster ?? []))],
    }));
  }
}
