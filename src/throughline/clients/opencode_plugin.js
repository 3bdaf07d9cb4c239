// Written by throughline setup. It gives OpenCode's model the brief, and the decisions that bear on its work.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGS] = ["throughline"];
const FILE_TOOLS = ["read", "edit", "write", "apply_patch", "bash"];

export function Throughline({ directory }) {
  const briefs = new Map();

  /** A failure adds nothing, and never stops the session. */
  function context(args, event) {
    return new Promise((resolve) => {
      const options = { cwd: directory, timeout: 30_000 };
      const child = execFile(PROGRAM, [...ARGS, ...args, "--project", directory], options, (_, text) => resolve(text));
      child.stdin.on("error", () => {}).end(JSON.stringify({ ...event, cwd: directory }));
    }).then((text) => JSON.parse(text).hookSpecificOutput.additionalContext).catch(() => "");
  }

  function hook(event, session, fields) {
    return context(["hook"], { hook_event_name: event, session_id: session, ...fields });
  }

  return {
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!briefs.has(sessionID)) briefs.set(sessionID, context(["brief", "--hook"]));
      const brief = await briefs.get(sessionID);
      if (brief) system.push(brief);
    },
    async "chat.message"({ sessionID }, { parts }) {
      const prompt = parts.find(({ type, synthetic }) => type === "text" && !synthetic);
      const decisions = prompt && await hook("UserPromptSubmit", sessionID, { prompt: prompt.text });
      if (decisions) parts.push({ ...prompt, id: `${prompt.id}t`, text: decisions, synthetic: true });
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!FILE_TOOLS.includes(tool)) return;
      const tool_input = { file_path: args.filePath, command: args.command ?? args.patchText };
      const decisions = await hook("PostToolUse", sessionID, { tool_input });
      if (decisions) result.output += `\n\n${decisions}`;
    },
    async "experimental.session.compacting"({ sessionID }) {
      briefs.delete(sessionID);
      await hook("PreCompact", sessionID);
    },
  };
}
