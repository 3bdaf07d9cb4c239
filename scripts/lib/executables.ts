import { join } from "node:path";
import { executableName } from "../../src/shared/platform.ts";
import { DIST, ROOT } from "./project.ts";

export interface Executable {
  name: string;
  /** Fixed at compile time. */
  permissions: string[];
  /** Whether `src/<folder>/tools/mod.ts` exports `tools`, from which its listing, schemas and reference derive. */
  declaresTools: boolean;
}

const FILES = ["--allow-read", "--allow-write"];

export const EXECUTABLES: readonly Executable[] = [
  {
    name: "gdd-state",
    // It starts no program, but Deno needs run permission to ask whether a lock's owner is alive.
    permissions: [...FILES, "--allow-env", "--allow-sys=hostname", "--allow-run"],
    declaresTools: true,
  },
  {
    name: "decision-state",
    permissions: [...FILES, "--allow-env", "--allow-sys=hostname"],
    declaresTools: true,
  },
  {
    name: "manifestation",
    permissions: [...FILES, "--allow-env", "--allow-sys=hostname", "--allow-run"],
    declaresTools: true,
  },
  {
    name: "gsd-workflow",
    permissions: [...FILES, "--allow-env", "--allow-sys=hostname", "--allow-run"],
    declaresTools: false,
  },
  {
    name: "throughline",
    permissions: [...FILES, "--allow-env", "--allow-sys=hostname", "--allow-run", "--allow-net=127.0.0.1"],
    declaresTools: false,
  },
];

/** For running and compiling a bundle, which needs no configuration and may fetch nothing. */
export const BUNDLE_FLAGS: readonly string[] = [
  "--no-config",
  "--no-lock",
  "--no-check",
  "--no-prompt",
  "--no-remote",
  "--no-npm",
];

/** The executables that `names` picks; all of them if it is empty. */
export function selectExecutables(names: readonly string[]): Executable[] {
  return names.length === 0 ? [...EXECUTABLES] : names.map(executableNamed);
}

export function executableNamed(name: string): Executable {
  const executable = EXECUTABLES.find((candidate) => candidate.name === name);
  if (executable) return executable;
  throw new Error(`There is no executable "${name}". Choose from: ${EXECUTABLES.map((e) => e.name).join(", ")}.`);
}

export function sourceFolder(name: string): string {
  return join(ROOT, "src", name.replaceAll("-", "_"));
}

export function bundlePath(name: string): string {
  return join(DIST, "js", `${name}.js`);
}

export function binaryPath(name: string): string {
  return join(DIST, "bin", executableName(name));
}

/** `binary` is the compiled file, `bundle` runs on the pinned Deno, and `combined` is `throughline NAME`. */
export type Flavour = "binary" | "bundle" | "combined";

/** The program and arguments that start a built executable. */
export function commandLine(name: string, flavour: Flavour): [program: string, ...args: string[]] {
  if (flavour === "bundle") {
    const { permissions } = executableNamed(name);
    return [Deno.execPath(), "run", ...BUNDLE_FLAGS, ...permissions, bundlePath(name)];
  }
  return flavour === "combined" && name !== "throughline" ? [binaryPath("throughline"), name] : [binaryPath(name)];
}
