// Releases are compiled by the pinned Deno, which needs its `denort` base. Where that cannot be had, Deno 1.41.0,
// the last release that is its own base, compiles the same bundle for testing.
import { join } from "node:path";
import { executableName } from "../../src/shared/platform.ts";
import { removeIfPresent } from "../../src/shared/storage/folders.ts";
import { messageOf } from "../../src/shared/values.ts";
import { BUNDLE_FLAGS } from "./executables.ts";
import { condaProgram } from "./outside_tools.ts";
import { runOrThrow } from "./project.ts";

export interface Compiler {
  kind: "release" | "offline";
  compile(entry: string, output: string, flags: readonly string[], signal?: AbortSignal): Promise<void>;
}

export class NoCompilerError extends Error {}

const PROBE_TIMEOUT_MS = 9000;

const OPTIONS = `The options are:
  - let the pinned Deno download its denort base, or pre-seed it in $DENO_DIR/dl/release, or set DENORT_BIN;
  - install micromamba, with which the offline compiler (Deno 1.41.0) is fetched from conda-forge.`;

/** @throws {NoCompilerError} if none can be had, or a plain error if `THROUGHLINE_COMPILER` names one that cannot. */
export async function findCompiler(): Promise<Compiler> {
  const wanted = Deno.env.get("THROUGHLINE_COMPILER") || undefined;
  if (wanted === "offline") return await offlineCompiler();
  if (wanted === "release") return await releaseCompiler();
  if (wanted) throw new Error(`THROUGHLINE_COMPILER must be "release" or "offline", not "${wanted}".`);
  try {
    return await releaseCompiler(AbortSignal.timeout(PROBE_TIMEOUT_MS));
  } catch {
    console.error("The release compiler's denort base cannot be had. Using the offline compiler, Deno 1.41.0.");
  }
  try {
    return await offlineCompiler();
  } catch (error) {
    throw new NoCompilerError(`No compiler can be had: ${messageOf(error)}\n${OPTIONS}`);
  }
}

function compilerOf(kind: Compiler["kind"], deno: string, ownFlags: string[], env: Record<string, string>): Compiler {
  return {
    kind,
    async compile(entry: string, output: string, flags: readonly string[], signal?: AbortSignal): Promise<void> {
      // Neither compiler overwrites the other's output.
      removeIfPresent(output);
      await runOrThrow(deno, ["compile", ...BUNDLE_FLAGS, ...ownFlags, ...flags, "-o", output, entry], { env, signal });
    },
  };
}

async function offlineCompiler(): Promise<Compiler> {
  const deno = await condaProgram("deno", "1.41.0");
  return compilerOf("offline", deno, ["--unstable-fs"], { DENORT_BIN: deno });
}

/** Proven by running what it compiles: with the wrong base, a compile succeeds and yields the plain Deno CLI. */
async function releaseCompiler(signal?: AbortSignal): Promise<Compiler> {
  const compiler = compilerOf("release", Deno.execPath(), [], {});
  const folder = await Deno.makeTempDir({ prefix: "throughline-probe-" });
  try {
    const [entry, output] = [join(folder, "probe.js"), join(folder, executableName("probe"))];
    await Deno.writeTextFile(entry, 'console.log("compiled");\n');
    await compiler.compile(entry, output, [], signal);
    if ((await runOrThrow(output, ["--version"], { signal })).trim() === "compiled") return compiler;
    throw new Error("DENORT_BIN does not name a real denort.");
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
