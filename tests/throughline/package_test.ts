import { join } from "node:path";
import { ROOT } from "../support/build.ts";
import { libraryAround } from "../../scripts/package/libraries.ts";
import { runCommand } from "../../src/shared/process/run_command.ts";
import { assert } from "../support/assert.ts";
import { projectTest } from "../support/project.ts";

projectTest(
  "a library is found above its subfolders' manifests, and one without a licence stops the release",
  (project) => {
    project.write("lib/package.json", '{ "name": "lib", "version": "1.2.3", "license": "ISC" }');
    project.write("lib/dist/package.json", '{ "type": "module" }');
    assert.throws(() => libraryAround(project.path("lib/dist")), /no package around it has a licence/);
    project.write("lib/LICENCE.md", "Permitted\r\n");
    project.write("lib/NOTICE", "Noted");
    const expected = { name: "lib", version: "1.2.3", license: "ISC", notices: "Permitted\n\nNoted" };
    assert.deepEqual(libraryAround(project.path("lib/dist")), expected);
  },
);

Deno.test("package refuses an unknown target, and a tag that is not the version", async () => {
  for (const [option, message] of [["--target=z80", /Choose from: x86_64/], ["--tag=v99.0.0", /version\.ts says/]]) {
    const script = join(ROOT, "scripts", "package.ts");
    const { code, stderr } = await runCommand(Deno.execPath(), ["run", "-A", script, option], { cwd: ROOT });
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
});
