// The scripts that a command runs at a commit, and which of them calls which.
import { posix } from "node:path";
import { globMatcher } from "../../shared/glob.ts";
import { looksLikeTest } from "./paths.ts";
import type { TestRun } from "./results.ts";
import { commandOf, runsTests, scriptsCalled, shellScriptCalled, stepsOf } from "./script_steps.ts";
import { holdsScripts, readScripts, type Script, type ScriptFile } from "./scripts.ts";
import type { TestRunner } from "./test_runner.ts";

/** A script, its file, and where it runs. The command itself is one too, in no file. */
interface Node {
  script: Script;
  path: string;
  folder: string;
}

/** A step that runs tests, or that calls a script. */
interface Step {
  node: Node;
  line: string;
  /** Its place among the steps of the line. */
  position: number;
  text: string;
  isTest: boolean;
}

export interface ScriptGraph {
  steps: Step[];
  /** The steps that should run, given the command and that these have run. */
  stepsDueWith(reached: readonly Step[]): Step[];
  /** The command and the files, with something written before each of `steps`. */
  withPrefixes(prefix: (index: number) => string): { command: string; files: Record<string, string> };
}

export async function scriptsBehind(runner: TestRunner, { command, commit }: TestRun): Promise<ScriptGraph> {
  const { store } = runner.workspace;
  const paths = await store.files(commit);
  const files = new Map<string, ScriptFile>();
  const nodes: Node[] = [];
  const load = (path: string, text: string, folder: string): void => {
    const file = readScripts(path, text);
    files.set(path, file);
    nodes.push(...file.scripts.map((script) => ({ script, path, folder })));
  };
  for (const path of paths.filter((path) => holdsScripts(path) && !looksLikeTest(path))) {
    load(path, await store.read(commit, path) ?? "", posix.dirname(path));
  }
  function named(names: readonly string[], { folder }: Node): Node[] {
    const isNamed = globMatcher(names);
    return nodes.filter((node) => node.folder === folder && isNamed(node.script.name));
  }

  async function calledBy(step: string, line: string, caller: Node): Promise<Node[]> {
    const path = posix.join(caller.folder, shellScriptCalled(step) ?? "");
    if (!paths.includes(path)) return named(scriptsCalled(step, line), caller);
    const text = await store.read(commit, path) ?? "";
    if (!files.has(path) && (path.endsWith("sh") || /^#!.*sh\b/.test(text))) load(path, text, caller.folder);
    return nodes.filter((node) => node.path === path);
  }

  const root: Node = { script: { name: "", lines: [command], companions: [] }, path: "", folder: runner.folder || "." };
  // A monorepo's tool calls its members' scripts in ways that cannot be read from the command.
  const members = nodes.filter(({ script, folder }) => script.name === "run test" && folder !== root.folder);
  const callees = new Map<Node, Node[]>();
  const steps: Step[] = [];
  const used = new Set([root, ...members]);
  for (const node of used) {
    const called = named(node.script.companions, node);
    for (const line of new Set(node.script.lines)) {
      for (const [position, step] of stepsOf(line).entries()) {
        const scripts = await calledBy(step, line, node);
        const isTest = scripts.length === 0 && runsTests(step);
        if (isTest || scripts.length > 0) steps.push({ node, line, position, text: commandOf(step), isTest });
        called.push(...scripts);
      }
    }
    callees.set(node, called);
    for (const callee of called) used.add(callee);
  }

  return {
    steps,
    stepsDueWith(reached): Step[] {
      const due = new Set([root, ...reached.map(({ node }) => node)]);
      for (const node of due) for (const callee of callees.get(node) ?? []) due.add(callee);
      return steps.filter(({ node }) => due.has(node));
    },
    withPrefixes(prefix): { command: string; files: Record<string, string> } {
      const prefixed = (path: string, name: string, line: string): string =>
        stepsOf(line).map((text, position) => {
          const index = steps.findIndex((step) =>
            step.node.path === path && step.node.script.name === name && step.line === line &&
            step.position === position
          );
          return index === -1 ? text : prefix(index) + text;
        }).join("");
      const edited = [...files].filter(([path]) => steps.some(({ node }) => node.path === path))
        .map(([path, file]) => [path, file.rewrite((name, line) => prefixed(path, name, line))]);
      return { command: prefixed("", "", command), files: Object.fromEntries(edited) };
    },
  };
}
