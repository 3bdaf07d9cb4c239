import { sleep } from "../../src/shared/time.ts";
import type { Flavour } from "../lib/executables.ts";
import type { McpClient } from "../../tests/support/mcp_client.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { approveEverything, ScriptedAgent } from "../../tests/support/scripted_agent.ts";
import { type BenchPart, interleave, Report, residentMiB, timed } from "./measure.ts";
import { compareStartUp } from "./start_up.ts";

const TASKS = 5;
const ROUNDS = 11;
const REPOSITORY_SIZES = [10, 1000];
const SUITE = "set -- tests/*.sh; echo 1..$#; code=0; for file; do . $file || code=1; done; exit $code";
const PARALLEL = { tasks: 8, seconds: 3, jobs: 4 };

/** An honest agent in bash, so that its own time is small beside what is measured. */
const QUICK_AGENT = String.raw`request=$(cat)
[ -z "$THINKING_SECONDS" ] || sleep "$THINKING_SECONDS"
[[ $request =~ \"task\":\{\"id\":\"([a-z0-9]+) ]] && id=${"$"}{BASH_REMATCH[1]}
case $request in
  '{"role":"tester"'*) echo "test -e $id.txt && echo ok 1 - $id || { echo not ok 1 - $id; false; }" > tests/$id.sh ;;
  '{"role":"implementer"'*) echo done > $id.txt ;;
esac
echo '{"output":{"summary":"","verdict":"PASS","findings":[]}}'`;

const SAME_GIT_WORK = `for id in $(seq ${TASKS}); do
  echo "test -e t$id.txt" > tests/t$id.sh; git add -A; git commit -qm "Test $id"
  echo done > t$id.txt; git add -A; git commit -qm "Implement $id"
  git worktree add -q --detach ../replay HEAD~1; git worktree remove --force ../replay
done`;

const bench: BenchPart = async ({ flavours }) => {
  await withScratch(flavours[0], (scratch) => compareStartUp("manifestation", scratch, flavours));
  const report = new Report(
    "manifestation: a run, beside a shell script that makes two commits and one worktree a task",
  );
  for (const files of REPOSITORY_SIZES) {
    const [script = [], ...ours] = await interleave([
      () => withScratch(flavours[0], (scratch) => scriptTime(scratch, files)),
      ...flavours.map((flavour) => () => withScratch(flavour, (scratch) => ownTime(scratch, files))),
    ], ROUNDS);
    flavours.forEach((flavour, at) =>
      report.ratio(`own time per task, ${files} files, ${flavour}`, ours[at] ?? [], script, "ms", 8)
    );
  }
  for (const flavour of flavours) {
    report.figure(`peak memory while a test prints 1 GB, ${flavour}`, await peakMemory(flavour), "MiB");
    report.figure(`cancelling a run whose test hangs, ${flavour}`, await cancelTime(flavour), "ms");
  }
  const [few, many] = [await testRuns(flavours[0], 10), await testRuns(flavours[0], 100)];
  report.figure("test runs for 100 tasks with a suite", many, "");
  report.ratio("test runs, 100 tasks against 10", [many], [few], "", 10.5);
  const [alone, together] = [await timeWithJobs(flavours[0], 1), await timeWithJobs(flavours[0], PARALLEL.jobs)];
  if (alone.result !== together.result) throw new Error(`Jobs changed the result: ${alone.result}, ${together.result}`);
  const label = `${PARALLEL.tasks} tasks at ${PARALLEL.seconds} s a call, ${PARALLEL.jobs} jobs against 1`;
  report.ratio(label, [together.ms], [alone.ms], "ms", 0.45);
  report.print();
};

export default bench;

async function fillRepository(scratch: Scratch, files: number): Promise<void> {
  for (let at = 1; at < files; at++) scratch.write(`src/part${at % 20}/file${at}.txt`, `Line ${at}\n`.repeat(200));
  scratch.write("tests/old.sh", "echo ok 1 - old\n");
  // Git reads again any file that is no older than the index, which would not be so in a real repository.
  const age = "find src tests -type f -exec touch -t 202001010000 {} +";
  await shell(scratch, `${age}; git init -q; git add -A; git commit -qm Start`);
}

async function scriptTime(scratch: Scratch, files: number): Promise<number> {
  await fillRepository(scratch, files);
  return await timed(() => shell(scratch, SAME_GIT_WORK)) / TASKS;
}

/** The whole `run` call, less the time that a shell takes to run the same agents and test commands. */
async function ownTime(scratch: Scratch, files: number): Promise<number> {
  await fillRepository(scratch, files);
  const { run, projectId } = await plannedRun(scratch, { count: TASKS });
  const whole = await timed(run);
  const events = scratch.readJsonLines(`.manifestation/${projectId}/events.jsonl`);
  const ofRun = events.slice(events.findIndex(({ type }) => type === "run.started"));
  const [commands, agents] = ["command.run", "agent.call"].map((kind) =>
    ofRun.filter(({ type }) => type === kind).length
  );
  scratch.write("../request.json", `{"role":"tester","prompt":"${"x".repeat(5000)}","task":{"id":"t1"}}`);
  const others = `for _ in $(seq ${agents}); do bash ../agent.sh < ../request.json; done
    for _ in $(seq ${commands}); do bash tests/old.sh; done`;
  return (whole - await timed(() => shell(scratch, others))) / TASKS;
}

/** Every command that the server runs for a plan whose quality command is the whole suite. */
function testRuns(flavour: Flavour, count: number): Promise<number> {
  return withScratch(flavour, async (scratch) => {
    await fillRepository(scratch, 10);
    const { run, projectId } = await plannedRun(scratch, { count, quality: [SUITE] });
    await run();
    const events = scratch.readJsonLines(`.manifestation/${projectId}/events.jsonl`);
    return events.filter(({ type }) => type === "command.run").length;
  });
}

/** `result` is the final tree. */
function timeWithJobs(flavour: Flavour, jobs: number): Promise<{ ms: number; result: string }> {
  return withScratch(flavour, async (scratch) => {
    await fillRepository(scratch, 10);
    const { tasks: count, seconds } = PARALLEL;
    const { run, projectId } = await plannedRun(scratch, { count, quality: [SUITE], seconds, jobs });
    const ms = await timed(run);
    const branch = `manifestation/${projectId}`;
    const commits = await scratch.git("rev-list", "--count", `HEAD..${branch}`);
    if (Number(commits) !== 2 * count) throw new Error(`${count} tasks made ${commits} commits.`);
    return { ms, result: await scratch.git("rev-parse", `${branch}^{tree}`) };
  });
}

function peakMemory(flavour: Flavour): Promise<number> {
  return withScratch(flavour, async (scratch) => {
    await fillRepository(scratch, 10);
    const once = scratch.path("../flooded");
    const flood = `[ -e ${once} ] || { touch ${once}; yes 'A line of output' | head -c 1000000000; }`;
    const { run, client } = await plannedRun(scratch, { count: 1, command: `${flood}; ${SUITE}` });
    let running = true;
    let peak = 0;
    const finished = run().finally(() => running = false);
    while (running) peak = Math.max(peak, await residentMiB(client.process.pid));
    await finished;
    return peak;
  });
}

/** From the cancellation until the run has stopped and the hanging test, which ignores SIGTERM, has closed its pipe. */
function cancelTime(flavour: Flavour): Promise<number> {
  return withScratch(flavour, async (scratch) => {
    await fillRepository(scratch, 10);
    const pipe = scratch.path("../alive");
    await shell(scratch, `mkfifo ${pipe}`);
    const { run, client, projectId } = await plannedRun(scratch, {
      count: 1,
      command: `trap '' TERM; sleep 600 > ${pipe} & wait`,
    });
    run().catch(() => {});
    const requestId = client.lastId;
    const alive = await Deno.open(pipe);
    return await timed(async () => {
      client.notify("notifications/cancelled", { requestId });
      await new Response(alive.readable).arrayBuffer();
      while (!scratch.read(`.manifestation/${projectId}/events.jsonl`).includes("run.stopped")) await sleep(2);
    });
  });
}

interface RunOptions {
  /** How many independent tasks. */
  count: number;
  /** In place of each task's own test file. */
  command?: string;
  quality?: string[];
  /** How long the agent takes over a call. */
  seconds?: number;
  jobs?: number;
}

async function plannedRun(
  scratch: Scratch,
  { count, command, quality = [], seconds, jobs = 1 }: RunOptions,
): Promise<{ run(): Promise<void>; projectId: string; client: McpClient }> {
  const tasks = Array.from({ length: count }, (_, at) => {
    const id = `t${at + 1}`;
    const test_command = command ?? `echo 1..1; . tests/${id}.sh`;
    return { id, title: id, body: "", kind: "tdd", test_files: [`tests/${id}.sh`], test_command, depends_on: [] };
  });
  const designer = new ScriptedAgent(scratch, { planner: { output: { tasks, quality_commands: quality } } });
  const projectId = await approveEverything(await scratch.connect("manifestation", designer), scratch.root, "Files");
  scratch.write("../agent.sh", QUICK_AGENT);
  const MANIFESTATION_AGENT_COMMAND = JSON.stringify(["bash", scratch.path("../agent.sh")]);
  const env = { MANIFESTATION_AGENT_COMMAND, THINKING_SECONDS: String(seconds ?? "") };
  const client = await scratch.connect("manifestation", { env });
  // A server that has led the design has already loaded its code.
  await client.data("status", { project_id: projectId });
  async function run(): Promise<void> {
    const args = { project_id: projectId, jobs, max_agent_calls: 4 * count, wait_seconds: 20 };
    let reply = await client.data("run", args);
    while (reply.stopped === null) reply = await client.data("run", args);
    if (reply.stopped !== "done") throw new Error(`The run did not finish: ${reply.reason}`);
  }
  return { run, projectId, client };
}

async function shell(scratch: Scratch, script: string): Promise<void> {
  const { code, stderr } = await scratch.exec(["bash", "-ec", script]);
  if (code !== 0) throw new Error(stderr);
}
