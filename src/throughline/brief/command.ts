import { wholeNumberOption } from "../../shared/cli/option_values.ts";
import { print, printNotice } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { messageOf } from "../../shared/values.ts";
import { hookOutput, isCopilotHook } from "../clients/hook_output.ts";
import { readHookInput } from "../clients/hook_input.ts";
import { packageRoot } from "../project.ts";
import { readOverview } from "../overview/overview.ts";
import { Stores } from "../overview/stores.ts";
import { composeBrief } from "./brief.ts";

const DEFAULT_MAX_CHARS = 4000;
/** A longer brief lists more decisions, one for about this many characters. */
const CHARS_PER_DECISION = 400;

/** Always succeeds: it runs as a hook, where a failure would greet the user at the start of every session. */
export async function briefCommand(invocation: Invocation): Promise<number> {
  try {
    const maxChars = wholeNumberOption(invocation, "max-chars") ?? DEFAULT_MAX_CHARS;
    const event = invocation.has("hook") && isCopilotHook() ? await readHookInput().catch(() => undefined) : undefined;
    const stores = new Stores(packageRoot(invocation, event?.cwd), { watch: false });
    const overview = await readOverview(stores, Math.ceil(Math.max(maxChars, DEFAULT_MAX_CHARS) / CHARS_PER_DECISION));
    const text = composeBrief(overview, maxChars);
    if (invocation.has("json")) print(JSON.stringify({ text, ...overview }));
    else if (text) print(invocation.has("hook") ? hookOutput("SessionStart", text) : text);
  } catch (error) {
    printNotice(`error: ${messageOf(error)}`);
  }
  return 0;
}
