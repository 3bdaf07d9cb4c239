import { join } from "node:path";
import { codexCli } from "../../support/outside_tools.ts";
import { assert } from "../../support/assert.ts";
import { STATE, stateAt } from "../../support/gdd_state.ts";
import { installAt, pathWith, snapshot, systemPrograms } from "../../support/installation.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { codexEnvironment, relyOnServer, startResponsesApi } from "../../support/responses_api.ts";
import { inOrder } from "../../support/scripted_api.ts";

const codex = await outsideTool("Codex", codexCli);

projectTest("setup gives Codex the servers and the skill, once, and --remove restores its file", async (project) => {
  await project.git("init", "--quiet");
  project.write(STATE, stateAt("plan"));
  const api = startResponsesApi(inOrder({ namespace: "mcp__gdd_state", tool: "get", input: {} }));
  try {
    const env = { ...codexEnvironment(project, api), PATH: pathWith(project, { codex, ...systemPrograms("git") }) };
    const installed = installAt(project, "my tools/throughline");
    const run = async (...line) => {
      const ran = await project.exec(line, { env });
      assert.equal(ran.code, 0, ran.stdout + ran.stderr);
      return ran.stdout;
    };
    const configuration = join(project.home, ".codex", "config.toml");
    Deno.writeTextFileSync(configuration, '\n# Mine\n[mcp_servers.mine]\ncommand   = "x"\nenabled = false\n', {
      append: true,
    });
    const before = Deno.readTextFileSync(configuration);

    await run(...installed, "setup");
    const listed = await run(codex, "mcp", "list");
    for (const name of ["gdd_state", "decision-state", "manifestation"]) {
      assert.match(listed, new RegExp(`^${name} `, "m"));
    }
    assert.match(listed, /^gsd-workflow .* --trust strict/m);
    const afterFirst = snapshot(project.home);
    assert.match(await run(...installed, "setup"), /Nothing to change/);
    assert.deepEqual(snapshot(project.home), afterFirst);

    await run(codex, "exec", "--ephemeral", ...relyOnServer("gdd_state"), "Where were we?");
    assert.match(api.requests[0].raw, /- manifestation: /);
    assert.match(api.requests.at(-1).results[0].text, /"stage":"plan"/);

    await run(...installed, "setup", "--remove", "--only", "manifestation");
    assert.match(await run(...installed, "doctor"), /gdd_state \(Codex, user scope\) answers/);
    await run(...installed, "setup", "--remove");
    assert.equal(Deno.readTextFileSync(configuration), before);
    assert.ok(!project.exists("../home/.codex/skills/manifestation"));
  } finally {
    await api.close();
  }
}, { ignore: !codex });

projectTest("doctor asks the real Codex whether it is logged in", async (project) => {
  const { code, stdout } = await project.run("throughline", ["doctor"], {
    env: { PATH: pathWith(project, { codex }) },
  });
  assert.equal(code, 1);
  assert.match(stdout, /PROBLEM +agent +Codex is not logged in\.\n +Remedy: Run codex login/);
}, { ignore: !codex });
