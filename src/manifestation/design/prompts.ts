// What the interviewer, the spec writer and the planner are asked.
import { Git } from "../../shared/process/git.ts";
import { clip } from "../../shared/values.ts";
import { bullets, data, paragraphs, repositoryNotes, specChunks } from "../agents/quoting.ts";
import type { Chunk } from "../model/spec.ts";
import { progressOf, tasksWith } from "../model/state.ts";
import { findingsOf } from "../project/views.ts";
import { listed } from "../text.ts";
import { recall } from "../trail.ts";
import { isStatePath, openRepository, uncommittedPaths } from "../workspace/mod.ts";
import type { DesignSession } from "./consult.ts";

export const MAX_ROUNDS = 3;

const MOST_FILES = 200;

/** What every design role is given: the brief, the interview so far, and a first look at the repository. */
async function background({ env, project, call: { warn } }: DesignSession): Promise<string> {
  const { root, state } = project;
  const { subfolder } = state;
  const files = (await new Git(root, env).list(["ls-files", "-z"])).filter((path) => !isStatePath(path));
  // The root's own files come first, then the subfolder's from the top down.
  const depth = (path: string): number =>
    subfolder && path.startsWith(`${subfolder}/`) ? 2 - 1 / path.split("/").length : path.split("/").length;
  const shown = files.sort((left, right) => depth(left) - depth(right)).slice(0, MOST_FILES).sort();
  const more = files.length > shown.length ? `\n… and ${files.length - shown.length} more` : "";
  const rounds = state.interview.map(({ questions, answers }, at) =>
    `Round ${at + 1}\n${bullets(questions)}\nThe user's answers:\n${answers}`
  );
  return paragraphs(
    data("brief", state.brief),
    subfolder && "The work is in one folder of a larger repository. Keep to it where you can. " +
        `Paths and commands still start from the repository's root.\n${data("the project's folder", subfolder)}`,
    data("interview", rounds.join("\n\n")),
    data("tracked files", shown.join("\n") + more),
    repositoryNotes(root, subfolder),
    await recall({ env, warn }, project, state.brief),
  );
}

export async function interviewPrompt(session: DesignSession): Promise<string> {
  return paragraphs(
    `# Interview, round ${session.project.state.interview.length + 1} of at most ${MAX_ROUNDS}`,
    await background(session),
    "Look at the code that the brief touches. Then give the questions, at most five, whose answers would change what " +
      "gets built. Give none if the spec can be written now.",
  );
}

export async function specPrompt(session: DesignSession): Promise<string> {
  return paragraphs(
    "# Write the spec",
    await background(session),
    "Read the code that this work touches, then write the whole spec as `sections`, each under 1,500 characters.",
  );
}

export async function revisionPrompt(session: DesignSession, chunk: Chunk, feedback: string): Promise<string> {
  return paragraphs(
    "# Revise one chunk of the spec",
    await background(session),
    data("the whole spec", specChunks(session.project.chunks)),
    data("the chunk to revise", specChunks([chunk])),
    data("the user's feedback", feedback),
    "Give only the `sections` that replace that one chunk: usually one, under the same title. Do what the feedback " +
      "asks and keep the rest of the chunk's wording. The other chunks stay as they are.",
  );
}

export async function planPrompt(
  session: DesignSession,
  { feedback, editedPage }: { feedback?: string; editedPage?: string },
): Promise<string> {
  const { root, state, chunks } = session.project;
  const repository = await openRepository(root, session.env);
  const [uncommitted, ignored] = await Promise.all([
    uncommittedPaths(repository),
    repository.git.list(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]),
  ]);
  const done = tasksWith(state, "DONE").map(({ id }) => id);
  const failures = (state.plan?.tasks ?? []).filter(({ id }) => progressOf(state, id).status !== "DONE")
    .flatMap(({ id }) => findingsOf(state, id).slice(-5).map((finding) => `${id}: ${clip(finding, 600)}`));
  return paragraphs(
    state.plan ? "# Revise the plan" : "# Make the plan",
    await background(session),
    data(
      "ignored paths, for copy_files",
      listed(ignored.filter((p) => !isStatePath(p) && !p.includes("__pycache__")), 40),
    ),
    data(
      "files with uncommitted changes, which the tasks will not have: work starts from HEAD",
      listed(uncommitted, 40),
    ),
    data("the approved spec", specChunks(chunks)),
    data("the plan so far", state.plan && JSON.stringify(state.plan, null, 1)),
    data("why attempts failed", bullets(failures)),
    data("plan.md as the user edited it by hand: every difference from the plan so far is feedback", editedPage),
    data("the user's feedback", feedback),
    done.length > 0 &&
      `These tasks are DONE and stay as they are: ${done.join(", ")}. To change what one built, add a task with a ` +
        "new id that `supersedes` it.",
    state.quick &&
      "This is a small change, and the user's brief is its whole spec. Make it one task unless it cannot be. " +
        "For a bug, the task's test reproduces it. State in the body whatever you had to assume.",
    "Read how this repository is laid out and how its tests are run, then give the whole plan.",
  );
}
