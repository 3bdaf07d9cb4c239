// An honest agent for manifestation. It is a shell script with no memory, so any call can be cut short and made again.
import { join } from "node:path";
import { shellQuoted } from "../../src/shared/process/shell_words.ts";

/** The `depends_on` of each task. One that is not listed follows the task before it. */
type Dependencies = Record<string, string[]>;

/** Where it lists its calls, as `role task`, if this variable is set. */
export const CALLS_VARIABLE = "STAND_IN_CALLS";

export function taskIds(amount: number): string[] {
  return Array.from({ length: amount }, (_, at) => `t${at + 1}`);
}

function script(folder: string, taskCount: number, dependencies: Dependencies): string {
  const tasks = taskIds(taskCount).map((id) => ({
    id,
    title: `Build ${id}`,
    body: `Write ${id}.txt.`,
    kind: "tdd",
    depends_on: dependencies[id],
    test_files: [`tests/${id}.sh`],
    test_command: `sh tests/${id}.sh`,
    covers: ["behaviour"],
  }));
  return String.raw`read -r request
say() { printf '{"output":%s,"cost_usd":0}\n' "$1"; }
role=$(printf %s "$request" | sed 's/^{"role":"\([a-z_]*\)".*/\1/')
task=$(printf %s "$request" | sed -n 's/.*"task":{"id":"\([a-z0-9]*\)".*/\1/p')
[ -z "$${CALLS_VARIABLE}" ] || echo "$role $task" >>"$${CALLS_VARIABLE}"
case $role in
interviewer) case $request in *"You decide"*) say '{"questions":[]}' ;; *) say '{"questions":["Which?"]}' ;; esac ;;
spec_writer) say "{\"sections\":[{\"title\":\"Behaviour\",\"text\":\"It works$(case $request in *Shorter*) echo ' well' ;; esac).\"}]}" ;;
planner) say '${JSON.stringify({ tasks, quality_commands: ["test -f README.md"] })}' ;;
reviewer) say '{"verdict":"PASS","findings":[]}' ;;
tester)
  [ ! -e ${shellQuoted(join(folder, "stuck"))} ] || { say '{"summary":"Stuck.","blocked":"Which unit?"}'; exit; }
  mkdir -p tests
  echo "echo 1..1; test -f $task.txt && echo 'ok 1 - $task' || { echo 'not ok 1 - $task'; exit 1; }" >"tests/$task.sh"
  say '{"summary":"Done."}' ;;
implementer) echo "$task" >"$task.txt"; say '{"summary":"Done."}' ;;
esac
`;
}

/** Writes the agent into `folder`, and gives the variables that choose it. A file `stuck` there blocks it. */
export function installAgent(
  folder: string,
  taskCount: number,
  dependencies: Dependencies = {},
): Record<string, string> {
  const path = join(folder, "agent.sh");
  Deno.writeTextFileSync(path, script(folder, taskCount, dependencies));
  return { MANIFESTATION_AGENT_COMMAND: JSON.stringify(["sh", path]) };
}
