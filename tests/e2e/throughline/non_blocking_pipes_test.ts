// A parent may hand over a pipe that it has made non-blocking.
import { commandLine } from "../../support/build.ts";
import type { Scratch } from "../../support/scratch.ts";
import { SERVERS } from "../../../src/throughline/servers.ts";
import { assert } from "../../support/assert.ts";
import { makeNonBlocking } from "../../support/non_blocking.ts";
import { projectTest } from "../../support/project.ts";

const request = (id: number, method: string) => JSON.stringify({ jsonrpc: "2.0", id, method });

function runScript(project: Scratch, name: string, script: string) {
  return project.exec(["sh", "-c", script, Deno.execPath(), ...commandLine(name, project.flavour)]);
}

for (const { name } of SERVERS) {
  projectTest(`${name} waits on a non-blocking input`, async (project) => {
    const client = `until [ -e set ]; do sleep 0.05; done; echo '${request(1, "ping")}'
      until [ -s answers ] || [ -e gone ]; do sleep 0.05; done; sleep 0.1; echo '${request(2, "ping")}'`;
    const server = `${makeNonBlocking(0)}; touch set; "$@" >answers; echo $? >gone`;
    await runScript(project, name, `(${client}) | (${server})`);
    const ids = project.read("answers").trim().split("\n").map((line) => JSON.parse(line).id);
    assert.deepEqual([project.read("gone"), ids], ["0\n", [1, 2]]);
  });
}

projectTest("a non-blocking output that fills is reported", async (project) => {
  project.write("calls", Array.from({ length: 100 }, (_, id) => `${request(id, "tools/list")}\n`).join(""));
  const server = `${makeNonBlocking(1)}; "$@" <calls; echo $? >gone`;
  const { stderr } = await runScript(project, "gdd-state", `(${server}) | until [ -e gone ]; do sleep 0.05; done`);
  assert.equal(project.read("gone"), "1\n");
  assert.match(stderr, /full and non-blocking/);
});
