// Input of a given size.
import type { JsonObject } from "../../../src/shared/values.ts";
import { Random } from "../random.ts";

export function text(length: number): string {
  return "x".repeat(length);
}

export function times<T>(amount: number, make: (number: number) => T): T[] {
  return Array.from({ length: amount }, (_, at) => make(at + 1));
}

/** As JSON text, which the servers decode, since `JSON.stringify` itself gives up on deep values. */
export function nested(depth: number): string {
  return `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
}

/** At least that many bytes, in strings that are each short enough. */
export function spread(bytes: number): JsonObject {
  return Object.fromEntries(times(Math.ceil(bytes / 4000), () => text(4000)).entries());
}

export function prose(number: number, words: number): string {
  const random = new Random("prose", number);
  return times(words, () => `w${random.below(1 + random.below(20_000)).toString(36)}`).join(" ");
}

export function eventLines(amount: number): string {
  return times(amount, (number) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1) + number * 1000).toISOString();
    return `${JSON.stringify({ type: `step.n${number}x`, timestamp, sessionId: "s", payload: {} })}\n`;
  }).join("");
}
