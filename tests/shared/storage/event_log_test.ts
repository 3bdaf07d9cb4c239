import { appendEvent } from "../../../src/shared/storage/event_log.ts";
import { redact, redactedJson, redactText } from "../../../src/shared/storage/redact.ts";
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

Deno.test("each kind of secret is redacted at its shortest length, and only at the start of a word", () => {
  const tail = (length) => "A".repeat(length);
  const secrets = [
    ["jwt", `eyJ${tail(10)}.${tail(10)}.${tail(10)}`],
    ["anthropic", `sk-ant-${tail(20)}`],
    ["stripe", `sk_live_${tail(20)}`],
    ["slack", `xoxp-${tail(10)}`],
    ["github_pat", `ghp_${tail(36)}`],
    ["gemini", `AIza${tail(35)}`],
    ["github_pat_fine_grained", `github_pat_${tail(22)}`],
    ["github_token", `gho_${tail(36)}`],
    ["aws", `AKIA${tail(16)}`],
    ["sk", `sk-${tail(20)}`],
  ];
  for (const [type, secret] of secrets) {
    assert.equal(redactText(`KEY=${secret};`), `KEY=[REDACTED:${type}];`);
    assert.equal(redactedJson([`\n${secret}`]), `["\\n[REDACTED:${type}]"]`);
    assert.equal(redactText(`x${secret}`), `x${secret}`);
    assert.ok(!redactText(secret.slice(0, -1)).includes(`:${type}]`));
  }
  assert.equal(redactText("a -----BEGIN RSA KEY-----\nxyz\n-----END RSA KEY----- b"), "a [REDACTED:pem] b");
  assert.equal(redactedJson("-----BEGIN KEY-----\nxyz\n-----END KEY-----"), '"[REDACTED:pem]"');
  assert.equal(redactedJson("db://me:secret@host"), '"db://me:[REDACTED:password]@host"');
});

Deno.test("a password in a URL is redacted, in keys too, and a port is not", () => {
  const found = new Set();
  const value = { "db://me:p@ss@db.invalid/x": ["http://web.invalid:8080/a@b"] };
  assert.deepEqual(redact(value, found), {
    "db://me:[REDACTED:password]@db.invalid/x": ["http://web.invalid:8080/a@b"],
  });
  assert.deepEqual([...found], ["password"]);
});
