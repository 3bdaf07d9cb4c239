import assert from "node:assert/strict";
import { Budget } from "../../src/manifestation/run/budget.ts";

Deno.test("a job's share does not let a call begin once another job has spent the whole budget", async () => {
  const budget = new Budget({ maxAgentCalls: 10, maxBudgetUsd: 1 }, {}, 0.1);
  budget.jobs = 2;
  const overshot = Promise.withResolvers<void>();
  const slow = budget.spend(async ({ admit }) => {
    await overshot.promise;
    admit();
  });
  await budget.spend(({ admit, account }) => {
    assert.equal(admit(), 0.5);
    account({ costUsd: 1.2, tokens: null });
    return Promise.resolve();
  });
  overshot.resolve();
  await assert.rejects(slow, { stopped: "max_budget_usd" });
  assert.equal(budget.calls, 1);
});
