import { join } from "node:path";
import { isObject } from "../../../src/shared/values.ts";
import { assert } from "../../support/assert.ts";
import { EVENTS } from "../../support/gdd_state.ts";
import { outsideData, projectTest } from "../../support/project.ts";

/** Objects match as subsets, lists by length and position. */
function assertMatches(actual, expected, path) {
  if (expected === "<any>") return assert.notEqual(actual, undefined, `${path} is missing`);
  if (expected === "<iso>") return assert.match(actual, /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/, path);
  if (Array.isArray(expected)) assert.equal(actual?.length, expected.length, `length of ${path}`);
  else if (!isObject(expected)) return assert.equal(actual, expected, path);
  else assert.ok(isObject(actual), `${path} is no object`);
  for (const key of Object.keys(expected)) assertMatches(actual[key], expected[key], `${path}.${key}`);
}

const folder = outsideData("conformance/gdd-state");
const files = folder ? [...Deno.readDirSync(folder)].map(({ name }) => name).filter((n) => n.endsWith(".json")) : [];

if (!folder) Deno.test({ name: "recorded scenarios", ignore: true, fn() {} });

for (const file of files.sort()) {
  projectTest(`recorded scenario ${file}`, async (project) => {
    const scenario = JSON.parse(Deno.readTextFileSync(join(folder, file)));
    for (const [path, text] of Object.entries(scenario.files)) project.write(path, text);
    const server = await project.connect("gdd-state");
    for (const [at, { tool, args, expect }] of scenario.steps.entries()) {
      assertMatches(await server.call(tool, args), expect, `step ${at + 1}`);
    }
    for (const [path, { contains = [], lacks = [] }] of Object.entries(scenario.after ?? {})) {
      for (const text of contains) assert.ok(project.read(path).includes(text), `${path} should contain ${text}`);
      for (const text of lacks) assert.ok(!project.read(path).includes(text), `${path} should lack ${text}`);
    }
    if (scenario.events) assertMatches(project.readJsonLines(EVENTS), scenario.events, "events");
  });
}
