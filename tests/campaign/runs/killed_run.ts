// One run of five tasks in three jobs, killed again and again until it is done, while the user works in the checkout.
import { join } from "node:path";
import { STEP_DESCRIPTIONS } from "../../../src/manifestation/model/progress.ts";
import { killTree } from "../../../src/shared/process/kill_tree.ts";
import { listFolder } from "../../../src/shared/storage/files.ts";
import { removeIfPresent } from "../../../src/shared/storage/folders.ts";
import { readTextFile } from "../../../src/shared/storage/text_file.ts";
import { finishesWithin, sleep } from "../../../src/shared/time.ts";
import { clip, isObject, type JsonObject, messageOf } from "../../../src/shared/values.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import { type Scratch, withScratch } from "../../support/scratch.ts";
import { approveEverything } from "../../support/scripted_agent.ts";
import { expect, expectSame } from "../expect.ts";
import { HANG_MS } from "../part.ts";
import { Random } from "../random.ts";
import { CALLS_VARIABLE, installAgent, taskIds } from "../stand_in_agent.ts";
import { count, newTally, type Tally } from "../tally.ts";
import { BusyUser } from "./busy_user.ts";

const TASKS = taskIds(5);
const DEPENDENCIES = { t1: [], t2: [], t3: [], t4: ["t1", "t2"], t5: [] };

/** A kill comes this long at most after a step is announced, which is about as long as a step takes. */
const LONGEST_DELAY_MS = 150;

/** @param stepsBetweenKills At most this many steps are announced by one server. A task has ten or more. */
export function killedRun(seed: number, number: number, stepsBetweenKills: number): Promise<Tally> {
  return withScratch("binary", async (project) => {
    const tally = newTally();
    try {
      await killUntilDone(project, new Random(seed, "run", number), stepsBetweenKills, tally);
      count(tally, "five-task runs");
    } catch (error) {
      tally.findings.push(`run ${number}: ${clip(messageOf(error), 900)}`);
    }
    return tally;
  });
}

async function killUntilDone(project: Scratch, random: Random, stepsBetweenKills: number, tally: Tally): Promise<void> {
  const [temporary, callLog] = [join(project.outer, "tmp"), join(project.outer, "calls")];
  Deno.mkdirSync(temporary);
  const env = {
    ...installAgent(project.outer, TASKS.length, DEPENDENCIES),
    TMPDIR: temporary,
    [CALLS_VARIABLE]: callLog,
  };
  const callsOf = (writer: string): number =>
    readTextFile(callLog)?.split("\n").filter((line) => line === writer).length ?? 0;
  project.write(".gitignore", ".env\ndata/\n");
  await startRepository(project);
  let client = project.spawn("manifestation", { env });
  const project_id = await approveEverything(client, project.root, "Build five files");
  // This makes the branch, so that no commit of the user's belongs on it.
  await client.data("run", { project_id, max_agent_calls: 0 });

  const user = new BusyUser(project, new Random(random.below(2 ** 30)));
  const finishedWriters = new Map<string, number>();
  let ending: JsonObject | undefined;
  try {
    while (!(ending = await runOrKill(client, project_id, random, stepsBetweenKills))) {
      const said = progressOf(client);
      count(tally, "kills");
      if (isLanding(said)) count(tally, "kills while landing");
      for (const writer of said.flatMap(finishedWriter)) {
        if (!finishedWriters.has(writer)) finishedWriters.set(writer, callsOf(writer));
      }
      client = project.spawn("manifestation", { env });
      const status = await client.data("status", { project_id });
      expect(!status.running, "A killed run still counts as running");
      for (const task of tasksIn(status)) {
        const wasDone = said.some((line) => line.startsWith(`Task ${task.id} `) && line.endsWith(": DONE"));
        expect(!wasDone || task.status === "DONE", `Task ${task.id} was reported DONE, and that is lost`);
      }
      // A git that is killed as it moves the branch leaves a lock, and the run's error tells the user to remove it.
      removeIfPresent(project.path(`.git/refs/heads/manifestation/${project_id}.lock`));
    }
  } finally {
    await user.stop();
  }
  count(tally, "actions of the user", user.actions);

  expect(ending.stopped === "done", `The run stopped with ${ending.stopped}: ${ending.reason}`);
  expect(finishedWriters.size > 0 || !tally.counts["kills while landing"], "No writer was seen to finish");
  for (const [writer, calls] of finishedWriters) {
    expect(callsOf(writer) === calls, `The finished ${writer} was called again`);
  }
  await client.close();
  await judgeBranch(project, `manifestation/${project_id}`, tasksIn(ending));
  const sets = join(project.home, ".local", "state", "manifestation", "workspaces");
  const left = [...listFolder(sets), ...listFolder(temporary).filter(({ name }) => name.startsWith("manifestation-"))];
  expectSame(left, [], "A workspace is left");
  const { stdout } = await project.exec(["ps", "-A", "-o", "args="]);
  expectSame(stdout.split("\n").filter((line) => line.includes(project.outer)), [], "A process is left");
}

export async function startRepository(project: Scratch): Promise<void> {
  project.write("README.md", "Files\n");
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]]) await project.git(...args);
}

/** Gives the reply's data if the run ends before its kill. */
async function runOrKill(
  client: McpClient,
  project_id: string,
  random: Random,
  most: number,
): Promise<JsonObject | undefined> {
  const [steps, delayMs, withChildren] = [random.below(most + 1), random.below(LONGEST_DELAY_MS), random.oneIn(2)];
  const aimsAtLanding = random.oneIn(3);
  const isDue = (said: string[]): boolean => aimsAtLanding ? isLanding(said) : said.length >= steps;
  let isOver = false;
  const reply = client.request("tools/call", { name: "run", arguments: { project_id }, _meta: { progressToken: 1 } })
    .finally(() => isOver = true);
  reply.catch(() => {});
  const due = (async (): Promise<void> => {
    while (!isOver && !isDue(progressOf(client))) await sleep(5);
    await sleep(delayMs);
  })();
  for (let seen = 0; !await finishesWithin(Promise.race([reply, due]), HANG_MS); seen = progressOf(client).length) {
    expect(progressOf(client).length > seen, `The run hung at: ${progressOf(client).at(-1)}`);
  }
  if (isOver) {
    const envelope = (await reply).result?.structuredContent;
    expect(isObject(envelope) && isObject(envelope.data), `The run is refused: ${JSON.stringify(envelope)}`);
    return envelope.data;
  }
  // Alone, it leaves an agent or a git to run on. With its children, it may leave git's own work half done.
  if (withChildren) {
    client.process.kill("SIGSTOP");
    killTree(client.process.pid);
  }
  await client.kill();
  return undefined;
}

/** Each step that was announced. A message names the step of every task in hand, so most of it is not new. */
function progressOf(client: McpClient): string[] {
  const messages = client.unsolicited.map(({ params }) => String(params?.message).replace(/\.$/, "").split("; "));
  return messages.flatMap((steps, at) => steps.filter((step) => !messages[at - 1]?.includes(step)));
}

/** Whether the latest step of some task is its landing. */
function isLanding(said: readonly string[]): boolean {
  return TASKS.some((id) => said.findLast((line) => line.startsWith(`Task ${id} `))?.endsWith(STEP_DESCRIPTIONS.land));
}

function finishedWriter(progress: string): string[] {
  const [, task, work] = progress.match(/^Task (\w+) .*committing the (\w+)$/) ?? [];
  return task ? [`${work === "tests" ? "tester" : "implementer"} ${task}`] : [];
}

function tasksIn({ tasks }: JsonObject): JsonObject[] {
  return [tasks].flat().filter(isObject);
}

/** The outcome must be that of a run that nobody disturbed: two commits a task, in any order that the graph allows. */
async function judgeBranch(project: Scratch, branch: string, tasks: JsonObject[]): Promise<void> {
  const [, ...commits] = (await project.git("log", "--reverse", "--format=%H", branch)).split("\n");
  const paths = (await project.git("log", "--reverse", "--format=", "--name-only", branch)).split("\n");
  const order = paths.flatMap((path) => path.match(/^(t\d)\.txt$/)?.[1] ?? []);
  expectSame(
    paths,
    [".gitignore", "README.md", ...order.flatMap((id) => [`tests/${id}.sh`, `${id}.txt`])],
    "The commits hold the wrong files",
  );
  expectSame([order.toSorted(), commits.length], [TASKS, 2 * TASKS.length], "The tasks did not each land once");
  expect(DEPENDENCIES.t4.every((id) => order.indexOf(id) < order.indexOf("t4")), "A task landed before what it needs");
  expectSame(
    tasks.map((
      { id, attempts, findings, proof },
    ) => [id, findings, attempts, isObject(proof) && [proof.red, proof.green, proof.replay]]),
    TASKS.map((id) => [id, [], 1, [commits[2 * order.indexOf(id)], commits[2 * order.indexOf(id) + 1], "confirmed"]]),
    "The proofs are not those of an undisturbed run",
  );
  expectSame(await project.git("show", `${branch}:t2.txt`), "t2", "The user's work is on the branch");
  await project.git("fsck", "--no-dangling");
}
