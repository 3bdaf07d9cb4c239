// The user's answers: any shape becomes text, and none is lost to a model call that fails.
import { discard, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { ensureIgnoredFolder } from "../../shared/storage/folders.ts";
import { formatJson, readJsonFile } from "../../shared/storage/json_file.ts";
import { isObject, tryParseJson } from "../../shared/values.ts";
import { type Project, projectPath } from "../project/project.ts";

/** A list answers the questions in order. The command line sends a list or a map as JSON text. */
export function answersAsText(given: unknown, questions: readonly string[]): string {
  const parsed = typeof given === "string" ? tryParseJson(given) : undefined;
  const answers = Array.isArray(parsed) || isObject(parsed) ? parsed : given;
  const plain = (value: unknown): string => typeof value === "string" ? value.trim() : JSON.stringify(value ?? "");
  const pair = (question: string | undefined, answer: unknown): string => {
    if (answer === null || plain(answer) === "") return "";
    return question === undefined ? plain(answer) : `Q: ${question}\nA: ${plain(answer)}`;
  };
  const parts = Array.isArray(answers)
    ? answers.map((answer, at) => pair(answers.length === questions.length ? questions[at] : undefined, answer))
    : isObject(answers)
    ? Object.entries(answers).map(([question, answer]) => pair(question, answer))
    : [plain(answers)];
  return parts.filter(Boolean).join("\n");
}

/** Keeps this round's answers beside the state until a call succeeds. Gives them with those of failed calls. */
export function holdAnswers(project: Project, text: string): string {
  const path = heldPath(project);
  const round = project.state.interview.length;
  const held = readJsonFile(path, { newestFormat: 1 });
  const earlier = held?.round === round && Array.isArray(held.answers) ? held.answers.map(String) : [];
  const answers = [...earlier.filter((answer) => answer !== text), text];
  ensureIgnoredFolder(projectPath(project, ".local"));
  writeAtomically(path, formatJson({ format: 1, round, answers }), { temporary: `${path}.tmp` });
  return answers.join("\nThen the user added:\n");
}

export function releaseAnswers(project: Project): void {
  discard(heldPath(project));
}

function heldPath(project: Project): string {
  return projectPath(project, ".local", "answers.json");
}
