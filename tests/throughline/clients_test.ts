import { join } from "node:path";
import { configsOf } from "../../src/throughline/clients/client.ts";
import { CLIENTS } from "../../src/throughline/clients/mod.ts";
import { SERVER_VARIABLES } from "../../src/throughline/clients/server_variables.ts";
import { commands } from "../../src/throughline/commands.ts";
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/build.ts";

const manual = (page: string) => Deno.readTextFileSync(join(ROOT, "docs", page));

Deno.test("the manual's table of clients, and setup's help, follow the declarations", {
  ignore: Deno.build.os !== "linux",
}, () => {
  const cell = (path?: string) => path ? `\`${path.replace("/no-project/", "").replace("/no-home", "~")}\`` : "";
  const declared = CLIENTS.flatMap((client) => configsOf(client, "/no-project", { HOME: "/no-home" }))
    .map((
      { client, scope, servers, hooks, plugin, skills },
    ) => [cell(client.id), scope, cell(servers), cell(hooks ?? plugin), cell(skills)]);
  const rows = manual("setup.md").match(/^\| `\w+` +\| (local|project|user) .*/gm) ?? [];
  assert.deepEqual(rows.map((row) => row.split("|").slice(1, -1).map((text) => text.trim())), declared);

  const { summary, options } = commands.find(({ name }) => name === "setup");
  for (const { id, title } of CLIENTS) {
    assert.ok(summary.includes(title) && options.client.description.includes(id), id);
  }
});

Deno.test("Codex is told to pass on every variable that the manual gives manifestation", () => {
  const pages = [...Deno.readDirSync(join(ROOT, "docs"))].filter(({ name }) => name.endsWith(".md"));
  const documented = new Set(pages.flatMap(({ name }) => manual(name).match(/\bMANIFESTATION_[A-Z_]+/g) ?? []));
  // The server sets the first for an agent, and only the tests read the second.
  for (const name of ["MANIFESTATION_BUDGET_USD", "MANIFESTATION_LIVE"]) documented.delete(name);
  assert.deepEqual([...documented].filter((name) => !SERVER_VARIABLES.manifestation.includes(name)), []);
});
