import type { System } from "../../src/shared/platform.ts";
import { ownValue } from "../../src/shared/values.ts";

const TARGETS: Readonly<Record<string, System>> = {
  "x86_64-unknown-linux-gnu": "linux",
  "aarch64-unknown-linux-gnu": "linux",
  "x86_64-apple-darwin": "darwin",
  "aarch64-apple-darwin": "darwin",
  "x86_64-pc-windows-msvc": "windows",
  "aarch64-pc-windows-msvc": "windows",
};

/** The system of a triple that Deno can compile for. @throws for any other. */
export function checkTarget(triple: string): System {
  const system = ownValue(TARGETS, triple);
  if (system) return system;
  throw new Error(`There is no target "${triple}". Choose from: ${Object.keys(TARGETS).join(", ")}.`);
}
