// One run: its limits and spending, and the means by which its steps act and leave a trail.
import { dirname } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { ownIdentity } from "../../shared/process/process_identity.ts";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { ensureFolder, removeIfPresent } from "../../shared/storage/folders.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import { giveHeadStart } from "../../shared/time.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { Agent } from "../agents/agent.ts";
import type { AgentContext } from "../agents/ask.ts";
import { Checkout } from "../checkout/checkout.ts";
import { scratchPath } from "../checkout/local_files.ts";
import { Worktrees } from "../checkout/worktree.ts";
import { type Ran, Shell } from "../gate/shell.ts";
import { branchOf } from "../project/next.ts";
import { renderPlan } from "../project/pages.ts";
import { logEvent, type Page, type Project, projectPath, saveProject } from "../project/project.ts";
import type { Plan } from "../model/plan.ts";
import { addDollars, addSpending } from "../model/spending.ts";
import { progressOf, type State, type Stopped } from "../model/state.ts";
import type { Variables } from "../settings.ts";
import { type RunRecord, writeRunRecord } from "./run_record.ts";

export interface Limits {
  /** A task id, `next` or `done`. */
  until: string;
  maxAgentCalls: number;
  maxBudgetUsd?: number;
}

export interface Ending {
  stopped: Stopped;
  reason: string;
  /** With `error`, the code of what went wrong. */
  code?: string;
}

export class LimitReached extends ToolError {
  readonly stopped: Stopped;

  constructor(stopped: "max_agent_calls" | "max_budget_usd", limit: string) {
    super("state_conflict", "LIMIT_REACHED", `The run reached ${stopped} (${limit}). Call run again to go on.`);
    this.stopped = stopped;
  }
}

export class Run {
  readonly project: Project;
  readonly plan: Plan;
  readonly planHash: string;
  readonly env: Variables;
  readonly limits: Limits;
  readonly checkout: Checkout;
  readonly worktrees: Worktrees;
  readonly shell: Shell;
  readonly desk: AgentContext;
  readonly record: RunRecord;
  readonly control: AbortController = new AbortController();
  readonly listeners: Set<(message: string) => void> = new Set();
  readonly warnings: string[] = [];
  agentCalls = 0;
  costUsd = 0;
  /** What it is doing now. */
  activity = "Starting";
  /** A commit of ours that was made just before a crash, for its step to adopt. */
  orphanCommit?: string;
  /** Tells whether an agent has been at work in the step in hand. */
  callsBeforeStep = 0;
  #savedState?: string;
  /** The failure to write a log, for the next checkpoint to throw. */
  #unreported?: unknown;

  constructor(
    { project, plan, planHash }: { project: Project; plan: Plan; planHash: string },
    { env, agent }: { env: Variables; agent: Agent },
    limits: Limits,
  ) {
    this.project = project;
    this.plan = plan;
    this.planHash = planHash;
    this.env = env;
    this.limits = limits;
    this.record = { format: 1, project_id: project.id, server: ownIdentity(), scratch: scratchPath(env) };
    const { signal } = this.control;
    const onStart = (pid: number): void =>
      writeRunRecord(project.root, { ...this.record, child: { pid, started: Date.now() } });
    this.checkout = new Checkout(project.root, branchOf(project), env);
    this.worktrees = new Worktrees(this.checkout.git, this.record.scratch);
    this.shell = new Shell(env, { signal, onStart });
    this.desk = {
      agent,
      cwd: project.root,
      repository: project.root,
      scratch: this.record.scratch,
      signal,
      onStart,
      admit: () => this.#admit(),
      account: ({ costUsd }, facts) => this.#account(costUsd ?? 0, facts),
      watch: () => this.checkout.watch(),
    };
  }

  say(activity: string): void {
    this.activity = activity;
    for (const listener of this.listeners) listener(activity);
  }

  readonly warn = (message: string): void => {
    if (!this.warnings.includes(message)) this.warnings.push(message);
  };

  log(type: string, payload: JsonObject = {}): void {
    logEvent(this.project, type, { task_id: this.project.state.work?.task_id, ...payload });
  }

  /** The checkpoint. It also brings back pages that an agent's `git clean` took. */
  save(pages: Partial<Record<Page, string>> = {}, state: State = this.project.state): void {
    const { project, plan } = this;
    const isGone = (page: Page): boolean => !statIfPresent(projectPath(project, page));
    this.#savedState = saveProject({ ...project, state }, {
      ...isGone("spec.md") && { "spec.md": project.spec, "plan.md": renderPlan(project.id, plan) },
      ...pages,
    });
    const error = this.#unreported;
    this.#unreported = undefined;
    if (error) throw error;
  }

  /** Whether something other than this run has changed state.json. The next checkpoint overwrites that. */
  stateWasEdited(): boolean {
    const text = readTextFile(projectPath(this.project, "state.json"));
    return text !== undefined && text !== this.#savedState;
  }

  /** Runs a command, keeping its output under logs/. */
  async command(command: string, cwd: string, purpose: string): Promise<Ran & { log: string }> {
    const { state } = this.project;
    const taskId = state.work?.task_id ?? "plan";
    const log = `${taskId}.${progressOf(state, taskId).history.length + 1}.${purpose}.log`;
    const start = performance.now();
    this.checkout.forgetSight();
    const ran = await this.shell.run(command, cwd);
    giveHeadStart().then(() => this.#writeLog(log, ran.output)).catch((error) => this.#unreported = error);
    this.log("command.run", {
      purpose,
      command,
      exit_code: ran.code,
      timed_out: ran.timedOut,
      counts: ran.results?.counts ?? null,
      duration_ms: Math.round(performance.now() - start),
      log: `logs/${log}`,
    });
    return { ...ran, log };
  }

  #writeLog(name: string, output: string): void {
    const path = projectPath(this.project, "logs", name);
    try {
      ensureFolder(dirname(path));
      removeIfPresent(path);
      createFile(path, redactText(output), { sync: false });
    } catch (error) {
      throw explainWriteError(error, path);
    }
  }

  #admit(): number | undefined {
    const { maxAgentCalls, maxBudgetUsd } = this.limits;
    if (this.agentCalls >= maxAgentCalls) throw new LimitReached("max_agent_calls", String(maxAgentCalls));
    const left = maxBudgetUsd === undefined ? undefined : addDollars(maxBudgetUsd, -this.costUsd);
    if (left !== undefined && left <= 0) {
      throw new LimitReached("max_budget_usd", `$${this.costUsd} of $${maxBudgetUsd}`);
    }
    this.agentCalls++;
    this.project.state.agent_calls++;
    return left;
  }

  #account(costUsd: number, facts: JsonObject): void {
    const { state } = this.project;
    for (const payer of [state, ...state.work ? [progressOf(state, state.work.task_id)] : []]) {
      addSpending(payer, { costUsd, tokens: null });
    }
    this.costUsd = addDollars(this.costUsd, costUsd);
    this.log("agent.call", facts);
  }
}
