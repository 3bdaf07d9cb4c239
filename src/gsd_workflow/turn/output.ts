import { printable } from "../../shared/cli/output.ts";
import { writeIfOpen } from "../../shared/stdio.ts";
import { redact } from "../../shared/storage/redact.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { Completion, Verdict } from "../events/completions.ts";
import { notice } from "../notices.ts";
import type { ToolCall } from "./tool_calls.ts";

export type TurnVerdict = {
  /** Of the expected task, or else the worst one. `none` if no completion was attempted or expected. */
  verdict: Verdict | "none";
  task: string | null;
  exit: number;
  mounted: boolean;
  completions: Completion[];
  /** What went wrong with the turn itself. */
  error?: string;
};

/** Where a turn's progress and result are shown. */
export interface Output {
  text(text: string): void;
  thought(text: string): void;
  tool(call: ToolCall): void;
  usage(usage: JsonObject): void;
  verdict(verdict: TurnVerdict): void;
}

export function jsonLinesOutput(): Output {
  const emit = (type: string, fields: JsonObject): void =>
    writeIfOpen(Deno.stdout, `${printable(JSON.stringify({ type, ...fields }))}\n`);
  return {
    text: (text) => emit("text", { text }),
    thought: (text) => emit("thought", { text }),
    tool: (call) => emit("tool", call),
    usage: (usage) => emit("usage", usage),
    verdict(verdict: TurnVerdict): void {
      if (verdict.error) notice(verdict.error);
      emit("verdict", redact(verdict));
    },
  };
}

/** The answer on stdout, and all else on stderr. */
export function plainOutput(): Output {
  const isTerminal = Deno.stdout.isTerminal();
  const shown = new Map<string, string>();
  let isMidLine = false;
  const endLine = (): void => {
    if (isMidLine) writeIfOpen(Deno.stdout, "\n");
    isMidLine = false;
  };
  return {
    text(text: string): void {
      writeIfOpen(Deno.stdout, isTerminal ? printable(text.replaceAll("\r\n", "\n")) : text);
      isMidLine = !text.endsWith("\n");
    },
    thought: () => {},
    tool({ id, name, status }: ToolCall): void {
      if (shown.get(id) === status) return;
      if (!shown.has(id)) endLine();
      shown.set(id, status);
      notice(`tool ${name}: ${status}`);
    },
    usage(usage: JsonObject): void {
      endLine();
      notice(`usage: ${Object.entries(usage).map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(", ")}`);
    },
    verdict({ completions, error }: TurnVerdict): void {
      endLine();
      if (error) notice(error);
      for (const { task, verdict, detail } of completions) notice(`${verdict}: ${task ?? "(no task ids)"}. ${detail}`);
    },
  };
}
