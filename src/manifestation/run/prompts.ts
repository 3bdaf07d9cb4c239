// What the tester, the implementer and the reviewer are asked.
import { bullets, data, paragraphs, repositoryNotes, specChunks } from "../agents/quoting.ts";
import { diffBetween } from "../checkout/history.ts";
import { readLog } from "../project/project.ts";
import { progressOf, tasksWith } from "../model/state.ts";
import { excerpt } from "../text.ts";
import { recall } from "../trail.ts";
import { anchorOf, type Job } from "./step.ts";

const OUTPUT_CHARACTERS = 8000;
const DIFF_CHARACTERS = 150_000;

export async function testerPrompt(job: Job): Promise<string> {
  const { task } = job;
  return paragraphs(
    `# Write the failing tests for task ${task.id}`,
    await briefing(job),
    lessons(job, "Their files were removed, so start again."),
    "Change only the task's `test_files` and `shared_files`. Then run `test_command`: it must fail because the " +
      "behaviour is missing. The server will commit your files and run it too.",
  );
}

export async function implementerPrompt(job: Job): Promise<string> {
  const { run, task, work } = job;
  const { red_log } = progressOf(run.project.state, task.id);
  return paragraphs(
    `# Implement task ${task.id}`,
    await briefing(job),
    work.red && data("files that the tester wrote", bullets(work.test_paths)),
    work.red && data("the failing test output", testOutput(job, red_log)),
    lessons(job, "Their implementation was removed, so write it again."),
    data("commands that must still pass", bullets(run.plan.quality_commands)),
    work.red
      ? "Make `test_command` pass without changing the tests."
      : `This is a ${task.kind} task: it has no failing test, and must not change what the code does.`,
  );
}

export async function reviewerPrompt(job: Job): Promise<string> {
  const { run, task, work } = job;
  const { red_log, green_log } = progressOf(run.project.state, task.id);
  const diff = await diffBetween(run.checkout.git, work.base, anchorOf(work));
  return paragraphs(
    `# Review task ${task.id}`,
    await briefing(job),
    data("changed files", bullets([...new Set([...work.test_paths, ...work.source_paths])])),
    data("the diff", excerpt(diff, DIFF_CHARACTERS)),
    diff.length > DIFF_CHARACTERS && "The diff was cut in the middle. Read the changed files that it leaves out.",
    work.red && data("test output before the implementation (RED)", testOutput(job, red_log)),
    work.green_run && data("test output after the implementation (GREEN)", testOutput(job, green_log)),
    "The server ran these tests itself, and the checkout holds the finished work. Give your verdict.",
  );
}

async function briefing({ run, task, work }: Job): Promise<string> {
  const { state, chunks, root } = run.project;
  const files = [...task.test_files, ...task.shared_files, ...work.source_paths];
  const covered = chunks.filter(({ id }) => task.covers.includes(id));
  return paragraphs(
    data("brief", state.brief),
    data("the spec", specChunks(covered.length > 0 ? covered : chunks)),
    data("tasks already done", bullets(tasksWith(state, "DONE").map(({ id, title }) => `${id}: ${title}`))),
    data("the task", JSON.stringify(task, null, 1)),
    data("the user's guidance on this task", bullets(progressOf(state, task.id).guidance)),
    repositoryNotes(root),
    await recall(run, run.project, `${task.title}. ${task.body}`, [...files, ...namedFiles(task.body)]),
  );
}

/** Before the work, the task's text is all that tells which sources it will touch. */
function namedFiles(text: string): string[] {
  return text.match(/(?<![\w./-])\w[\w-]*(\/[\w.-]*\w)+/g) ?? [];
}

function lessons({ run, task }: Job, consequence: string): string {
  const attempts = progressOf(run.project.state, task.id).history.slice(-3);
  const text = attempts.map(({ number, findings }) => `Attempt ${number}:\n${bullets(findings)}`).join("\n\n");
  return text && `${data("why earlier attempts failed", text)}\n\nDeal with each of these findings. ${consequence}`;
}

function testOutput({ run }: Job, log: string | undefined): string {
  return excerpt(readLog(run.project, log) || "(no output)", OUTPUT_CHARACTERS);
}
