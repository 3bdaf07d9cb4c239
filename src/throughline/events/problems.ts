import { messageOf } from "../../shared/values.ts";
import type { Source } from "./event.ts";

/** A store, or one file of it, that cannot be read. */
export interface Problem {
  source: Source;
  message: string;
}

/** Reads from one store. A failure is added to `problems`, so that the other stores still show. */
export async function readOrReport<T>(
  source: Source,
  problems: Problem[],
  read: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    problems.push({ source, message: messageOf(error) });
    return undefined;
  }
}
