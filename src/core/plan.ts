import { cached } from "./collections.js";
import type { EtcdSummary, Fact, PlanChange } from "./report.js";

/** The facts that differ, with etcds that change in the same way taken together. */
export function planChanges(before: readonly EtcdSummary[], after: readonly EtcdSummary[]): PlanChange[] {
  const olds = new Map(before.map(({ name, facts }) => [name, facts]));
  const news = new Map(after.map(({ name, facts }) => [name, facts]));
  const alike = new Map<string, PlanChange & { etcds: string[] }>();
  for (const etcd of new Set(after.concat(before).map(({ name }) => name))) {
    const old: Record<string, Fact | undefined> = olds.get(etcd) ?? {};
    const fresh: Record<string, Fact | undefined> = news.get(etcd) ?? {};
    for (const fact of new Set(Object.keys(fresh).concat(Object.keys(old)))) {
      if (old[fact]?.value === fresh[fact]?.value) continue;
      const change = { etcds: [], fact, before: old[fact], after: fresh[fact] };
      cached(alike, JSON.stringify(change), () => change).etcds.push(etcd);
    }
  }
  return [...alike.values()];
}
