// Every server's start pays for this file, so each command imports its code inside `run`.
import { proveCommand } from "../manifestation/program.ts";
import type { Command } from "../shared/cli/program.ts";
import { JSON_OPTION } from "../shared/cli/tool_command.ts";

export const commands: readonly Command[] = [
  proveCommand,
  {
    name: "setup",
    summary:
      "Register the servers with Claude Code, Codex, Gemini CLI, Copilot CLI, OpenCode, Cursor, VS Code and Kiro. " +
      "Where it can, it also allows their read-only tools, and installs the manifestation skill and " +
      "the hooks that bring each session the brief and its decisions. Your other settings are kept.",
    options: {
      client: {
        value: "NAME,…",
        description: "claude, codex, gemini, copilot, opencode, cursor, vscode or kiro (default: each one installed)",
        repeatable: true,
      },
      scope: {
        value: "local|project|user",
        description: "project is for committing (default: local for Claude Code, else user)",
      },
      only: { value: "NAME,…", description: "Only these servers", repeatable: true },
      prove: { description: "Also prove each change that an agent makes in this repository, before it finishes" },
      test: { value: "COMMAND", description: "With --prove: the test command (default: found by prove)" },
      setup: { value: "COMMAND", description: "With --prove: run this before the tests" },
      copy: { value: "PATH", description: "With --prove: an ignored file that the tests need", repeatable: true },
      "dry-run": { description: "Print the changes without making them" },
      remove: { description: "Undo what setup did. With --prove, undo only that" },
      json: JSON_OPTION,
    },
    run: async (invocation) => await (await import("./setup/command.ts")).setupCommand(invocation),
  },
  {
    name: "doctor",
    summary:
      "Check the servers, the agent and the project's state. It gives each problem its remedy, changes nothing, " +
      "and exits with 1 if there is a problem.",
    options: { json: JSON_OPTION },
    run: async (invocation) => await (await import("./doctor/command.ts")).doctorCommand(invocation),
  },
  {
    name: "brief",
    summary: "Say where the project stands, most urgent first",
    options: {
      "max-chars": { value: "N", description: "The most characters to print (default: 4000)" },
      hook: { description: "Print it as a hook's JSON, for a client that ignores plain text" },
      json: { description: "Print the text and the facts behind it as JSON" },
    },
    stopIsSuccess: true,
    run: async (invocation) => await (await import("./brief/command.ts")).briefCommand(invocation),
  },
  {
    name: "hook",
    summary: "Answer a client's hook event on standard input with the decisions that bear on it",
    stopIsSuccess: true,
    run: async (invocation) => await (await import("./hook/command.ts")).hookCommand(invocation),
  },
  {
    name: "prove-hook",
    summary: "Answer a SessionStart or Stop hook event on standard input, for setup --prove",
    stopIsSuccess: true,
    run: async () => await (await import("./prove_hook.ts")).proveHookCommand(),
  },
  {
    name: "events",
    summary: "List every server's events as one timeline",
    options: {
      follow: { description: "Go on printing events as they happen" },
      since: { value: "TIME", description: "From this time on: 30m, 2h, 7d, yesterday or 2027-01-05T14:00" },
      source: { value: "NAME", description: "Only this server's events", repeatable: true },
      type: { value: "PREFIX", description: "Only the types that start with this", repeatable: true },
      limit: { value: "N", description: "Only the newest N (default: 50, or all with --since)" },
      json: { description: "Print one JSON object a line" },
    },
    stopIsSuccess: true,
    run: async (invocation) => await (await import("./events/command.ts")).eventsCommand(invocation),
  },
  {
    name: "dashboard",
    summary: "Serve a live, read-only page on 127.0.0.1",
    options: {
      port: { value: "N", description: "The port (default: a free one)" },
      json: { description: "Print the address as JSON" },
    },
    stopIsSuccess: true,
    run: async (invocation) => await (await import("./dashboard/dashboard_command.ts")).dashboardCommand(invocation),
  },
  {
    name: "report",
    summary: "Write the dashboard as one self-contained file",
    operands: "FILE.html",
    options: {
      force: { description: "Replace the file even if it is not a report" },
      json: { description: "Print the file's path and any broken stores as JSON" },
    },
    run: async (invocation) => await (await import("./dashboard/report_command.ts")).reportCommand(invocation),
  },
];
