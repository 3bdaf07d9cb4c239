import { asEscape, printable } from "../shared/cli/output.ts";
import { logLine } from "../shared/stdio.ts";
import { redactText } from "../shared/storage/redact.ts";

/** Text from a file name or a server, made safe to show as exactly one line. */
export function escapedLine(text: string): string {
  return printable(text).replace(/[\n\t\u2028\u2029]/g, asEscape);
}

export function notice(message: string): void {
  logLine(`gsd-workflow: ${escapedLine(redactText(message))}`);
}

export function warn(message: string): void {
  notice(`warning: ${message}`);
}

let stderr: WritableStreamDefaultWriter<Uint8Array> | undefined;

/** Passes on a child's stderr. The write is asynchronous, so that a reader who stalls cannot delay a signal. */
export function passOnStderr(text: string): Promise<void> {
  stderr ??= Deno.stderr.writable.getWriter();
  return stderr.write(new TextEncoder().encode(redactText(text))).catch(() => {});
}
