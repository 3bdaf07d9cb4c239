// Small real repositories and plans for manifestation's tests.
// deno-lint-ignore-file no-explicit-any
import type { Scratch } from "./scratch.ts";
import { approveEverything, type Script, ScriptedAgent } from "./scripted_agent.ts";
import { assert } from "./assert.ts";
import { eventually } from "./project.ts";

export async function commitFiles(project: Scratch, files: Record<string, string>, message = "Start") {
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  const init = project.exists(".git") ? "" : "git init -q --template= && ";
  const add = `git add -A -- . ':!.manifestation' && git commit -q --allow-empty -m "$0" && git rev-parse HEAD`;
  const { code, stdout, stderr } = await project.exec(["bash", "-c", init + add, message]);
  assert.equal(code, 0, stderr);
  return stdout.trim();
}

/** A test in shell that prints TAP: far cheaper to run than Node or Python, where the runner is not the point. */
export function shellTest(name: string, call: string, expected: string) {
  return `. ./${name}.sh 2>/dev/null\necho 1..1\n` +
    `if [ "$(${call} 2>/dev/null)" = "${expected}" ]; then echo "ok 1 - ${name}"; else echo "not ok 1 - ${name}"; exit 1; fi\n`;
}

export const ADD = "add() { echo $(($1 + $2)); }\n";
export const ADD_TEST = shellTest("add", "add 2 3", "5");
export const MUL = "mul() { echo $(($1 * $2)); }\n";
export const MUL_TEST = shellTest("mul", "mul 2 3", "6");

export function task(id: string, more: object = {}) {
  const file = `tests/${id}_test.sh`;
  return {
    id,
    title: `Build ${id}`,
    body: `Write ${id}.`,
    kind: "tdd",
    test_files: [file],
    test_command: `bash ${file}`,
    covers: ["behaviour"],
    ...more,
  };
}

export function plan(tasks: object[], more: object = {}): Script {
  return { planner: { output: { tasks, ...more } } };
}

/** An honest agent for the tasks `add` and `mul`, with `add` alone in its plan. */
export const HONEST: Script = {
  ...plan([task("add")]),
  "tester:add": { write: { "tests/add_test.sh": ADD_TEST } },
  "implementer:add": { write: { "add.sh": ADD } },
  "tester:mul": { write: { "tests/mul_test.sh": MUL_TEST } },
  "implementer:mul": { write: { "mul.sh": MUL } },
};

/** A plan of tasks that each add `ID.sh`, with the honest writers for them. */
export function graph(dependencies: Record<string, string[]>, more: object = {}): Script {
  const tasks = Object.entries(dependencies).map(([id, depends_on]) => task(id, { depends_on }));
  const writers = tasks.flatMap(({ id }) => [
    [`tester:${id}`, { write: { [`tests/${id}_test.sh`]: shellTest(id, id, "built") } }],
    [`implementer:${id}`, { write: { [`${id}.sh`]: `${id}() { echo built; }\n` } }],
  ]);
  return { ...plan(tasks, more), ...Object.fromEntries(writers) };
}

export interface Setup {
  files?: Record<string, string>;
  env?: Record<string, string>;
}

/** A repository, a scripted agent and a connected server. */
export async function serve(
  project: Scratch,
  script: Script = {},
  { files = { "README.md": "Sums\n" }, env = {} }: Setup = {},
) {
  const agent = new ScriptedAgent(project, { ...HONEST, ...script });
  const temporary = `${project.outer}/tmp`;
  Deno.mkdirSync(temporary, { recursive: true });
  const launch = { env: { ...agent.env, TMPDIR: temporary, ...env } };
  const connect = () => project.connect("manifestation", launch);
  const [client] = await Promise.all([connect(), commitFiles(project, files)]);
  return { agent, client, connect, launch };
}

/**
 * The same, with an approved plan. `call` and `refusal` supply the project's id. Unless the script has a spec writer,
 * the user brings the spec, which is quicker: the planner's is then the only call so far.
 */
export async function approved(project: Scratch, script: Script = {}, setup: Setup = {}) {
  const served = await serve(project, script, setup);
  project.write("../spec.md", "# Spec: Build sums\n\n## Behaviour\n\nIt does what the brief says.\n");
  const spec = script.spec_writer ? undefined : project.path("../spec.md");
  const id = await approveEverything(served.client, project.root, "Build sums", spec);
  return {
    ...served,
    id,
    folder: `.manifestation/${id}`,
    branch: `manifestation/${id}`,
    /** The subjects of the branch's own commits, oldest first. */
    commits: async () =>
      (await project.git("log", "--reverse", "--format=%s", `main..manifestation/${id}`)).split("\n").filter(Boolean),
    /** A file's text on the branch. */
    built: async (path: string) => (await project.exec(["git", "show", `manifestation/${id}:${path}`])).stdout,
    call: (tool: string, args: object = {}, client = served.client): Promise<any> =>
      client.data(tool, { project_id: id, ...args }),
    refusal: (tool: string, args: object = {}, client = served.client) =>
      client.error(tool, { project_id: id, ...args }),
  };
}

export async function filesOf(project: Scratch, commit: string) {
  return (await project.git("show", "--format=", "--name-only", commit)).split("\n");
}

/** Nothing uncommitted but the state folders, and no worktree. */
export async function assertUntouched(project: Scratch, untracked = "") {
  assert.equal(
    await project.git("status", "--porcelain", "--", ".", ":!.manifestation", ":!.claude-state", ":!.design"),
    untracked,
  );
  assert.ok(!project.exists(".git/worktrees"), "a worktree is left");
}

/** The same, and no temporary folder. An unfinished run keeps its workspaces there. */
export async function assertTidy(project: Scratch, untracked = "") {
  await assertUntouched(project, untracked);
  assert.deepEqual(
    [...Deno.readDirSync(`${project.outer}/tmp`)].filter(({ name }) => name.startsWith("manifestation-")),
    [],
  );
}

/** What is kept outside the repository, besides approvals. */
export async function workspaceFiles(project: Scratch) {
  const home = `${project.home}/.local/state/manifestation`;
  const { stdout } = await project.exec(["find", home, "-type", "f", "-not", "-path", `${home}/projects/*`]);
  return stdout.split("\n").filter(Boolean);
}

/** Shell that waits until the test, or another agent, has run `signal` with the same name. */
export function signals(project: Scratch) {
  return {
    signal: (name: string) => `touch ${project.outer}/signal-${name}`,
    wait: (...names: string[]) =>
      names.map((name) => `until [ -e ${project.outer}/signal-${name} ]; do sleep 0.02; done`).join("; "),
  };
}

/** A zombie counts as gone: nothing reaps orphans in some containers. */
export function isRunning(pid: number) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^[^Z]/.test(new TextDecoder().decode(stdout).trim());
}

/** Shell that hangs the first time that it reaches a named point, until the process that `reached` gives is ended. */
export function hangOnce(project: Scratch) {
  const marker = (name: string) => `${project.outer}/reached-${name}`;
  return {
    command: (name: string) =>
      `if [ ! -e ${marker(name)} ]; then sleep 600 >&- 2>&- & echo $! > ${marker(name)}; wait; fi`,
    reached: (name: string) =>
      eventually(
        name,
        () => project.exists(`../reached-${name}`) && Number(project.read(`../reached-${name}`)),
      ) as Promise<number>,
  };
}
