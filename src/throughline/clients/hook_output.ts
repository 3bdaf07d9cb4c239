/**
 * Whether Copilot CLI started this hook. It starts every hook at the top of the repository, and names that folder in
 * `CLAUDE_PROJECT_DIR` too, so only the event's `cwd` says where its servers run.
 */
export function isCopilotHook(): boolean {
  return Deno.env.has("COPILOT_PROJECT_DIR");
}

/** What a hook prints to add to the model's context. Copilot CLI has a form of its own, also for Claude Code's hooks. */
export function hookOutput(hookEventName: string, additionalContext: string): string {
  return JSON.stringify(
    isCopilotHook() ? { additionalContext } : { hookSpecificOutput: { hookEventName, additionalContext } },
  );
}
