import { resolve } from "node:path";
import { print, printNotice } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { redact } from "../../shared/storage/redact.ts";
import { quote } from "../../shared/values.ts";
import { projectRoot } from "../project.ts";
import { Stores } from "../standing/stores.ts";
import { answererFor } from "./answerer.ts";
import type { Answerer, Snapshot, Standing } from "./answers.ts";
import { renderDocument } from "./document.ts";

const EVENTS_IN_REPORT = 2000;

export async function reportCommand(invocation: Invocation): Promise<number> {
  const [file, ...others] = invocation.operands;
  if (file === undefined || others.length > 0) throw new UsageError("Name one file, as in: report review.html");
  // A browser needs the ending, and a slip such as `report STATE.md` must not replace that file.
  if (!/\.html?$/i.test(file)) throw new UsageError(`The file's name must end in .html, and ${quote(file)} does not.`);

  const answerer = answererFor(new Stores(projectRoot(invocation), { watch: true }));
  const overview = await answerer.overview({});
  // A report is made to be passed on, and test output or a hand edit may hold a secret.
  const { html } = await renderDocument(redact({ overview, snapshot: await takeSnapshot(answerer, overview) }));
  const path = resolve(file);
  writeAtomically(path, html);
  const { problems } = overview;
  print(invocation.has("json") ? JSON.stringify({ path, problems }) : `Wrote ${path}`);
  for (const { source, message } of problems) printNotice(`warning: ${source}: ${message}`);
  return 0;
}

async function takeSnapshot(answerer: Answerer, overview: Standing): Promise<Snapshot> {
  async function each<T>(items: { id: string }[], ask: (question: { id: string }) => Promise<T | null>): Promise<T[]> {
    const answers: (T | null)[] = [];
    for (const { id } of items) answers.push(await ask({ id }));
    return answers.filter((answer) => answer !== null);
  }
  const listed = overview.decisions ? (await answerer.decisions({ limit: Infinity })).results : [];
  return {
    madeAt: new Date().toISOString(),
    pipeline: await answerer.pipeline({}),
    decisions: await each(listed, answerer.decision),
    projects: await each(overview.projects, answerer.project),
    timeline: await answerer.timeline({ limit: EVENTS_IN_REPORT }),
  };
}
