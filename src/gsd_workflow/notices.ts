import { asEscape, printable } from "../shared/cli/output.ts";
import { logLine, writeIfOpen } from "../shared/stdio.ts";

/** Text from a file name or a server, made safe to show as exactly one line. */
export function escapedLine(text: string): string {
  return printable(text).replace(/[\n\t\u2028\u2029]/g, asEscape);
}

export function notice(message: string): void {
  logLine(`gsd-workflow: ${escapedLine(message)}`);
}

export function warn(message: string): void {
  notice(`warning: ${message}`);
}

/** Passes on a child's stderr as it comes. */
export function passOnStderr(text: string): void {
  writeIfOpen(Deno.stderr, text);
}
