/** What a hook prints to add to the model's context. Copilot CLI has a form of its own, also for Claude Code's hooks. */
export function hookOutput(hookEventName: string, additionalContext: string): string {
  const isCopilot = Deno.env.has("COPILOT_PROJECT_DIR");
  return JSON.stringify(
    isCopilot ? { additionalContext } : { hookSpecificOutput: { hookEventName, additionalContext } },
  );
}
