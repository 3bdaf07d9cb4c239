// The two forms of what `kiro-cli chat` prints.
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, clip, isObject, type JsonObject, quote, tryParseJson } from "../../shared/values.ts";
import type { PeerOptions } from "../peer.ts";
import type { Activity } from "./activity.ts";
import { checkStopReason, TurnError } from "./turn.ts";

const FIRST_WITH_JSON = [2, 21, 4];

// deno-lint-ignore no-control-regex
const [ANSI_SEQUENCE, UNFINISHED_SEQUENCE] = [/\x1b\[[0-?]*[ -/]*[@-~]/g, /\x1b(\[[0-?]{0,32})?$/];

/** @param versionText What `kiro-cli --version` printed. */
export function speaksStreamJson(versionText: string): boolean {
  const parts = versionText.match(/(\d+)\.(\d+)\.(\d+)/)?.slice(1).map(Number);
  const difference = parts?.map((part, at) => part - (FIRST_WITH_JSON[at] ?? 0)).find((step) => step !== 0);
  return parts !== undefined && (difference ?? 0) >= 0;
}

/** Passes console text on without its colours. It is never parsed: its form has changed between releases. */
export function asPlainText(activity: Activity): PeerOptions["readStdout"] {
  return async (stdout) => {
    let held = "";
    for await (const chunk of stdout.pipeThrough(new TextDecoderStream())) {
      const text = held + chunk;
      held = text.match(UNFINISHED_SEQUENCE)?.[0] ?? "";
      activity.say(text.slice(0, text.length - held.length).replace(ANSI_SEQUENCE, ""));
    }
  };
}

export class JsonStream {
  readonly #activity: Activity;
  #hasStarted = false;
  #ending: JsonObject | undefined;
  #problem: string | undefined;

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  /** The first thing that went wrong. The turn goes on regardless, since its work may still land. */
  get problem(): string | undefined {
    return this.#problem;
  }

  take(line: string): void {
    const event = tryParseJson(line);
    if (!isObject(event)) {
      this.#problem ??= `kiro printed a line that is not a JSON event: ${quote(redactText(line))}.`;
      return;
    }
    const data = asObject(event.data);
    if (event.type === "runStarted") this.#start(data);
    else if (event.type === "runError") {
      this.#problem = `kiro failed at the stage ${quote(data.stage)}: ${clip(redactText(String(data.message)), 1000)}`;
    } else if (event.type === "sessionUpdate") this.#activity.update(data.update);
    else if (event.type === "metadata") this.#activity.metadata(data);
    else if (event.type === "runFinished") {
      this.#ending = data;
      if (!this.#activity.hasSpoken && typeof data.finalText === "string") this.#activity.say(data.finalText);
    }
  }

  /** @throws {TurnError} unless the stream was whole and ended well. */
  check(): void {
    const fail = (message: string): TurnError => new TurnError("failure", message);
    if (this.#problem) throw fail(this.#problem);
    if (!this.#hasStarted) throw fail("kiro's output had no runStarted event.");
    if (!this.#ending) throw fail("kiro's output ended without a runFinished event.");
    checkStopReason(this.#ending.stopReason);
    const { status } = this.#ending;
    if (/error|fail|cancel|abort|interrupt/i.test(String(status))) throw fail(`kiro ended as ${quote(status)}.`);
  }

  #start({ payloadSchema, acpProtocolVersion }: JsonObject): void {
    this.#hasStarted = true;
    if (payloadSchema === "acp" && acpProtocolVersion === 1) return;
    this.#problem ??= `kiro's output has payloadSchema ${quote(payloadSchema)} and acpProtocolVersion ` +
      `${quote(acpProtocolVersion)}, where this release reads "acp" and 1. Use --transport acp.`;
  }
}
