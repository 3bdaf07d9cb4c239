// One five-task run of manifestation, killed again and again until it is done.
import { join } from "node:path";
import { killTree } from "../../../src/shared/process/kill_tree.ts";
import { listFolder } from "../../../src/shared/storage/files.ts";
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

const TASKS = taskIds(5);
/** A kill comes this long at most after a step is announced, which is about as long as a step takes. */
const LONGEST_DELAY_MS = 80;

/** @param stepsBetweenKills At most this many steps are announced by one server. A task has about ten. */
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
  const env = { ...installAgent(project.outer, TASKS.length), TMPDIR: temporary, [CALLS_VARIABLE]: callLog };
  const callsOf = (writer: string): number =>
    readTextFile(callLog)?.split("\n").filter((line) => line === writer).length ?? 0;
  await startRepository(project);
  let client = project.spawn("manifestation", { env });
  const project_id = await approveEverything(client, project.root, "Build five files");

  const finishedWriters = new Map<string, number>();
  let ending: JsonObject | undefined;
  while (!(ending = await runOrKill(client, project_id, random, stepsBetweenKills))) {
    count(tally, "kills");
    const said = progressOf(client);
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
  }

  expect(ending.stopped === "done", `The run stopped with ${ending.stopped}: ${ending.reason}`);
  for (const [writer, calls] of finishedWriters) {
    expect(callsOf(writer) === calls, `The finished ${writer} was called again`);
  }
  await client.close();
  await judgeRepository(project, tasksIn(ending));
  expectSame(listFolder(temporary).filter(({ name }) => name.startsWith("manifestation-")), [], "A folder is left");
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
  let isOver = false;
  const reply = client.request("tools/call", { name: "run", arguments: { project_id }, _meta: { progressToken: 1 } })
    .finally(() => isOver = true);
  reply.catch(() => {});
  const due = (async (): Promise<void> => {
    while (!isOver && progressOf(client).length < steps) await sleep(2);
    await sleep(delayMs);
  })();
  expect(await finishesWithin(Promise.race([reply, due]), HANG_MS), `The run hung at: ${progressOf(client).at(-1)}`);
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

function progressOf(client: McpClient): string[] {
  return client.unsolicited.map(({ params }) => String(params?.message));
}

function finishedWriter(progress: string): string[] {
  const [, task, work] = progress.match(/^Task (\w+) .*committing the (\w+)$/) ?? [];
  return task ? [`${work === "tests" ? "tester" : "implementer"} ${task}`] : [];
}

function tasksIn({ tasks }: JsonObject): JsonObject[] {
  return [tasks].flat().filter(isObject);
}

/** The outcome must be that of a run that nobody disturbed. */
async function judgeRepository(project: Scratch, tasks: JsonObject[]): Promise<void> {
  const commits = (await project.git("log", "--reverse", "--format=%H")).split("\n");
  expectSame(
    tasks.map((
      { id, attempts, findings, proof },
    ) => [id, findings, attempts, isObject(proof) && [proof.red, proof.green, proof.replay]]),
    TASKS.map((id, at) => [id, [], 1, [commits[2 * at + 1], commits[2 * at + 2], "confirmed"]]),
    "The proofs are not those of an undisturbed run",
  );
  expectSame(
    (await project.git("log", "--reverse", "--format=", "--name-only")).split("\n"),
    ["README.md", ...TASKS.flatMap((id) => [`tests/${id}.sh`, `${id}.txt`])],
    "The commits hold the wrong files",
  );
  expectSame(await project.git("status", "--porcelain", "--", ".", ":!.manifestation"), "", "The tree is not clean");
  expectSame(listFolder(project.path(".git", "worktrees")), [], "A worktree is left");
  await project.git("fsck", "--no-dangling");
}
