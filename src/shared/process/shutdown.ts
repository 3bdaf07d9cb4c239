import { stopSignals } from "../platform.ts";
import { finishesWithin } from "../time.ts";

type Hook = () => void | Promise<void>;

/** Claude Code kills a server half a second after its first signal. */
const HOOK_DEADLINE_MS = 350;

const hooks = new Set<Hook>();
let exiting: Promise<never> | undefined;

/** Registers work to do before the process exits. Returns a function that withdraws it. */
export function onShutdown(hook: Hook): () => void {
  hooks.add(hook);
  return () => hooks.delete(hook);
}

/** Whether the process is on its way out. A child that dies now was stopped by us, and has not failed. */
export function isShuttingDown(): boolean {
  return exiting !== undefined;
}

/** Runs the hooks, briefly, then exits. Writes of state are synchronous, so none can be half done when this runs. */
export function shutDown(code: number): Promise<never> {
  return exiting ??= Promise.resolve().then(async () => {
    if (hooks.size > 0) {
      await finishesWithin(Promise.allSettled([...hooks].map(async (hook) => await hook())), HOOK_DEADLINE_MS);
    }
    return Deno.exit(code);
  });
}

export function stopOnSignals(code: number): void {
  for (const signal of stopSignals()) Deno.addSignalListener(signal, () => shutDown(code));
}
