// Finds the command that runs a project's tests, from its manifests.
import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { asObject, type JsonObject, sameValue } from "../../shared/values.ts";
import { type ChangedFile, type FileKind, looksLikeTest } from "../proof/mod.ts";

export interface TestCommand {
  command: string;
  /** Where it runs, from the repository's root. Empty for the root. */
  folder: string;
}

/** The repository at the head, and the machine. Paths are from the repository's root. */
export interface Project {
  files: readonly string[];
  read(path: string): Promise<string | undefined>;
  /** Whether a program is on `PATH`, or at a path in the user's checkout. */
  isInstalled(program: string): boolean;
}

/** `includesMembers` is set for the root of a monorepo, whose command runs the tests of the packages below it. */
type Found = { command: string; includesMembers?: boolean } | undefined;
type Finder = (project: Project, folder: string) => Found | Promise<Found>;

const FINDERS: ReadonlyArray<[language: RegExp, find: Finder]> = [
  [/\.([cm]?[jt]sx?|vue|svelte)$/, javascript],
  [/\.pyi?$/, python],
  [/\.go$/, go],
  [/\.rs$/, cargo],
];

const LOCK_FILES = { pnpm: ["pnpm-lock.yaml"], yarn: ["yarn.lock"], bun: ["bun.lock", "bun.lockb"] };
const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile"];

/** What is in here may have a manifest of its own, and still belongs to the project above. */
const TEST_FOLDER = /(?<=^|\/)(_*(tests?|fixtures?)_*|testdata)\/.*/;

/**
 * The commands of the projects that the changed files belong to, or else of the one that the user is in. Where tests
 * changed, the projects in which only source changed are `optional`.
 */
export async function findTestCommands(
  project: Project,
  changed: readonly ChangedFile[],
  userFolder: string,
): Promise<{ required: TestCommand[]; optional: TestCommand[] }> {
  async function commandsFrom(startsFor: (language: RegExp) => string[]): Promise<TestCommand[]> {
    const found: (TestCommand | undefined)[] = [];
    for (const [language, find] of FINDERS) {
      for (const start of new Set(startsFor(language))) {
        found.push(await searchUpward(project, find, start, userFolder));
      }
    }
    return distinct(found.flatMap((command) => command ?? []));
  }
  const folderOf = ({ path }: ChangedFile): string => posix.dirname(path.replace(TEST_FOLDER, "_"));
  const commandsOf = (kind: FileKind): Promise<TestCommand[]> =>
    commandsFrom((language) => changed.filter((file) => file.kind === kind && language.test(file.path)).map(folderOf));

  const [ofTests, ofSource] = [await commandsOf("test"), await commandsOf("source")];
  if (ofTests.length > 0) {
    return { required: ofTests, optional: distinct([...ofTests, ...ofSource]).slice(ofTests.length) };
  }
  if (ofSource.length > 0) return { required: ofSource, optional: [] };
  // Data, snapshots and settings are in no language, so any project around them may use them.
  const around = await commandsFrom(() => changed.map(folderOf));
  return { required: around.length > 0 ? around : await commandsFrom(() => [userFolder]), optional: [] };
}

function distinct(commands: TestCommand[]): TestCommand[] {
  return commands.filter((command, at) => commands.findIndex((other) => sameValue(other, command)) === at);
}

export function describeCommand({ command, folder }: TestCommand): string {
  return folder ? `${command} (in ${folder})` : command;
}

/** The nearest project, or the monorepo around it, unless the user is inside that project. */
async function searchUpward(
  project: Project,
  find: Finder,
  start: string,
  userFolder: string,
): Promise<TestCommand | undefined> {
  let chosen: TestCommand | undefined;
  for (const folder of foldersUpFrom(start)) {
    const found = await find(project, folder);
    if (found && (!chosen || found.includesMembers)) chosen = { command: found.command, folder };
    if (chosen && foldersUpFrom(userFolder).includes(chosen.folder)) break;
  }
  return chosen;
}

function foldersUpFrom(folder: string): string[] {
  return folder === "" || folder === "." ? [""] : [folder, ...foldersUpFrom(posix.dirname(folder))];
}

function has({ files }: Project, folder: string, ...names: string[]): boolean {
  return names.some((name) => files.includes(posix.join(folder, name)));
}

async function textOf(project: Project, folder: string, ...names: string[]): Promise<string> {
  const present = names.filter((name) => has(project, folder, name));
  return (await Promise.all(present.map((name) => project.read(posix.join(folder, name))))).join("\n");
}

async function jsonOf(project: Project, folder: string, name: string): Promise<JsonObject> {
  return asObject(parseJsonc(await textOf(project, folder, name)));
}

/** The paths, from `folder`, of the test files below it that have such a name. */
function testsBelow({ files }: Project, folder: string, name: RegExp): string[] {
  const prefix = folder && `${folder}/`;
  return files.filter((path) => path.startsWith(prefix) && name.test(path) && looksLikeTest(path))
    .map((path) => path.slice(prefix.length));
}

/** A few test files are enough to show which runner they are written for. */
function sampleOf(project: Project, folder: string, tests: readonly string[]): Promise<string> {
  return textOf(project, folder, ...tests.slice(0, 5));
}

async function javascript(project: Project, folder: string): Promise<Found> {
  const manifest = await jsonOf(project, folder, "package.json");
  const script = asObject(manifest.scripts).test;
  if (typeof script === "string" && script.trim() && !script.includes("no test specified")) {
    const manager = await packageManager(project, folder);
    return {
      // `bun test` would start Bun's own runner, not the script.
      command: manager === "bun" ? "bun run test" : `${manager} test`,
      includesMembers: manifest.workspaces !== undefined || has(project, folder, "pnpm-workspace.yaml"),
    };
  }
  const denoFile = ["deno.json", "deno.jsonc"].find((name) => has(project, folder, name));
  if (denoFile) {
    const { tasks, workspace } = await jsonOf(project, folder, denoFile);
    return { command: asObject(tasks).test ? "deno task test" : "deno test -A", includesMembers: Boolean(workspace) };
  }
  if (folder !== "" && !has(project, folder, "package.json")) return undefined;
  const dependencies = { ...asObject(manifest.dependencies), ...asObject(manifest.devDependencies) };
  if (dependencies.vitest) return { command: "npx --no-install vitest run" };
  if (dependencies.jest) return { command: "npx --no-install jest" };
  const sample = await sampleOf(
    project,
    folder,
    testsBelow(project, folder, /test[^/]*\.[cm]?[jt]s$|(^|\/)test\/[^/]+s$/),
  );
  if (sample.includes("bun:test")) return { command: "bun test" };
  if (sample.includes("Deno.test")) return { command: "deno test -A" };
  return sample.includes("node:test") ? { command: "node --test" } : undefined;
}

/** npm stands in for a package manager that is not installed: it runs the same script. */
async function packageManager(project: Project, folder: string): Promise<string> {
  for (const above of foldersUpFrom(folder)) {
    const declared = String((await jsonOf(project, above, "package.json")).packageManager).split("@")[0];
    const [name] = Object.entries(LOCK_FILES).find(([name]) => name === declared) ??
      Object.entries(LOCK_FILES).find(([, locks]) => has(project, above, ...locks)) ?? [];
    if (declared === "npm") break;
    if (name) return project.isInstalled(name) ? name : "npm";
  }
  return "npm";
}

async function python(project: Project, folder: string): Promise<Found> {
  if (folder !== "" && !has(project, folder, ...PYTHON_MANIFESTS, "requirements.txt")) return undefined;
  const tests = testsBelow(project, folder, /(^|\/)test[^/]*\.py$|_test\.py$/);
  const settings = await textOf(project, folder, ...PYTHON_MANIFESTS, "requirements.txt", "requirements-dev.txt");
  const namesPytest = settings.includes("pytest") || testsBelow(project, folder, /conftest\.py$/).length > 0;
  if (tests.length === 0 && !namesPytest) return undefined;
  // Without this, tests of a package in src/ would import whichever version of it is installed.
  const hasSrcLayout =
    project.files.some((path) => path.startsWith(posix.join(folder, "src/")) && path.endsWith(".py")) &&
    !has(project, folder, "src/__init__.py");
  const program = (hasSrcLayout ? 'PYTHONPATH="$PWD/src:$PYTHONPATH" ' : "") + interpreter(project, folder);
  const sample = await sampleOf(project, folder, tests);
  if (namesPytest || !sample.includes("TestCase") || /\bpytest\b|^def test/m.test(sample)) {
    return { command: `${program} -m pytest` };
  }
  // unittest looks only in packages and for test*.py, unless it is told otherwise.
  const start = ["tests", "test"].find((name) =>
    tests.some((path) => path.startsWith(`${name}/`)) && !has(project, folder, `${name}/__init__.py`)
  );
  const hasSuffix = tests.some((path) => /(^|\/)(?!test)[^/]*_test\.py$/.test(path));
  const discovery = (start ? ` -s ${start}` : "") + (hasSuffix ? ' -p "*test*.py"' : "");
  return { command: `${program} -m unittest${discovery && ` discover${discovery}`}` };
}

function interpreter(project: Project, folder: string): string {
  const environments = foldersUpFrom(folder).flatMap((above) =>
    [".venv", "venv"].map((name) => posix.join(above, name))
  );
  const own = environments.flatMap((path) => [`${path}/bin/python`, `${path}/Scripts/python.exe`]).find(
    project.isInstalled,
  );
  if (own) return posix.relative(`/${folder}`, `/${own}`);
  return ["python3", "python"].find(project.isInstalled) ?? "python3";
}

function go(project: Project, folder: string): Found {
  return has(project, folder, "go.mod") ? { command: "go test ./..." } : undefined;
}

async function cargo(project: Project, folder: string): Promise<Found> {
  if (!has(project, folder, "Cargo.toml")) return undefined;
  const includesMembers = /^\s*\[workspace\b/m.test(await textOf(project, folder, "Cargo.toml"));
  return { command: `cargo test${includesMembers ? " --workspace" : ""} --no-fail-fast`, includesMembers };
}
