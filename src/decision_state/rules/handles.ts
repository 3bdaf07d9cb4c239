// A handle is the random tail of a decision's id. A list of titles would be twice as long with whole ids.
import type { Entry } from "../model/entry.ts";
import type { Catalog } from "./catalog.ts";

function tailOf({ id }: Entry): string {
  return /-([a-z0-9]{6})$/.exec(id)?.[1] ?? id;
}

/** Gives each decision's handle. One whose tail would also name another record has its whole id as its handle. */
export function handlesIn(catalog: Catalog): (decision: Entry) => string {
  const byTail = Map.groupBy(catalog.ofType("decision"), tailOf);
  return (decision) => {
    const tail = tailOf(decision);
    return byTail.get(tail)?.length === 1 && !catalog.find(tail) ? tail : decision.id;
  };
}

export function findByIdOrHandle(catalog: Catalog, name: string): Entry | undefined {
  const named = (): Entry | undefined => {
    const [only, other] = catalog.ofType("decision").filter((decision) => tailOf(decision) === name);
    return other ? undefined : only;
  };
  return catalog.find(name) ?? named();
}
