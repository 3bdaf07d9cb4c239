import { throughShell } from "../../src/gsd_workflow/launches.ts";
import { startUpLimitMs, transport, trustMode, turnLimitMs } from "../../src/gsd_workflow/settings.ts";
import { speaksStreamJson } from "../../src/gsd_workflow/turn/chat_stream.ts";
import { isSystemFolder } from "../../src/shared/platform.ts";
import { assert } from "../support/assert.ts";

const silent = (message: string) => assert.fail(message);

Deno.test("a flag beats our variable, which beats its alias", () => {
  assert.equal(transport("acp", { GSDW_TRANSPORT: "chat" }, silent), "acp");
  assert.equal(transport(undefined, { GSDW_TRANSPORT: "acp", PI_KIRO_TRANSPORT: "chat" }, silent), "acp");
  assert.equal(transport(undefined, { GSDW_TRANSPORT: " ", PI_KIRO_TRANSPORT: " Chat" }, silent), "chat");
  assert.equal(trustMode(undefined, {}, silent), "strict");
  assert.equal(trustMode("audit", { GSDW_TRUST: "strict" }, silent), "audit");
  assert.equal(startUpLimitMs({ PI_KIRO_MCP_STARTUP_TIMEOUT_MS: "7" }, silent), 7);
  assert.equal(turnLimitMs({ GSDW_TURN_TIMEOUT_MS: "5", PI_KIRO_CHAT_TIMEOUT_MS: "7" }, "chat", silent), 5);
  assert.equal(turnLimitMs({ PI_KIRO_CHAT_TIMEOUT_MS: "7" }, "acp", silent), 7);
  assert.equal(turnLimitMs({}, "acp", silent), 45 * 60_000);
});

Deno.test("an unknown value gives the safe choice and a warning", () => {
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  assert.equal(trustMode(undefined, { GSDW_TRUST: "lax" }, warn), "strict");
  assert.equal(transport(undefined, { GSDW_TRANSPORT: "smoke" }, warn), "acp");
  assert.equal(startUpLimitMs({ GSDW_STARTUP_TIMEOUT_MS: "30s" }, warn), 30_000);
  assert.equal(warnings.length, 3);
});

Deno.test("a huge time limit does not overflow the timer", () => {
  assert.equal(turnLimitMs({ GSDW_TURN_TIMEOUT_MS: "99999999999" }, "acp", silent), 2 ** 31 - 1);
});

Deno.test("kiro's version is compared part by part, as numbers", () => {
  const versions = ["2.9.9", "2.21.3", "2.21.4", "2.21.10", "2.100.0", "3.0.0", "nightly"];
  assert.deepEqual(versions.map((v) => speaksStreamJson(`kiro-cli ${v}\n`)), [
    false,
    false,
    true,
    true,
    true,
    true,
    false,
  ]);
});

Deno.test("on Windows an entry cannot go through the shell", () => {
  assert.throws(
    () => throughShell({ command: "node", args: [], cwd: "C:\\a", env: {} }, "windows"),
    /Leave out --direct/,
  );
});

Deno.test("system folders are told from the places where projects live", () => {
  for (const path of ["/etc", "/usr/bin", "/usr/local/lib/x", "/tmp", "/private/tmp", "/var/log", "/home"]) {
    assert.ok(isSystemFolder(path, "linux"), path);
  }
  for (const path of ["/usr/src/app", "/tmp/x", "/var/www/site", "/home/a/b", "/library", "/dev/shm/x", "/devel"]) {
    assert.ok(!isSystemFolder(path, "linux"), path);
  }
  assert.ok(isSystemFolder("C:\\Program Files (x86)\\a", "windows") && !isSystemFolder("C:\\Users\\a\\b", "windows"));
});
