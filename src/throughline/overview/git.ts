import { Git } from "../../shared/process/git.ts";
import { which } from "../../shared/process/which.ts";

/** What git prints, or `undefined` if it is missing or fails. A partial clone fetches nothing for it. */
export async function gitOutput(root: string, args: string[]): Promise<string | undefined> {
  if (!which("git")) return undefined;
  const { code, stdout } = await new Git(root).attempt(args, { env: { GIT_NO_LAZY_FETCH: "1" } });
  return code === 0 ? stdout : undefined;
}
