import { sleep } from "../../../src/shared/time.ts";
import { assert } from "../../support/assert.ts";
import { commandLine } from "../../support/build.ts";
import { FLAVOUR, projectTest } from "../../support/project.ts";

for (const [name, ...words] of [["gdd-state"], ["decision-state"], ["manifestation"], ["gsd-workflow", "serve"]]) {
  projectTest(`SIGTERM ends ${name} while its client reads nothing`, async (project) => {
    const [program, ...args] = [...commandLine(name, FLAVOUR), ...words];
    const pipes = { stdin: "piped", stdout: "piped", stderr: "null" };
    const server = new Deno.Command(program, { args, cwd: project.root, env: project.env, clearEnv: true, ...pipes })
      .spawn();
    const [input, output] = [server.stdin.getWriter(), server.stdout.getReader()];
    // A reply repeats its id, so these short replies fill any pipe. Each call is sent alone, as a real client does.
    const call = (n) => ({ jsonrpc: "2.0", id: `${n}`.padEnd(3000), method: "tools/call", params: { name: "none" } });
    for (let n = 0; n < 80; n++) {
      await input.write(new TextEncoder().encode(`${JSON.stringify(call(n))}\n`));
      await (n === 0 ? output.read() : sleep(2));
    }
    server.kill("SIGTERM");
    assert.equal((await server.status).code, 0);
    await Promise.allSettled([input.close(), output.cancel()]);
  }, { ignore: Deno.build.os === "windows" });
}
