import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { homeVariable } from "../../src/shared/platform.ts";

export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url)).replace(/[\\/]$/, "");

export const DIST: string = join(ROOT, "dist");

/** Compilers, clients and peers are installed here, outside the checkout. */
export const CACHE: string = Deno.env.get("THROUGHLINE_CACHE") ??
  join(Deno.env.get("XDG_CACHE_HOME") ?? join(Deno.env.get(homeVariable()) ?? ".", ".cache"), "throughline");

/** Runs a program in the checkout with our terminal. Resolves to whether it succeeded. */
export async function runVisibly(command: string, args: string[], env: Record<string, string> = {}): Promise<boolean> {
  return (await new Deno.Command(command, { args, env, cwd: ROOT, stdin: "null" }).spawn().status).success;
}

/** Runs a program quietly and gives its stdout. @throws with all that it printed, if it fails. */
export async function runOrThrow(command: string, args: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const result = await new Deno.Command(command, { args, cwd: ROOT, stdin: "null", ...options }).output();
  const [stdout = "", stderr = ""] = [result.stdout, result.stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!result.success) throw new Error(`${[command, ...args].join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await Deno.realPath(await Deno.makeTempDir({ prefix: "throughline-" }));
  try {
    return await work(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
