import type { Invocation } from "../shared/cli/program.ts";
import { locateStore } from "./store/location.ts";
import { Store } from "./store/store.ts";

/** The store that a command line means. */
export function openStore(invocation: Invocation, { watch = false, folder = Deno.cwd() } = {}): Store {
  return new Store(locateStore(folder, invocation.value("state-dir")), { watch, upkeep: true });
}
