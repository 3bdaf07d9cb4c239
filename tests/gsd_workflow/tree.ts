import { dirname, join } from "node:path";
import { withScratch } from "../support/scratch.ts";

/** Paths under a scratch folder: `x/` is a folder, `{ link }` a symbolic link, and text an executable file. */
export type Layout = Record<string, string | { link: string } | { mode: number }>;

export const SERVER = "packages/mcp-server/dist/cli.js";
export const EXECUTORS = "extensions/gsd/tools/workflow-tool-executors.js";
export const WRITE_GATE = "extensions/gsd/bootstrap/write-gate.js";

export const PROJECT: Layout = { "project/.git/": "", "project/.gsd/": "" };

export const INSTALL: Layout = {
  [`gsd-pi/${SERVER}`]: "",
  "gsd-pi/dist/loader.js": "",
  "bin/gsd": { link: "@/gsd-pi/dist/loader.js" },
  "bin/node": "",
  "bin/pinned": "",
};

export function pin(entry: unknown): string {
  return JSON.stringify({ mcpServers: { other: { command: "pinned" }, "gsd-workflow": entry } });
}

/** Builds the layout. `@` stands for the scratch folder, which is what `at` puts in its place in any JSON value. */
export function withTree(layout: Layout, body: (at: <T>(value: T) => T) => unknown) {
  return withScratch("binary", async ({ outer }) => {
    const at = <T>(value: T): T => JSON.parse(JSON.stringify(value).replaceAll("@/", `${outer}/`));
    for (const [name, content] of Object.entries(at(layout))) {
      const path = join(outer, name);
      Deno.mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
      if (typeof content === "string") !name.endsWith("/") && Deno.writeTextFileSync(path, content, { mode: 0o755 });
      else if ("link" in content) Deno.symlinkSync(content.link, path);
      else {
        if (!name.endsWith("/")) Deno.writeTextFileSync(path, "");
        Deno.chmodSync(path, content.mode);
      }
    }
    await body(at);
  });
}

export const ENV = { HOME: "@/home", PATH: "@/bin" };
