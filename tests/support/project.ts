import { join } from "node:path";
import { type Flavour, ROOT } from "./build.ts";
import { type Scratch, withScratch } from "./scratch.ts";
import { statIfPresent } from "../../src/shared/storage/files.ts";
import { sleep } from "../../src/shared/time.ts";
import { messageOf } from "../../src/shared/values.ts";

/** Which build the end-to-end tests drive. */
export const FLAVOUR = (Deno.env.get("THROUGHLINE_FLAVOUR") ?? "binary") as Flavour;

export const FIXTURES = join(ROOT, "tests", "fixtures");

/** A test that gets a scratch project of its own. */
export function projectTest(name: string, body: (project: Scratch) => unknown, { ignore = false } = {}) {
  Deno.test({ name, ignore, fn: async () => void await withScratch(FLAVOUR, body) });
}

/** A folder of data that is not part of this repository, or `undefined`, with a notice, where it is absent. */
export function outsideData(name: string): string | undefined {
  const folder = join(Deno.env.get("THROUGHLINE_TEST_DATA") ?? join(ROOT, "..", "shared"), name);
  if (statIfPresent(folder)) return folder;
  console.error(`Skipping the tests that need ${name}: set THROUGHLINE_TEST_DATA to the folder that holds it.`);
  return undefined;
}

/** An outside program, or `undefined`, with a notice, where it cannot be had. CI allows no such skip. */
export async function outsideTool<T>(label: string, find: () => T | undefined | Promise<T>): Promise<T | undefined> {
  try {
    const found = await find();
    if (found === undefined) throw new Error("it was not found");
    return found;
  } catch (error) {
    if (Deno.env.get("THROUGHLINE_REQUIRE_TOOLS")) throw new Error(`${label} is required: ${messageOf(error)}`);
    console.error(`Skipping the tests that need ${label}: ${messageOf(error)}`);
    return undefined;
  }
}

/** Polls until `probe` gives something truthy. The deadline only turns a hang into a failure. */
export async function eventually<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
