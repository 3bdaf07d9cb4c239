import { appendEvent } from "../../../src/shared/storage/jsonl.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";

const event = (payload) => ({ type: "t", timestamp: "now", sessionId: "s", payload });

projectTest("an event after a torn line starts a line of its own", (project) => {
  project.write("log", '{"torn');
  appendEvent(project.path("log"), event({}));
  assert.equal(project.read("log"), `{"torn\n${JSON.stringify(event({}))}\n`);
});

projectTest("a line that another process tears between two of ours swallows neither", (project) => {
  const line = `${JSON.stringify(event({}))}\n`;
  appendEvent(project.path("log"), event({}));
  project.write("log", `${line}{"torn`);
  appendEvent(project.path("log"), event({}));
  appendEvent(project.path("log"), event({}));
  assert.equal(project.read("log"), `${line}{"torn\n${line}${line}`);
});

projectTest("an event over 64 KiB keeps all but its payload", (project) => {
  appendEvent(project.path("log"), event({ text: "é".repeat(40_000) }));
  assert.deepEqual(project.readJsonLines("log"), [{ ...event({ _truncated_placeholder: true }), _truncated: true }]);
});
