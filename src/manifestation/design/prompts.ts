// What the interviewer, the spec writer and the planner are asked.
import { Git } from "../../shared/process/git.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import { clip } from "../../shared/values.ts";
import { bullets, data, paragraphs, repositoryNotes, specChunks } from "../agents/quoting.ts";
import { isStatePath } from "../checkout/build_output.ts";
import type { Context } from "../context.ts";
import type { Project } from "../project/project.ts";
import type { Chunk } from "../model/spec.ts";
import { progressOf, tasksWith } from "../model/state.ts";
import { findingsOf } from "../project/views.ts";
import { recall } from "../trail.ts";

export const MAX_ROUNDS = 3;

const MOST_FILES = 200;

/** What every design role is given: the brief, the interview so far, and a first look at the repository. */
export async function background({ env }: Context, project: Project, { warn }: Call): Promise<string> {
  const { root, state } = project;
  const files = (await new Git(root, env).list(["ls-files", "-z"])).filter((path) => !isStatePath(path));
  const depth = (path: string): number => path.split("/").length;
  const shown = files.sort((left, right) => depth(left) - depth(right)).slice(0, MOST_FILES).sort();
  const more = files.length > shown.length ? `\n… and ${files.length - shown.length} more, deeper down` : "";
  const rounds = state.interview.map(({ questions, answers }, at) =>
    `Round ${at + 1}\n${bullets(questions)}\nThe user's answers:\n${answers}`
  );
  return paragraphs(
    data("brief", state.brief),
    data("interview", rounds.join("\n\n")),
    data("tracked files", shown.join("\n") + more),
    repositoryNotes(root),
    await recall({ env, warn }, project, state.brief),
  );
}

export function interviewPrompt({ state }: Project, known: string): string {
  return paragraphs(
    `# Interview, round ${state.interview.length + 1} of at most ${MAX_ROUNDS}`,
    known,
    "Look at the code that the brief touches. Then give the questions, at most five, whose answers would change what " +
      "gets built. Give none if the spec can be written now.",
  );
}

export function specPrompt(known: string): string {
  return paragraphs(
    "# Write the spec",
    known,
    "Read the code that this work touches, then write the whole spec as `sections`, each under 1,500 characters.",
  );
}

export function revisionPrompt(project: Project, chunk: Chunk, feedback: string, known: string): string {
  return paragraphs(
    "# Revise one chunk of the spec",
    known,
    data("the whole spec", specChunks(project.chunks)),
    data("the chunk to revise", specChunks([chunk])),
    data("the user's feedback", feedback),
    "Give only the `sections` that replace that one chunk: usually one, under the same title. Do what the feedback " +
      "asks and keep the rest of the chunk's wording. The other chunks stay as they are.",
  );
}

export function planPrompt(
  { state, chunks }: Project,
  known: string,
  { feedback, editedPage }: { feedback?: string; editedPage?: string },
): string {
  const done = tasksWith(state, "DONE").map(({ id }) => id);
  const failures = (state.plan?.tasks ?? []).filter(({ id }) => progressOf(state, id).status !== "DONE")
    .flatMap(({ id }) => findingsOf(state, id).slice(-5).map((finding) => `${id}: ${clip(finding, 600)}`));
  return paragraphs(
    state.plan ? "# Revise the plan" : "# Make the plan",
    known,
    data("the approved spec", specChunks(chunks)),
    data("the plan so far", state.plan && JSON.stringify(state.plan, null, 1)),
    data("why attempts failed", bullets(failures)),
    data("plan.md as the user edited it by hand: every difference from the plan so far is feedback", editedPage),
    data("the user's feedback", feedback),
    done.length > 0 &&
      `These tasks are DONE and stay as they are: ${done.join(", ")}. To change what one built, add a task with a ` +
        "new id that `supersedes` it.",
    "Read how this repository is laid out and how its tests are run, then give the whole plan.",
  );
}
