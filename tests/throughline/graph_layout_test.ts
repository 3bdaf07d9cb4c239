import * as fc from "fast-check";
import { layOutGraph } from "../../src/throughline/dashboard/page/review/graph_layout.ts";
import { assert } from "../support/assert.ts";

Deno.test("followed upwards, each line of any task graph ends at the right dependency and crosses no task", async () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 4 }), { maxLength: 15 }).chain((picks) =>
    fc.shuffledSubarray(
      picks.map((own, at) => ({
        id: `t${at}`,
        depends_on: at ? [...new Set(own.map((pick) => `t${pick % at}`))] : [],
      })),
      { minLength: picks.length },
    )
  );
  const property = fc.property(graphs, (tasks) => {
    const rows = layOutGraph(tasks);
    assert.equal(rows.length, tasks.length);
    for (const [at, { task, lane, from, through }] of rows.entries()) {
      const ends = from.map((line) => {
        const end = rows.slice(0, at).findLast(({ through }) => !through.includes(line));
        return end.lane === line && end.continues && end.task.id;
      });
      assert.deepEqual(ends, task.depends_on);
      assert.ok(!through.includes(lane));
    }
  });
  await fc.assert(property, { seed: 1 });
});
