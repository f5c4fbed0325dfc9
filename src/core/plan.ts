import { groupBy } from "./collections.js";
import type { EtcdSummary, Fact, PlanChange } from "./report.js";

/** The facts that differ, with etcds that change in the same way taken together. */
export function planChanges(before: readonly EtcdSummary[], after: readonly EtcdSummary[]): PlanChange[] {
  const [olds, news] = [before, after].map((etcds) => new Map(etcds.map(({ name, facts }) => [name, facts])));
  const changes = [...new Set([...after, ...before].map(({ name }) => name))].flatMap((etcd) => {
    const [old, fresh]: Record<string, Fact | undefined>[] = [olds?.get(etcd) ?? {}, news?.get(etcd) ?? {}];
    return Object.keys({ ...fresh, ...old })
      .map((fact) => ({ etcd, fact, before: old?.[fact], after: fresh?.[fact] }))
      .filter((change) => change.before?.value !== change.after?.value);
  });
  const alike = groupBy(changes, (change) => JSON.stringify([change.fact, change.before, change.after]));
  return [...alike.values()].map((group) => ({
    etcds: group.map(({ etcd }) => etcd),
    fact: group[0].fact,
    before: group[0].before,
    after: group[0].after,
  }));
}
