import type { Invocation } from "../shared/cli/program.ts";
import { locateStore, locateStoreFor } from "./store/location.ts";
import { Store } from "./store/store.ts";

/** The store that a command line means. `folder` is where the client works, such as a worktree that it has entered. */
export function openStore(invocation: Invocation, { watch = false, folder = Deno.cwd() } = {}): Store {
  const stateDir = invocation.value("state-dir");
  const own = locateStore(Deno.cwd(), stateDir);
  const inWorktree = locateStoreFor(own, [folder]);
  return new Store(inWorktree === own ? locateStore(folder, stateDir) : inWorktree, { watch, maintain: true });
}
