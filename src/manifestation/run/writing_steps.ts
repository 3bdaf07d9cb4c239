// The tester's and the implementer's turns: the call, then the check and commit of what it left.
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { ask } from "../agents/ask.ts";
import type { RoleDefinition } from "../agents/role.ts";
import { implementer, tester, type WriterOutput } from "../agents/roles.ts";
import type { Sight } from "../checkout/checkout.ts";
import { markCallStart, MOST_HIDDEN_WRITES, privateRulesChanged, writtenSinceMark } from "../checkout/hidden_writes.ts";
import { addedLines, isAncestor, textAt } from "../checkout/history.ts";
import { keepCommits, straighten } from "../checkout/rewind.ts";
import type { Change } from "../checkout/status.ts";
import { commandsOf } from "../model/plan.ts";
import { implementerFindings, type Scope, testerFindings } from "../gate/change_rules.ts";
import { isDependencyManifest } from "../gate/paths.ts";
import { readSource } from "../gate/shell.ts";
import { tasksWith } from "../model/state.ts";
import { listed } from "../text.ts";
import { implementerPrompt, testerPrompt } from "./prompts.ts";
import { anchorOf, badImplementation, badTests, commitMessage, type Failure, type Job, type Outcome } from "./step.ts";

export async function writeTests(job: Job): Promise<Outcome> {
  return await callWriter(job, tester, await testerPrompt(job)) ?? "commit_tests";
}

export async function writeImplementation(job: Job): Promise<Outcome> {
  return await callWriter(job, implementer, await implementerPrompt(job)) ?? "commit_implementation";
}

export async function commitTests(job: Job): Promise<Outcome> {
  const { work, task } = job;
  const { sight, findings } = await collect(job, "tester");
  findings.push(...await testerFindings(sight.changes, scopeOf(job)));
  if (sight.changes.length === 0 && !work.tests_in_base) {
    findings.push(`The tester made no change: no test was written in ${listed(task.test_files)}, or git ignores it.`);
  }
  if (findings.length > 0) return badTests(...findings);
  work.test_paths = sight.changes.map(({ path }) => path);
  work.red = await commit(job, sight.changes, "tests");
  return "red";
}

export async function commitImplementation(job: Job): Promise<Outcome> {
  const { run, work } = job;
  const { sight, findings } = await collect(job, "implementer");
  const added = (path: string): Promise<string[]> => addedLines(run.checkout.git, work.base, anchorOf(work), path);
  findings.push(
    ...await implementerFindings(sight.changes, scopeOf(job), { paths: work.test_paths, addedLines: added }),
  );
  if (sight.changes.length === 0) {
    const hidden = work.hidden_writes.length > 0 ? ` It wrote only ignored files: ${listed(work.hidden_writes)}.` : "";
    findings.push(`The implementer reported success but made no change that can be committed.${hidden}`);
  }
  if (findings.length > 0) return badImplementation(...findings);
  work.source_paths = sight.changes.map(({ path }) => path);
  work.green = await commit(job, sight.changes, "implementation");
  return "green";
}

async function callWriter(job: Job, role: RoleDefinition<WriterOutput>, prompt: string): Promise<Failure | undefined> {
  const { run, task, work } = job;
  markCallStart(run.project.root);
  run.checkout.forgetSight();
  const { summary, blocked } = await ask(run.desk, role, { prompt, task }).catch(async (error) => {
    // The next call moves the mark. A cancelled run, though, must end at once.
    const wasCalled = run.agentCalls > run.callsBeforeStep;
    if (wasCalled && !run.control.signal.aborted && !isShuttingDown()) {
      await noteHiddenWrites(job, await run.checkout.look());
    }
    throw error;
  });
  run.log("agent.report", { role: role.name, summary, blocked });
  work.findings = run.stateWasEdited()
    ? [`The ${role.name} edited state.json, which cannot approve a plan or change a command. The edit was undone.`]
    : [];
  if (!blocked) return undefined;
  await noteHiddenWrites(job, await run.checkout.look());
  return { ...badTests(`The ${role.name} needs the user: ${blocked}`), needsUser: true };
}

/** Folds the writer's own commits back into plain changes, and notes what it did to git or out of git's sight. */
async function collect(job: Job, role: string): Promise<{ sight: Sight; findings: string[] }> {
  const { run: { checkout, project }, task, work } = job;
  const anchor = anchorOf(work);
  const findings = [...work.findings];
  let sight = await checkout.look();
  if (sight.newFlags.length > 0) {
    findings.push(
      `The ${role} hid ${listed(sight.newFlags)} behind an index flag (assume-unchanged or skip-worktree).`,
    );
  }
  if (sight.branch !== checkout.branch) findings.push(`The ${role} changed the branch to ${sight.branch}.`);
  else if (sight.head !== anchor && !await isAncestor(checkout.git, anchor, sight.head)) {
    findings.push(`The ${role} rewrote history: commit ${anchor.slice(0, 12)} is no longer on the branch.`);
  }
  if (!checkout.isAt(anchor, sight)) {
    if (findings.length > 0) await keepCommits(checkout, sight, anchor, `${task.id}-commits`);
    sight = await straighten(checkout, sight, anchor);
  }
  work.ignore_rules_changed ||= privateRulesChanged(project.root);
  await noteHiddenWrites(job, sight);
  return { sight, findings };
}

async function noteHiddenWrites({ run, work }: Job, sight: Sight): Promise<void> {
  if (sight.changes.some(({ path }) => isDependencyManifest(path))) return;
  const written = await writtenSinceMark(run.project.root, run.shell.bash, sight.unseen);
  work.hidden_writes = [...new Set([...work.hidden_writes, ...written])].slice(0, MOST_HIDDEN_WRITES);
}

function scopeOf({ run, task, work }: Job): Scope {
  return {
    task,
    done: tasksWith(run.project.state, "DONE"),
    commands: commandsOf(run.plan).join("\n"),
    before: (path) => textAt(run.checkout.git, anchorOf(work), path),
    after: (path) => readSource(run.project.root, path),
  };
}

async function commit(job: Job, changes: Change[], step: "tests" | "implementation"): Promise<string> {
  const { run } = job;
  const adopted = run.orphanCommit;
  run.orphanCommit = undefined;
  if (adopted) await straighten(run.checkout, await run.checkout.lastSight(), adopted);
  const made = adopted ?? await run.checkout.commit(changes, commitMessage(job, step));
  const paths = changes.slice(0, 100).map(({ path }) => path);
  run.log("commit.made", { step, commit: made, paths, adopted: adopted !== undefined });
  return made;
}
