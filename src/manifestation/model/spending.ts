// What agent calls have cost. Some agents report dollars, some tokens and some neither.
import * as z from "zod";
import { counted, dollars } from "../../shared/amounts.ts";

export const spendingSchema = z.object({
  /** Null once the cost of any call was unknown. */
  cost_usd: z.number().nullable(),
  /** The sum over the calls that reported tokens; null if none did. */
  tokens: z.number().nullable().default(null),
});

export type Spending = z.infer<typeof spendingSchema>;

export const NOTHING_SPENT: Readonly<Spending> = { cost_usd: 0, tokens: null };

/** Adds one call to `total`, in place. */
export function addSpending(total: Spending, call: { costUsd: number | null; tokens: number | null }): void {
  total.cost_usd = total.cost_usd === null || call.costUsd === null ? null : addDollars(total.cost_usd, call.costUsd);
  if (call.tokens !== null) total.tokens = (total.tokens ?? 0) + call.tokens;
}

/** Adds without the noise of binary fractions. */
export function addDollars(left: number, right: number): number {
  return Math.round((left + right) * 1e8) / 1e8;
}

/** Such as `4 agent calls, $0.31` or `4 agent calls, cost unknown, 52,000 tokens`. */
export function describeSpending(calls: number, { cost_usd, tokens }: Spending): string {
  const cost = cost_usd === null ? "cost unknown" : dollars(cost_usd);
  return [counted(calls, "agent call"), cost, ...tokens === null ? [] : [counted(tokens, "token")]].join(", ");
}
