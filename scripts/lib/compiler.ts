// Releases are compiled by the pinned Deno, which needs its `denort` base. Where that cannot be had, Deno 1.41.0,
// the last release that is its own base, compiles the same bundle for testing.
import { basename, dirname, join } from "node:path";
import { executableName, SYSTEM } from "../../src/shared/platform.ts";
import { removeIfPresent } from "../../src/shared/storage/folders.ts";
import { messageOf } from "../../src/shared/values.ts";
import { BUNDLE_FLAGS } from "./executables.ts";
import { condaProgram } from "./install.ts";
import { runOrThrow, withTemporaryFolder } from "./project.ts";

export interface Compiler {
  kind: "release" | "offline";
  /** The version of the Deno that its output runs on. */
  runtime: string;
  compile(entry: string, output: string, flags: readonly string[], signal?: AbortSignal): Promise<void>;
}

export class NoCompilerError extends Error {}

const PROBE_TIMEOUT_MS = 9000;
const OFFLINE_RUNTIME = "1.41.0";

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

async function compile(deno: string, args: string[], output: string, options: Deno.CommandOptions): Promise<void> {
  // Neither compiler overwrites the other's output.
  removeIfPresent(output);
  await runOrThrow(deno, ["compile", ...BUNDLE_FLAGS, "-o", output, ...args], options);
}

async function offlineCompiler(): Promise<Compiler> {
  const deno = await condaProgram("deno", OFFLINE_RUNTIME);
  return {
    kind: "offline",
    runtime: OFFLINE_RUNTIME,
    compile(entry: string, output: string, flags: readonly string[], signal?: AbortSignal): Promise<void> {
      // It stores each module under its absolute path. This name for the folder is the same in every checkout.
      const path = SYSTEM === "linux" ? `/proc/self/cwd/${basename(entry)}` : entry;
      const options = { cwd: dirname(entry), env: { DENORT_BIN: deno }, signal };
      return compile(deno, ["--unstable-fs", ...flags, path], output, options);
    },
  };
}

/** Proven by running what it compiles: with the wrong base, a compile succeeds and yields the plain Deno CLI. */
async function releaseCompiler(signal?: AbortSignal): Promise<Compiler> {
  const compiler: Compiler = {
    kind: "release",
    runtime: Deno.version.deno,
    // A binary would otherwise load V8's code cache from a predictable file in the shared temporary folder.
    compile: (entry, output, flags, signal) =>
      compile(Deno.execPath(), ["--no-code-cache", ...flags, basename(entry)], output, { cwd: dirname(entry), signal }),
  };
  return await withTemporaryFolder(async (folder) => {
    const [entry, output] = [join(folder, "probe.js"), join(folder, executableName("probe"))];
    await Deno.writeTextFile(entry, 'console.log("compiled");\n');
    await compiler.compile(entry, output, [], signal);
    if ((await runOrThrow(output, ["--version"], { signal })).trim() === "compiled") return compiler;
    throw new Error("DENORT_BIN does not name a real denort.");
  });
}
