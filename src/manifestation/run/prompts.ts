// What the tester, the implementer and the reviewer are asked.
import { redactText } from "../../shared/storage/redact.ts";
import { bullets, data, paragraphs, repositoryNotes, specChunks } from "../agents/quoting.ts";
import { uncoveredChunks } from "../model/plan.ts";
import { headOf } from "../model/progress.ts";
import { type Project, readLog } from "../project/project.ts";
import { excerpt } from "../text.ts";
import { recall } from "../trail.ts";
import type { Services } from "./services.ts";
import type { StepInput } from "./steps/step.ts";

const OUTPUT_CHARACTERS = 8000;
const DIFF_CHARACTERS = 150_000;

const CONDITIONS = "The server runs every command with CI=1, in a clean copy of your committed work. Ignored files, " +
  "edits to installed packages, `.env` files and keys are not there. With CI=1 a runner writes no snapshot. A " +
  "snapshot is part of the tests, so the tester writes the expected text by hand, and one that is recorded from the " +
  "code proves nothing.";

/** @param root The workspace in which the agent works. */
export async function testerPrompt(input: StepInput, root: string): Promise<string> {
  const { task, work } = input;
  return paragraphs(
    `# Write the failing tests for task ${task.id}`,
    await briefing(input, root),
    writerRules(input),
    repairs(input, work.red ? "Your tests so far are in the tree: mend them, and do not start again." : ""),
    work.green && "An implementation exists. It is left out of this tree, and will be put back on top of your tests.",
    "Change only the task's `test_files` and `shared_files`, and keep every existing test that `removes_tests` does " +
      "not name. Then run `test_command`: it must fail because the behaviour is missing. The server will commit " +
      "your files and run it too.",
  );
}

export async function implementerPrompt(input: StepInput, root: string): Promise<string> {
  const { services, journal, task, work } = input;
  const tests = work.red ? await services.store.changes(work.base, work.red) : [];
  const goals = {
    tdd: "Make `test_command` pass without changing the tests.",
    refactor: "This is a refactor: it has no failing test, and must not change what the code does. You may update " +
      "the tests in `test_files`, but not what they expect, and they must keep their names.",
    docs: "This is a docs task: change only prose and comments.",
  };
  return paragraphs(
    `# Implement task ${task.id}`,
    await briefing(input, root),
    data("files that the tester wrote", bullets(tests.map(({ path }) => path))),
    work.red && data("the failing test output", testOutput(input, journal.progress(task.id).red_log)),
    writerRules(input),
    repairs(input, work.green ? "The implementation so far is in the tree: repair it, and do not start again." : ""),
    goals[task.kind],
  );
}

export async function reviewerPrompt(input: StepInput, root: string): Promise<string> {
  const { services, journal, task, work } = input;
  const { red_log, green_log, quality = [] } = journal.progress(task.id);
  return paragraphs(
    `# Review task ${task.id}`,
    await briefing(input, root),
    await changeBetween(services, work.base, headOf(work)),
    work.red && data("test output before the implementation (RED)", testOutput(input, red_log)),
    task.test_command && data("test output after the implementation (GREEN)", testOutput(input, green_log)),
    data("tests that went from failing to passing", bullets(work.proof?.fail_to_pass?.slice(0, 100) ?? [])),
    data("quality commands, which show no regression", bullets(quality.map(({ command }) => command))),
    data("what the server noticed", bullets([...work.proof?.warnings ?? [], ...work.notes])),
    earlierAttempts(input) && `${earlierAttempts(input)}\n\nCheck that each of these findings has been dealt with.`,
    "The server ran these commands itself, and this tree holds the finished work. Give your verdict.",
  );
}

export async function finalReviewPrompt(
  services: Services,
  journal: StepInput["journal"],
  { base, commit, root }: { base: string; commit: string; root: string },
): Promise<string> {
  const { project } = journal;
  const { state, chunks } = project;
  const tasks = state.plan?.tasks ?? [];
  return paragraphs(
    "# Review the whole change",
    data("brief", state.brief),
    data("the spec", specChunks(chunks)),
    data("the tasks, all DONE", bullets(tasks.map(({ id, title }) => `${id}: ${title}`))),
    data("spec chunks that no task covers", bullets(uncoveredChunks(tasks, chunks).map(({ id }) => id))),
    data(
      "what the server noticed",
      bullets(tasks.flatMap(({ id }) => journal.progress(id).proof?.warnings ?? []).slice(0, 50)),
    ),
    surroundings(project, root),
    await changeBetween(services, base, commit),
    "Each task has passed its own tests and review, and this tree holds them all. Look for what no single task " +
      "shows: a part of the spec that nothing builds, parts that do not fit together or are never called, and the " +
      "same thing built twice. Your findings go to the user. Give your verdict.",
  );
}

async function briefing({ services, journal, task, done }: StepInput, root: string): Promise<string> {
  const { project } = journal;
  const files = [...task.test_files, ...task.shared_files, ...namedFiles(task.body)];
  const covered = project.chunks.filter(({ id }) => task.covers.includes(id));
  return paragraphs(
    data("brief", project.state.brief),
    data("the spec", specChunks(covered.length > 0 ? covered : project.chunks)),
    data("tasks already done", bullets(done.map(({ id, title }) => `${id}: ${title}`))),
    data("the task", JSON.stringify(task, null, 1)),
    data("the user's guidance on this task", bullets(journal.progress(task.id).guidance)),
    surroundings(project, root),
    await recall({ env: services.env, warn: journal.warn }, project, `${task.title}. ${task.body}`, files),
  );
}

function surroundings({ state: { subfolder } }: Project, root: string): string {
  const folder = data("the folder that this project is about; paths and commands start from the root", subfolder);
  return paragraphs(folder, repositoryNotes(root, subfolder));
}

function writerRules({ plan, task, done }: StepInput): string {
  const others = plan.tasks.filter(({ id }) => id !== task.id && !done.some((other) => other.id === id));
  return paragraphs(
    data("quality commands, which your files must pass too", bullets(plan.quality_commands)),
    data("the setup command, which installs the dependencies", plan.setup_command),
    data("out of scope: other tasks build these", bullets(others.map(({ id, title }) => `${id}: ${title}`))),
    CONDITIONS,
  );
}

function repairs(input: StepInput, startingPoint: string): string {
  const { notes, conflicted } = input.work;
  const findings = paragraphs(earlierAttempts(input), data("what has happened since", bullets(notes)));
  return paragraphs(
    findings && `${findings}\n\nDeal with each finding about your own files. ${startingPoint}`,
    conflicted.length > 0 && `${data("files with conflicts", bullets(conflicted))}\n\n` +
        "Other work changed these too. Resolve git's conflict markers so that both sides keep their behaviour.",
  );
}

function earlierAttempts({ journal, task }: StepInput): string {
  const attempts = journal.progress(task.id).history.slice(-3);
  const text = attempts.map(({ number, findings }) => `Attempt ${number}:\n${bullets(findings)}`).join("\n\n");
  return data("why earlier attempts failed", text);
}

async function changeBetween({ store }: Services, from: string, to: string): Promise<string> {
  const [changes, diff] = await Promise.all([store.changes(from, to), store.diff(from, to)]);
  return paragraphs(
    data("changed files", bullets(changes.slice(0, 500).map(({ path }) => path))),
    data("the diff", excerpt(redactText(diff), DIFF_CHARACTERS)),
    diff.length > DIFF_CHARACTERS && "The diff was cut in the middle. Read the changed files that it leaves out.",
  );
}

/** Before the work, the task's text is all that tells which sources it will touch. */
function namedFiles(text: string): string[] {
  return text.match(/(?<![\w./-])\w[\w-]*(\/[\w.-]*\w)+/g) ?? [];
}

function testOutput({ journal }: StepInput, log: string | undefined): string {
  return excerpt(readLog(journal.project, log) || "(no output)", OUTPUT_CHARACTERS);
}
