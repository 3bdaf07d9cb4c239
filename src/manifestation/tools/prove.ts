import { resolve } from "node:path";
import * as z from "zod";
import { defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { oneOrMany } from "../../shared/tools/fields.ts";
import type { Context } from "../context.ts";
import { HEARTBEAT_MS } from "../design/background_call.ts";
import { formatText } from "../prove/format.ts";
import { EXIT_CODES, outcomeSchema } from "../prove/outcome.ts";
import { prove } from "../prove/prove.ts";
import { openRepository } from "../workspace/mod.ts";

/** The most items of one list in a reply to a model. */
const MAX_ITEMS = 20;

const text = z.string().trim().min(1).optional();
const list = oneOrMany(z.string()).optional();

export const proveChange = defineTool({
  name: "prove_change",
  description: "Check that a test fails without a source change and passes with it, and that nothing broke. " +
    "Default: the working tree against the default branch. Needs no project.",
  annotations: { ...DESTRUCTIVE, openWorldHint: true },
  input: z.object({
    repo_path: text,
    base: text,
    head: text,
    test: text.describe("Test command"),
    setup: text,
    copy: list,
    tests: list,
    allow_removed: list,
    refactor: z.boolean().optional(),
    strict: z.boolean().optional(),
  }),
  output: outcomeSchema,
  waits: true,
  run: async ({ repo_path = ".", ...options }, { cwd, env }: Context, call) => {
    call.stepAside();
    const repository = await openRepository(resolve(cwd, repo_path), env);
    if (call.via === "cli") return await prove(repository, options, call);
    // Some clients give up on a call that reports nothing for a minute.
    const heartbeat = setInterval(() => call.progress("The tests are still running"), HEARTBEAT_MS);
    const outcome = await prove(repository, options, call).finally(() => clearInterval(heartbeat));
    const long = Object.entries(outcome).flatMap(([key, items]) =>
      Array.isArray(items) && items.length > MAX_ITEMS ? [{ key, items }] : []
    );
    for (const { key, items } of long) {
      call.warn(`${key} shows ${MAX_ITEMS} of ${items.length}. For all, run: manifestation prove --json`);
    }
    return { ...outcome, ...Object.fromEntries(long.map(({ key, items }) => [key, items.slice(0, MAX_ITEMS)])) };
  },
  render: formatText,
  exitCode: ({ verdict }) => EXIT_CODES[verdict],
});
