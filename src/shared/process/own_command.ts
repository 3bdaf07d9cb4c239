import { fileURLToPath } from "node:url";
import { IS_COMPILED } from "../runtime.ts";

export type CommandLine = readonly [program: string, ...args: string[]];

/** The command line that starts this executable again. A bundle is run by Deno, with `permissions`. */
export function ownCommand(permissions: readonly string[]): CommandLine {
  return [Deno.execPath(), ...IS_COMPILED ? [] : ["run", "--no-config", "--no-lock", ...permissions, ownFile()]];
}

/** The binary, or the bundle that Deno is running. */
export function ownFile(): string {
  return IS_COMPILED ? Deno.execPath() : fileURLToPath(Deno.mainModule);
}
