// What the brief has to say, most urgent first. Every piece of stored text passes through `Quoter`.
import type { RecordSummary } from "../../decision_state/mod.ts";
import { counted } from "../../shared/amounts.ts";
import type { Pipeline } from "../overview/pipeline.ts";
import type { ProjectSummary } from "../overview/projects.ts";
import type { ProjectOverview } from "../overview/overview.ts";
import type { Quoter } from "./quoter.ts";

export interface Section {
  title: string;
  lines: string[];
  /** How many there are in all, where `lines` holds only some. */
  total?: number;
  /** What to call one that is left out, and the tool or command that gives the rest. */
  noun: string;
  rest: string;
  /** Gets more than a few lines only once every other section is whole. */
  isFiller?: boolean;
}

const PROBLEMS_PER_STORE = 3;

export function sectionsOf(overview: ProjectOverview, q: Quoter): Section[] {
  const { pipeline, decisions, projects, completions } = overview;
  const unfinished = projects.filter(({ next }) => next !== null)
    .sort((left, right) => Number(right.phase === "EXECUTE") - Number(left.phase === "EXECUTE"));
  const concerns = decisions?.concerns ?? { decisions: [], total: 0, rivals: [] };
  const recent = (decisions?.recent ?? [])
    .filter(({ id, status }) => status !== "superseded" && !concerns.decisions.some((other) => other.id === id));
  const [failed, stale] = [true, false].map((wanted) =>
    concerns.decisions.filter(({ outcome }) => (outcome === "failure") === wanted)
  );
  const section = (title: string, noun: string, rest: string, lines: string[] = []): Section => (
    { title, noun, rest, lines }
  );
  return [
    ...problemSections(overview, q),
    section(
      "Open blockers",
      "blocker",
      "gdd-state get",
      pipeline?.blockers.map(({ text, stage, date }) => `${q.text(text)}${q.aside(stage, date)}`),
    ),
    section("BLOCKED tasks", "blocked task", "manifestation status", projects.flatMap((one) => blockedTasks(one, q))),
    section("Design pipeline", "pipeline line", "gdd-state get", pipeline && pipelineLines(pipeline, q)),
    section(
      "Unfinished manifestation projects",
      "unfinished project",
      "list_projects",
      unfinished.map((project) => projectLine(project, q)),
    ),
    section("Constraints", "constraint", "get_state", decisions?.constraints.map(q.text)),
    section("Goals", "goal", "get_state", decisions?.goals.map(q.text)),
    section(
      "Locked design decisions",
      "locked decision",
      "gdd-state get",
      pipeline?.decisions.filter(({ status }) => status === "locked").reverse()
        .map(({ id, text }) => `${q.name(id)} ${q.text(text)}`),
    ),
    section(
      "Conflicting decisions",
      "conflict",
      "decision-state check",
      concerns.rivals.map(({ superseded, successors }) =>
        `${successors.map((one) => decisionName(one, q)).join(" and ")} each supersede ${decisionName(superseded, q)}.`
      ),
    ),
    {
      ...section("Decisions in doubt", "doubtful decision", "decision-state check"),
      lines: inTurns(failed ?? [], stale ?? []).map((decision) => decisionLine(decision, q)),
      total: concerns.total,
    },
    section(
      "Decision records that are not imported",
      "record",
      "decision-state check",
      decisions?.unimported.map(q.title),
    ),
    {
      ...section("Recent decisions", "decision", "search_state", recent.map((decision) => decisionLine(decision, q))),
      total: (decisions?.counts.decisions ?? 0) - concerns.total,
      isFiller: true,
    },
    section(
      "GSD completions that did not land",
      "GSD completion",
      "throughline events --source gsd-workflow",
      completions.map(({ task, verdict, detail }) => `${q.name(task ?? "unnamed")} ${verdict}: ${q.text(detail)}`),
    ),
    { ...section("", "finished project", "list_projects"), total: projects.length - unfinished.length },
  ];
}

function problemSections({ problems }: ProjectOverview, q: Quoter): Section[] {
  return [...new Set(problems.map(({ source }) => source))].map((source) => {
    const own = problems.filter((problem) => problem.source === source);
    return {
      title: `Broken store, ${source}`,
      lines: own.slice(0, PROBLEMS_PER_STORE).map(({ message }) => q.text(message)),
      total: own.length,
      noun: `${source} problem`,
      rest: "throughline doctor",
    };
  });
}

function blockedTasks({ id, tasks }: ProjectSummary, q: Quoter): string[] {
  return tasks.filter(({ status }) => status === "BLOCKED").map((task) => {
    const finding = task.lastFinding;
    return `${q.name(task.id)} ${q.title(task.title)} in ${q.name(id)}, after ${counted(task.attempts, "attempt")}.` +
      (finding ? ` Last finding: ${q.text(finding)}` : "");
  });
}

function pipelineLines(pipeline: Pipeline, q: Quoter): string[] {
  const { stage, stages, status, cycle, progress, wave, gate, mustHaves } = pipeline;
  const withStatus = (wanted: string): Pipeline["mustHaves"] => mustHaves.filter(({ status }) => status === wanted);
  const facts = [
    `Stage ${q.name(stage)}${stages.includes(stage) ? ` (${stages.indexOf(stage) + 1} of ${stages.length})` : ""}`,
    status && `status ${q.name(status)}`,
    progress && progress !== "0/0" && `tasks ${q.name(progress)}`,
    `wave ${wave}`,
    cycle && `cycle ${q.name(cycle)}`,
    mustHaves.length > 0 && `${withStatus("pass").length} of ${counted(mustHaves.length, "must-have")} passed`,
  ];
  return [
    `${facts.filter(Boolean).join(", ")}.${gate?.needs.length === 0 ? ` The gate to ${gate.to} is open.` : ""}`,
    ...gate?.needs.map((need) => `The gate to ${gate.to} is closed: ${q.text(need)}`) ?? [],
    ...withStatus("fail").map(({ id, text }) => `Must-have ${q.name(id)} FAILED: ${q.text(text)}`),
    ...withStatus("unclear").map(({ id, text }) => `Must-have ${q.name(id)} has an UNCLEAR status: ${q.text(text)}`),
  ];
}

function projectLine(project: ProjectSummary, q: Quoter): string {
  const { id, brief, phase, tasks, running, interrupted, last_run, next, questions } = project;
  const error = last_run?.stopped === "error" && !running && !interrupted && last_run.reason.split("\n")[0];
  const inHand = tasks.flatMap(({ id, step }) => step ? `${q.name(id)} (${step})` : []);
  const done = tasks.filter(({ status }) => status === "DONE").length;
  const facts = [
    phase,
    tasks.length > 0 && `${done} of ${counted(tasks.length, "task")} done`,
    running && "running now",
    interrupted && "its run was killed",
  ];
  const call = (tool: string, args: unknown): string => `${tool}(${JSON.stringify(args)})`;
  const then = next?.tool === "reset_task" ? `, then ${call("run", { project_id: id })}` : "";
  return `${q.name(id)} ${q.title(brief)}: ${facts.filter(Boolean).join(", ")}.` +
    (inHand.length > 0 ? ` In hand: ${inHand.join(", ")}.` : "") +
    (error ? ` The last run failed: ${q.text(error)}` : "") +
    (next ? ` Continue with ${call(next.tool, next.arguments)}${then}. ${next.sentence}` : "") +
    (questions.length > 0 ? ` The questions: ${q.text(questions.join(" "))}` : "");
}

function decisionName({ id, title }: RecordSummary, q: Quoter): string {
  return `${q.title(title)}${q.aside(id)}`;
}

const STALE_PHRASES = { missing: "is missing", changed: "has changed", moved: "has moved" };

function decisionLine(
  { id, title, status, outcome, stale = [], uncertain, source_path }: RecordSummary,
  q: Quoter,
): string {
  const [source, ...others] = stale;
  const flags = [
    uncertain && `UNCERTAIN: ${q.text(uncertain)}`,
    outcome === "failure" ? "FAILED outcome" : outcome === "partial" && "partial outcome",
    source &&
    `STALE ${source.path === source_path ? "import" : "evidence"}: ${q.title(source.path)} ${
        STALE_PHRASES[source.reason]
      }` +
      (others.length > 0 ? `, and ${others.length} more` : ""),
  ];
  const about = `${q.title(title)}${q.aside(id, status === "accepted" ? "" : status ?? "")}`;
  return [about, flags.filter(Boolean).join("; ")].join(" ").trimEnd();
}

/** Alternates two lists, so that a cut keeps some of each. */
function inTurns<T>(left: T[], right: T[]): T[] {
  const length = Math.max(left.length, right.length);
  return Array.from({ length }, (_, at) => [left[at], right[at]].filter((item) => item !== undefined)).flat();
}
