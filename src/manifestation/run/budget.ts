// One run's caps on agent calls and cost, which hold over all its jobs together.
import { ToolError } from "../../shared/errors.ts";
import type { Agent, Usage } from "../agents/agent.ts";
import { addDollars, addSpending, NOTHING_SPENT, type Spending } from "../model/spending.ts";

export interface Caps {
  maxAgentCalls: number;
  maxBudgetUsd?: number;
}

export class LimitReached extends ToolError {
  readonly stopped: "max_agent_calls" | "max_budget_usd";

  constructor(stopped: LimitReached["stopped"], limit: string) {
    super("state_conflict", "LIMIT_REACHED", `The run reached ${stopped} (${limit}). Call run again to go on.`);
    this.stopped = stopped;
  }
}

/** What one question to an agent may spend. An unusable answer makes it two calls. */
export interface Allowance {
  /** Counts a call, and gives the dollars that it may cost. @throws {LimitReached} */
  admit(): number | undefined;
  account(usage: Usage): void;
}

export class Budget {
  calls = 0;
  readonly spent: Spending = { ...NOTHING_SPENT };
  readonly #caps: Caps;
  /** The dollars set aside for each question that is being answered. */
  readonly #reserved = new Map<Promise<unknown>, number>();
  /** What the next call is expected to cost. */
  #estimate: number | undefined;
  #jobs = 0;
  #refusal: unknown;

  /** @param usualCost What the project's calls have cost so far, on average. */
  constructor(caps: Caps, agent: Pick<Agent, "reportsCost">, usualCost: number | undefined) {
    this.#caps = caps;
    this.#estimate = usualCost;
    if (caps.maxBudgetUsd !== undefined && agent.reportsCost === false) this.#refusal = unenforceable();
  }

  /** Refuses every further call with `error`. Calls that have begun are paid for, so they go on. */
  close(error: unknown): void {
    this.#refusal ??= error;
  }

  /** Says how many jobs share what is left. */
  set jobs(count: number) {
    this.#jobs = count;
  }

  /** Waits until the budget can bear one more call beside those that are going on, then runs `ask`. */
  async spend<T>(ask: (allowance: Allowance) => Promise<T>): Promise<T> {
    while (!this.#hasRoom()) await Promise.race(this.#reserved.keys());
    this.#check();
    const ended = Promise.withResolvers<void>();
    let share = this.#share();
    this.#reserved.set(ended.promise, share ?? 0);
    try {
      return await ask({
        admit: () => {
          this.#check(share);
          this.calls++;
          return share;
        },
        account: (usage) => {
          addSpending(this.spent, usage);
          this.#estimate = Math.max(this.#estimate ?? 0, usage.costUsd ?? 0);
          if (share === undefined) return;
          share = addDollars(share, -(usage.costUsd ?? 0));
          this.#reserved.set(ended.promise, Math.max(share, 0));
        },
      });
    } finally {
      this.#reserved.delete(ended.promise);
      ended.resolve();
    }
  }

  /** The dollars that are neither spent nor set aside; `undefined` without a cap on cost. */
  #unreserved(): number | undefined {
    const { maxBudgetUsd } = this.#caps;
    const taken = [this.spent.cost_usd ?? 0, ...this.#reserved.values()];
    return maxBudgetUsd === undefined ? undefined : taken.reduce((left, each) => addDollars(left, -each), maxBudgetUsd);
  }

  #hasRoom(): boolean {
    const left = this.#unreserved();
    return left === undefined || this.#reserved.size === 0 || (left > 0 && left >= (this.#estimate ?? Infinity));
  }

  /** An even part of what is left, or more if a call is expected to need more. */
  #share(): number | undefined {
    const left = this.#unreserved();
    if (left === undefined || this.#estimate === undefined) return left;
    const evenPart = addDollars(left / Math.max(1, this.#jobs - this.#reserved.size), 0);
    return Math.min(left, Math.max(evenPart, this.#estimate));
  }

  #check(share: number | undefined = this.#unreserved()): void {
    const { maxAgentCalls, maxBudgetUsd } = this.#caps;
    if (this.#refusal) throw this.#refusal;
    if (this.calls >= maxAgentCalls) throw new LimitReached("max_agent_calls", String(maxAgentCalls));
    if (share === undefined || maxBudgetUsd === undefined) return;
    if (this.spent.cost_usd === null) throw unenforceable();
    // Another job may have overshot its own share since this one was set aside.
    if (share <= 0 || this.spent.cost_usd >= maxBudgetUsd) {
      throw new LimitReached("max_budget_usd", `$${this.spent.cost_usd} of $${maxBudgetUsd}`);
    }
  }
}

function unenforceable(): ToolError {
  const message = "The agent does not report what its calls cost, so max_budget_usd cannot be enforced. " +
    "Call run without it, and limit the run with max_agent_calls.";
  return new ToolError("operation_failed", "BUDGET_NOT_ENFORCEABLE", message);
}
