// report.md: what needs the user's attention, then each spec chunk traced to its tasks, commits and proofs.
import { codeSpan } from "../../shared/markdown.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { oneLine } from "../../shared/values.ts";
import { type Task, uncoveredChunks } from "../model/plan.ts";
import type { Progress } from "../model/progress.ts";
import { describeCounts, type Proof } from "../model/proof.ts";
import { describeSpending } from "../model/spending.ts";
import { progressOf, type State } from "../model/state.ts";
import { branchOf } from "./next.ts";
import { codeSpans, type Fact, facts, page } from "./pages.ts";
import type { Project } from "./project.ts";

const MOST_TEST_NAMES = 30;

export function renderReport(project: Project): string {
  const { id, state, chunks } = project;
  const tasks = state.plan?.tasks ?? [];
  const commits = (task: Task): string => {
    const { red, green } = progressOf(state, task.id).proof ?? {};
    return `${task.id} (${[red, green].flatMap((commit) => commit?.slice(0, 12) ?? []).map(codeSpan).join(" → ")})`;
  };
  const open = facts([
    ...(state.final_review?.findings ?? []).map((finding): Fact => ["Final review", plain(finding)]),
    ...uncoveredChunks(tasks, chunks).map((
      { id, title },
    ): Fact => ["Not built", `${plain(title)} (${codeSpan(id)}), which no task covers`]),
  ]);
  const failing = state.baseline?.runs.filter(({ exit_code }) => exit_code !== 0) ?? [];
  return redactText(page(
    `# Report on ${id}`,
    open && `## Needs your attention\n\n${open}\n\n## The change`,
    state.brief.trim().split(/\r\n?|\n/).map((line) => `> ${plain(line)}`).join("\n"),
    facts([
      ["Branch", `${codeSpan(branchOf(project))}, neither pushed nor merged`],
      ["Commit", state.tip && codeSpan(state.tip)],
      ["Written", state.last_run?.ended_at],
      ["Spent", describeSpending(state.agent_calls, state)],
      ["Final review", finalVerdict(state)],
      ["Quality commands", codeSpans(state.plan?.quality_commands) || "none"],
      ...failing.map(({ command, failed }): Fact => [
        "Already failing before the work began",
        codeSpan(command) + (failed.length > 0 ? ` (${testNames(failed)})` : ""),
      ]),
      ["Commit hooks that did not run on these commits", codeSpans(state.skipped_hooks)],
    ]),
    "## From spec to commits",
    facts(chunks.map((chunk) => [
      `${plain(chunk.title)} (${codeSpan(chunk.id)})`,
      tasks.filter(({ covers }) => covers.includes(chunk.id)).map(commits).join(", ") || "no task covers it",
    ])),
    ...tasks.flatMap((
      task,
    ) => [`## ${task.id}: ${plain(task.title)}`, facts(taskFacts(task, progressOf(state, task.id)))]),
  ));
}

/** A rebase after the last task changes the commit, and brings no new review. */
function finalVerdict({ final_review, tip }: State): string | undefined {
  if (!final_review || final_review.commit === tip) return final_review?.verdict;
  return `${final_review.verdict}, of the earlier commit ${codeSpan(final_review.commit)}`;
}

function taskFacts(task: Task, { proof, history, quality = [], review, allow_files }: Progress): Fact[] {
  return [
    ["Command", task.test_command ? codeSpan(task.test_command) : "none"],
    ...proof ? proofFacts(proof) : [],
    [
      "Quality commands",
      quality.map(({ command, exit_code }) => `${codeSpan(command)} (exit ${exit_code})`).join(", "),
    ],
    ["Review", review?.verdict],
    ["Files that you allowed", codeSpans(allow_files)],
    ["Attempts", String(history.length)],
    ...history.flatMap(({ number, findings }) =>
      findings.map((
        finding,
      ): Fact => [`Finding in attempt ${number}, since settled`, plain(finding.split("\nOutput:")[0] ?? "")])
    ),
  ];
}

function proofFacts(proof: Proof): Fact[] {
  const red = proof.red &&
    `${codeSpan(proof.red)}, exit ${proof.red_exit_code}, ${describeCounts(proof.red_counts)}, kind ${proof.red_kind}`;
  const green = proof.green_exit_code === null
    ? "no test command"
    : `exit ${proof.green_exit_code}, ${describeCounts(proof.green_counts)}`;
  return [
    ["Base", codeSpan(proof.base)],
    ["RED", red ?? "none, as approved"],
    ["GREEN", `${codeSpan(proof.green)}, ${green}`],
    ["Replay", proof.replay],
    ["Failed before, and pass now", testNames(proof.fail_to_pass ?? [])],
    ...(proof.warnings ?? []).map((warning): Fact => ["Warning", plain(warning)]),
  ];
}

function testNames(names: readonly string[]): string {
  const more = names.length - MOST_TEST_NAMES;
  return codeSpans(names.slice(0, MOST_TEST_NAMES)) + (more > 0 ? ` and ${more} more` : "");
}

/** A code span, which stays, or else a character that Markdown would not show. An underscore inside a word is shown. */
const MARKUP = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|[<[\\`*~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])/g;

/** A user's, an agent's or a runner's text on one line, unable to become HTML, a link, an image or emphasis. */
function plain(text: string): string {
  return oneLine(text).replace(MARKUP, (match, code) => code ? match : `\\${match}`);
}
