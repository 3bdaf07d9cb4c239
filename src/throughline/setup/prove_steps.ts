// The user's opt-in to the Stop hook, without which the installed hook does nothing.
import { type HookOptions, OptIn } from "../../manifestation/mod.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { sameValue } from "../../shared/values.ts";
import { planOrFail, type Step } from "./step.ts";

const SUBJECT = "opt-in to run this repository's tests";

/** The options for the hook, or undefined without `--prove`. @throws {UsageError} */
export function chosenHookOptions(invocation: Invocation, root: string): HookOptions | undefined {
  if (!invocation.has("prove")) {
    const stray = ["test", "setup", "copy"].find((name) => invocation.has(name));
    if (stray) throw new UsageError(`--${stray} is for the Stop hook. Add --prove.`);
    return undefined;
  }
  if (!findRepositoryRoot(root)) throw new UsageError(`--prove needs a git repository, and ${root} is not in one.`);
  const copy = invocation.has("copy") ? [...invocation.values("copy")] : undefined;
  return { test: invocation.value("test"), setup: invocation.value("setup"), copy };
}

export function optInFor(root: string): Promise<OptIn> {
  return OptIn.of(findRepositoryRoot(root) ?? root, Deno.env.toObject());
}

export async function addOptIn(root: string, options: HookOptions): Promise<Step[]> {
  const optIn = await optInFor(root);
  const step = { subject: SUBJECT, file: optIn.file };
  return await planOrFail(SUBJECT, optIn.file, async () => {
    const current = await optIn.read();
    if (current && sameValue(current, options)) return [{ ...step, action: "none" }];
    return [{ ...step, action: current ? "update" : "add", apply: () => optIn.write(options) }];
  });
}

export async function removeOptIn(root: string): Promise<Step[]> {
  const optIn = await optInFor(root);
  return optIn.exists() ? [{ action: "remove", subject: SUBJECT, file: optIn.file, apply: () => optIn.remove() }] : [];
}
