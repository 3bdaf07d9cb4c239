// deno-lint-ignore-file no-explicit-any
import { assert } from "../../support/assert.ts";
import { ADD, ADD_TEST, assertTidy, commitFiles, serve } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

projectTest("the listing is small, and the prompt and the seven skills are served", async (project) => {
  const client = await project.connect("manifestation");
  const result = async (method: string, params?: any): Promise<any> => (await client.request(method, params)).result;
  const listing = await result("tools/list");
  assert.equal(listing.tools.length, 12);
  assert.ok(new TextEncoder().encode(JSON.stringify(listing)).length < 6000);

  const prompt = async (brief: string) =>
    (await result("prompts/get", { name: "manifestation", arguments: { brief } })).messages[0].content.text;
  assert.match(await prompt("build a todo app"), /build a todo app[^]*Never approve/);
  assert.match(await prompt("build"), /only the first word.*ask them/);

  const [all, ...skills] = (await result("resources/list")).resources.map(({ uri }) => uri);
  const read = async (uri: string) => (await result("resources/read", { uri })).contents[0].text;
  assert.deepEqual([all, skills.length, skills[3]], ["skills://all", 7, "skill://tdd"]);
  for (const uri of skills) assert.ok((await read(all)).includes(await read(uri)), uri);
  assert.deepEqual((await client.data("list_projects")).projects, []);
  assert.deepEqual([...Deno.readDirSync(project.root)], []);
});

projectTest("skill prints or installs a SKILL.md that passes the whole brief on", async (project) => {
  const { stdout } = await project.run("manifestation", ["skill"]);
  assert.match(stdout, /^---\nname: manifestation\ndescription: .*build.*implement.*add a feature[^]*\$ARGUMENTS/);
  assert.equal((await project.run("manifestation", ["skill", "--install", ""])).code, 2);
  await project.run("manifestation", ["skill", "--install", ".claude/skills"]);
  assert.equal(project.read(".claude/skills/manifestation/SKILL.md"), stdout);
});

projectTest(
  "the whole flow works from the command line, where run shows progress and waits to the end",
  async (project) => {
    const { launch } = await serve(project);
    const cli = (...args: string[]) => project.run("manifestation", args, launch);
    const { data } = JSON.parse(
      (await cli("start-project", "--brief", "Build sums", "--repo-path", ".", "--json")).stdout,
    );
    const id = ["--project-id", data.project_id];
    await cli("submit-answers", ...id, "--answers", '["Add two numbers"]');
    await cli("review-spec-chunk", ...id, "--decision", "approve");
    assert.match(
      (await cli("make-plan", ...id)).stdout,
      /## add: Build add[^]*Test command: `bash tests\/add_test\.sh`/,
    );
    await cli("approve-plan", ...id);
    const { code, stdout, stderr } = await cli("run", ...id, "--wait-seconds", "0");
    assert.equal(code, 0);
    assert.match(stderr, /running the tests for RED[^]*add \(1\/1\): DONE/);
    assert.match(
      stdout,
      /Stopped: done[^]*add +DONE +Build add +RED assertion; GREEN 1 passed, 0 failed; replay confirmed/,
    );
    assert.match((await cli("status", ...id)).stdout, /1 of 1 tasks done/);
  },
);

projectTest("verify passes only for a true RED, then GREEN, with the tests unchanged", async (project) => {
  const { launch } = await serve(project);
  const verify = (...args: string[]) =>
    project.run("manifestation", ["verify", "--test", "bash tests/add_test.sh", ...args], launch);
  const refuses = async (reason: RegExp, ...args: string[]) => {
    const { code, stderr } = await verify(...args);
    assert.equal(code, 1);
    assert.match(stderr, reason);
  };
  const red = await commitFiles(project, { "tests/add_test.sh": ADD_TEST, "deps.txt": "a" });
  const green = await commitFiles(project, { "add.sh": ADD });
  project.write("add.sh", "uncommitted");
  assert.partialDeepStrictEqual(JSON.parse((await verify("--json")).stdout).data, {
    red,
    green,
    red_kind: "assertion",
  });
  assert.equal(project.read("add.sh"), "uncommitted");
  await refuses(/setup command/, "--setup", "false");
  await refuses(/not RED.*not found/, "--red", "HEAD~2");
  await refuses(/not RED.*already passes/, "--red", "HEAD");
  await refuses(/does not pass at the green commit/, "--red", red, "--green", red);
  await refuses(/no commit "nope"/, "--red", "nope");

  await commitFiles(project, { "add.sh": ADD, "deps.txt": "b" });
  await refuses(/changed between red and green: deps\.txt/, "--red", red);
  assert.equal((await verify("--red", red, "--shared", "*.txt")).code, 0);
  await commitFiles(project, { "tests/add_test.sh": "true\n" });
  await refuses(/tests\/add_test\.sh/, "--red", red, "--shared", "**");
  assert.equal((await project.run("manifestation", ["verify"])).code, 2);
  await assertTidy(project);
});
