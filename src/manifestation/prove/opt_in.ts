// Whether this user lets the Stop hook run a repository's tests. The answer is kept outside the repository.
import { join } from "node:path";
import * as z from "zod";
import { brokenFile, ToolError } from "../../shared/errors.ts";
import { isSamePath } from "../../shared/platform.ts";
import { Git } from "../../shared/process/git.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { removeDurably } from "../../shared/storage/folders.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { formatJson, readJsonFile } from "../../shared/storage/json_file.ts";
import { leadsInside, realLocation } from "../../shared/storage/paths.ts";
import { mainCheckout } from "../../shared/storage/repository.ts";
import { homeFolder, type Variables } from "../settings.ts";

const FORMAT = 1;

const hookOptionsSchema = z.object({
  test: z.string().optional(),
  setup: z.string().optional(),
  copy: z.array(z.string()).optional(),
});

/** The options that the hook gives to `prove`. */
export type HookOptions = z.output<typeof hookOptionsSchema>;

/**
 * One user's choice for one repository, its linked worktrees included.
 *
 * @example
 * ```ts
 * (await OptIn.of("/srv/shop", Deno.env.toObject())).write({ test: "make test" });
 * ```
 */
export class OptIn {
  readonly file: string;
  readonly #root: string;
  readonly #env: Variables;

  private constructor(file: string, root: string, env: Variables) {
    this.file = file;
    this.#root = root;
    this.#env = env;
  }

  static async of(root: string, env: Variables): Promise<OptIn> {
    const name = (await sha256(realLocation(mainCheckout(root)))).slice(0, 24);
    return new OptIn(join(optInFolder(env), `${name}.json`), realLocation(root), env);
  }

  /** Undefined unless the user opted in. @throws {ToolError} if the file is broken or newer. */
  async read(): Promise<HookOptions | undefined> {
    // A repository's settings can point MANIFESTATION_HOME at its own files, and its `.git` at another repository.
    if (leadsInside(this.#root, this.file)) return undefined;
    const content = readJsonFile(this.file, { newestFormat: FORMAT });
    if (!content || !await this.#isRealCheckout()) return undefined;
    const options = hookOptionsSchema.safeParse(content);
    if (options.success) return options.data;
    throw brokenFile(this.file, "is not an opt-in", "Delete it, then run throughline setup --prove");
  }

  write(options: HookOptions): void {
    if (leadsInside(this.#root, this.file)) {
      const message = `${this.file} would be inside the repository. Set MANIFESTATION_HOME to a folder outside it.`;
      throw new ToolError("validation", "BAD_SETTING", message, { name: "MANIFESTATION_HOME" });
    }
    writeAtomically(this.file, formatJson({ format: FORMAT, repo_path: mainCheckout(this.#root), ...options }));
  }

  remove(): void {
    removeDurably(this.file);
  }

  exists(): boolean {
    return statIfPresent(this.file) !== undefined;
  }

  /** Whether the user opted in for any other repository. */
  othersExist(): boolean {
    const folder = optInFolder(this.#env);
    return listFolder(folder).some(({ name }) => name.endsWith(".json") && join(folder, name) !== this.file);
  }

  async #isRealCheckout(): Promise<boolean> {
    const main = mainCheckout(this.#root);
    if (main === this.#root) return true;
    const listing = await new Git(main, this.#env).run(["worktree", "list", "--porcelain"]);
    return [...listing.matchAll(/^worktree (.*)/gm)].some(([, path = ""]) =>
      isSamePath(realLocation(path), this.#root)
    );
  }
}

function optInFolder(env: Variables): string {
  return join(homeFolder(env), "stop-hook", "repositories");
}
