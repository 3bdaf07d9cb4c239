import { messageOf } from "../../src/shared/values.ts";

/** Runs a script's body and exits, showing a failure as its message alone. The body may return false to fail. */
export async function runScript(body: () => Promise<boolean | void>): Promise<never> {
  try {
    Deno.exit(await body() === false ? 1 : 0);
  } catch (error) {
    console.error(Deno.env.has("THROUGHLINE_DEBUG") ? error : `error: ${messageOf(error)}`);
    Deno.exit(1);
  }
}
