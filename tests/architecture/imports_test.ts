import { assert } from "../support/assert.ts";
import { EXECUTABLES } from "../support/build.ts";
import { boundaryFaults, cyclesIn, layerFaults, readImports } from "./import_graph.ts";

const imports = await readImports();

Deno.test("no files or folders import each other in a cycle", () => {
  assert.deepEqual(cyclesIn(imports), []);
});

Deno.test("an executable imports only src/shared and other executables' entry points", () => {
  assert.deepEqual(boundaryFaults(imports), []);
});

for (const folder of EXECUTABLES.map(({ name }) => name.replaceAll("-", "_"))) {
  Deno.test(`imports in ${folder} follow tests/architecture/layers/${folder}.ts`, async () => {
    const { layers } = await import(`./layers/${folder}.ts`);
    assert.ok(imports.some(([from]) => from === `${folder}/main.ts`));
    assert.deepEqual(layerFaults(imports, folder, layers), []);
  });
}

Deno.test("the graph has dynamic and type-only imports, and each rule notices its fault", () => {
  const has = (...pair) => imports.some((found) => String(found) === String(pair));
  assert.ok(has("gdd_state/program.ts", "gdd_state/init.ts") && has("gdd_state/gates.ts", "gdd_state/state.ts"));
  assert.deepEqual(cyclesIn([["a/x.ts", "a/y.ts"], ["a/y.ts", "a/x.ts"]]), ["a/x.ts -> a/y.ts -> a/x.ts"]);
  assert.deepEqual(cyclesIn([["a/b/x.ts", "a/c/x.ts"], ["a/c/y.ts", "a/b/y.ts"]]), ["a/b/ -> a/c/ -> a/b/"]);
  const pairs = [["a/low/x.ts", "a/high.ts"], ["a/high.ts", "a/low/y.ts"], ["a/high.ts", "a/new.ts"]];
  assert.equal(layerFaults(pairs, "a", [["low"], ["high.ts"]]).length, 2);
  assert.equal(boundaryFaults([["a/x.ts", "b/x.ts"], ["a/x.ts", "b/mod.ts"], ["shared/x.ts", "b/mod.ts"]]).length, 2);
});
