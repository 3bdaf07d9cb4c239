// The pinned programs that tests and benchmarks drive. Each is installed on first use.
import { dirname, join } from "node:path";
import { condaProgram, npmPackage } from "../../scripts/lib/install.ts";
import { CACHE } from "../../scripts/lib/project.ts";
import { executableName } from "../../src/shared/platform.ts";
import { listFolder } from "../../src/shared/storage/files.ts";

export { condaProgram, npmPackage } from "../../scripts/lib/install.ts";

export const NPM_PLATFORM: string = `${Deno.build.os.replace("windows", "win32")}-${
  Deno.build.arch === "x86_64" ? "x64" : "arm64"
}`;

export async function claudeCli(): Promise<string> {
  return join(await npmPackage(`@anthropic-ai/claude-agent-sdk-${NPM_PLATFORM}`, "0.3.358"), executableName("claude"));
}

/** The native program, which needs no Node. Each platform's is published as a version of the one package. */
export async function codexCli(): Promise<string> {
  const vendor = join(await npmPackage("@openai/codex", `0.177.3-${NPM_PLATFORM}`), "vendor");
  const [target] = listFolder(vendor);
  if (!target) throw new Error(`${vendor} holds no build of Codex.`);
  return join(vendor, target.name, "bin", executableName("codex"));
}

/** Node 22, which the reference memory server and other peers need. */
export async function node22(): Promise<string> {
  const name = `node-${NPM_PLATFORM.replace("win32", "win").replace("darwin-arm64", "bin-darwin-arm64")}`;
  return join(await npmPackage(name, "22.24.0"), "bin", executableName("node"));
}

/** Shared between tests, each of which has a home of its own and would build the standard library again. */
export const GO_CACHE: string = join(CACHE, "go-build");

export function goProgram(): Promise<string> {
  return condaProgram("go", "1.26.3");
}

/** Its folder also holds rustc and the linker that rustc calls. */
export async function cargoProgram(): Promise<string> {
  return join(dirname(await condaProgram("rust", "1.96.0")), "cargo");
}

/** Its folder also holds python3. */
export function pytestProgram(): Promise<string> {
  return condaProgram("pytest", "9.1.1");
}

/** A node_modules folder with Vitest, which needs `node22` first on PATH. */
export async function vitestModules(): Promise<string> {
  return dirname(await npmPackage("vitest", "5.1.2"));
}

/** A git from just before the oldest that the manual asks for. */
export function oldestGit(): Promise<string> {
  return condaProgram("git", "2.24.0");
}

/** A git that has hooks in its config and reftable repositories. */
export function newestGit(): Promise<string> {
  return condaProgram("git", "2.56.0");
}

/** A node_modules folder with Jest. */
export async function jestModules(): Promise<string> {
  return dirname(await npmPackage("jest", "30.5.2"));
}

/** A node_modules folder with Mocha, which needs `node22` first on PATH. */
export async function mochaModules(): Promise<string> {
  return dirname(await npmPackage("mocha", "12.0.3"));
}

/** A script for `node22`. */
export async function geminiCli(): Promise<string> {
  return join(await npmPackage("@google/gemini-cli", "0.72.0"), "bundle", "gemini.js");
}

export async function copilotCli(): Promise<string> {
  return join(await npmPackage(`@github/copilot-${NPM_PLATFORM}`, "1.0.102"), executableName("copilot"));
}

export async function opencodeCli(): Promise<string> {
  const name = `opencode-${NPM_PLATFORM.replace("win32", "windows")}`;
  return join(await npmPackage(name, "1.19.5"), "bin", executableName("opencode"));
}
