// A project in which every store has something to tell, made by the servers themselves.
import { join } from "node:path";
import { type Scratch, withScratch } from "./scratch.ts";
import { approveEverything, ScriptedAgent } from "./scripted_agent.ts";
import { ADD, ADD_TEST, commitFiles, MUL_TEST, plan, task } from "./manifestation.ts";
import { FLAVOUR } from "./project.ts";

/** Every store holds this somewhere. */
export const HOSTILE = `</script><script>globalThis.hacked=1</script><img src=x onerror="globalThis.hacked=1"> ` +
  "[link](javascript:alert(1)) \x1b[2J";

/** How it must appear. */
export const HOSTILE_SHOWN = HOSTILE.replace("\x1b", "\\u001b");

const GSD_LOG = ".local/state/gsd-workflow/events.jsonl";

/** Through `throughline NAME`, so that the tests need no other executable to be built. */
function connectTo(project: Scratch, name: string, env?: Record<string, string>) {
  return project.connect("throughline", { args: [name], env });
}

export async function recordDecision(project: Scratch, title: string) {
  const args = ["decision-state", "record-decision", "--title", title, "--decision", `${title}, from now on.`];
  await project.run("throughline", args);
}

export function appendGsdEvents(project: Scratch, events: object[]) {
  const path = join(project.home, GSD_LOG);
  Deno.mkdirSync(join(path, ".."), { recursive: true });
  const lines = events.map((event) => `${JSON.stringify({ ts: new Date(), pid: 1, root: project.root, ...event })}\n`);
  Deno.writeTextFileSync(path, lines.join(""), { append: true });
}

async function fillPipeline(project: Scratch) {
  await project.run("throughline", ["gdd-state", "init", "--cycle", "sums"]);
  const server = await connectTo(project, "gdd-state");
  await server.data("transition_stage", { to: "explore" });
  await server.data("add_must_have", { text: "Totals fit a phone" });
  await server.data("add_decision", { text: "Amounts are in cents", status: "locked" });
  await server.data("add_blocker", { text: "The tax table is missing" });
  await server.close();
  // The tool refuses control characters, but an editor does not.
  const state = project.read(".design/STATE.md");
  project.write(
    ".design/STATE.md",
    state.replace("</blockers>", () => `[explore] [2026-01-02]: ${HOSTILE}\n</blockers>`),
  );
}

async function fillDecisions(project: Scratch) {
  const server = await connectTo(project, "decision-state");
  const record = async (title: string, more: object = {}) =>
    (await server.data("record_decision", { title, decision: `${title}, everywhere.`, ...more })).id;
  await server.data("update_state", { append: { constraints: ["Works offline"], goals: ["Ship by spring"] } });
  const old = await record("Store totals in MySQL");
  await server.data("reflect_outcome", { decision_id: old, outcome: "failure", summary: "It needs a server" });
  const evidence_context = { summary: "One writer only", sources: ["notes.txt"], findings: ["No server is needed"] };
  await record("Store totals in SQLite", { supersedes: [old], rationale: "It is a single file.", evidence_context });
  const decision_id = await record("Round half up");
  await server.data("reflect_outcome", { decision_id, outcome: "failure", summary: "The auditors want half to even" });
  await record(HOSTILE, {
    rationale: HOSTILE,
    evidence_context: { summary: HOSTILE, sources: ["javascript:alert(1)"] },
  });
  await server.close();
}

async function fillProjects(project: Scratch) {
  const agent = new ScriptedAgent(project, {
    ...plan([task("add"), task("mul"), task("div", { body: HOSTILE })]),
    "tester:add": { write: { "tests/add_test.sh": `${ADD_TEST}echo '# </script><b>'\n` }, cost_usd: 0.25 },
    "implementer:add": { write: { "add.sh": ADD }, cost_usd: 0.5 },
    "tester:mul": { write: { "tests/mul_test.sh": MUL_TEST } },
    "implementer:mul": { output: { summary: "Stuck", blocked: "Overflow is not specified" } },
  });
  const server = await connectTo(project, "manifestation", { ...agent.env, MANIFESTATION_MEMORY: "off" });
  const project_id = await approveEverything(server, project.root, "Build sums");
  await server.data("run", { project_id });
  await server.close();
  return project_id;
}

/** Gives the id of its manifestation project, in which `add` is DONE, `mul` BLOCKED and `div` PENDING. */
export async function fillProject(project: Scratch) {
  await commitFiles(project, { "notes.txt": "One writer\n" });
  const [id] = await Promise.all([fillProjects(project), fillPipeline(project), fillDecisions(project)]);
  project.write("notes.txt", "Many writers\n");
  const call = { call: "c1", tool: "gsd_task_complete", task: "M001/S01/T02" };
  appendGsdEvents(project, [{ type: "call", ...call }, { type: "result", ...call, ok: false, error: HOSTILE }]);
  return id;
}

/** Filling a project takes seconds, so the steps of one test share it. */
export function fullProjectTest(name: string, body: (t: Deno.TestContext, project: Scratch, id: string) => unknown) {
  Deno.test(name, async (t) => {
    await withScratch(FLAVOUR, async (project) => await body(t, project, await fillProject(project)));
  });
}
