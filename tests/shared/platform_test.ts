import * as platform from "../../src/shared/platform.ts";
import { findBash } from "../../src/shared/process/bash.ts";
import { retryWhileBusy } from "../../src/shared/storage/retry.ts";
import { assert } from "../support/assert.ts";

/** The answers on Linux, macOS and Windows. */
function onEach<T>(question: (system: platform.System) => T) {
  return (["linux", "darwin", "windows"] as const).map((system) => question(system));
}

function refusing(code: string, times: number) {
  return () => {
    if (times-- > 0) throw Object.assign(new Error(code), { code });
    return "done";
  };
}

Deno.test("a folder is neither synced nor locked on Windows", () => {
  assert.deepEqual(onEach(platform.canOpenFolders), [true, true, false]);
});

Deno.test("a file is not held open across its replacement on Windows", () => {
  assert.deepEqual(onEach(platform.canReplaceOpenFiles), [true, true, false]);
});

Deno.test("a rename that Windows refuses for a moment is tried again, but not for ever", () => {
  for (const code of ["EPERM", "EACCES", "EBUSY"]) assert.equal(retryWhileBusy(refusing(code, 2), "windows"), "done");
  assert.throws(() => retryWhileBusy(refusing("EBUSY", Infinity), "windows"), /EBUSY/);
});

Deno.test("a refusal is final on other systems, and so is any other error", () => {
  onEach((system) => assert.throws(() => retryWhileBusy(refusing("ENOSPC", 1), system), /ENOSPC/));
  assert.throws(() => retryWhileBusy(refusing("EPERM", 1), "darwin"), /EPERM/);
});

Deno.test("only signals that exist are listened for", () => {
  const posix = ["SIGINT", "SIGTERM", "SIGHUP"];
  assert.deepEqual(onEach(platform.stopSignals), [posix, posix, ["SIGINT", "SIGBREAK"]]);
});

Deno.test("Windows has no process groups, so its own taskkill ends a tree", () => {
  assert.deepEqual(onEach(platform.hasProcessGroups), [true, true, false]);
  assert.equal(platform.windowsProgram("taskkill", { SYSTEMROOT: "D:\\Win" }), "D:\\Win\\System32\\taskkill.exe");
  assert.match(platform.windowsProgram("powershell", {}), /^C:\\Windows\\System32\\.*\\powershell\.exe$/);
});

Deno.test("permission bits and /bin/sh are not relied on under Windows", () => {
  assert.deepEqual(onEach(platform.hasPermissionBits), [true, true, false]);
  assert.deepEqual(onEach(platform.hasPosixShell), [true, true, false]);
});

Deno.test("on Windows bash is the one beside git, never the one on PATH", () => {
  const bash = "C:\\Git\\bin\\bash.exe";
  for (const git of ["C:\\Git\\cmd\\git.exe", "C:\\Git\\mingw64\\bin\\git.exe"]) {
    assert.ok(platform.bashCandidates(git, "windows").includes(bash));
  }
  assert.deepEqual(onEach((system) => platform.bashCandidates(undefined, system)), [["bash"], ["bash"], []]);
  assert.throws(() => findBash({}, "windows"), /Install Git for Windows/);
});

Deno.test("on Windows a command is found as .exe or .cmd, and never as npm's shell script of the bare name", () => {
  assert.deepEqual(platform.commandFileNames("claude", ".EXE;.CMD;", "windows"), ["claude.exe", "claude.cmd"]);
  assert.ok(platform.commandFileNames("codex", undefined, "windows").includes("codex.cmd"));
  assert.deepEqual(platform.commandFileNames("GSD.Cmd", undefined, "windows"), ["GSD.Cmd"]);
  assert.deepEqual(platform.commandFileNames("claude", ".EXE", "darwin"), ["claude"]);
  assert.deepEqual(onEach((system) => platform.executableName("a", system)), ["a", "a", "a.exe"]);
});

Deno.test("a backslash separates folders only on Windows", () => {
  assert.deepEqual(onEach((system) => platform.withForwardSlashes("C:\\a", system)), ["C:\\a", "C:\\a", "C:/a"]);
  assert.ok(platform.isSamePath("C:\\Users\\a", "c:/users/A/", "windows"));
  assert.ok(!platform.isSamePath("/a/b", "/a\\b", "linux"));
});

Deno.test("macOS and Windows are blind to the case of names, and macOS to the form of accents", () => {
  assert.deepEqual(onEach((system) => platform.isSamePath("/Users/A", "/users/a", system)), [false, true, true]);
  const isOne = (system) => platform.comparableName("\u00e9", system) === platform.comparableName("e\u0301", system);
  assert.deepEqual(onEach(isOne), [false, true, false]);
  assert.deepEqual(onEach((system) => platform.isSamePath("/a", "/a/b", system)), [false, false, false]);
  assert.equal(platform.isSamePath("/a", undefined), false);
});

Deno.test("the names of Windows's devices are known, with any extension", () => {
  assert.ok(["con", "NUL.json", "Aux", "com1", "lpt9.a.b"].every(platform.isDeviceName));
  assert.ok(!["console", "aux-1", "com", "icon"].some(platform.isDeviceName));
});

Deno.test("Windows ignores the case of a variable's name, and the later spelling wins", () => {
  assert.deepEqual(onEach((system) => platform.variableIn({ Path: "a" }, "PATH", system)), [undefined, undefined, "a"]);
  assert.equal(platform.variableIn({ PATH: "inherited", Path: "given" }, "PATH", "windows"), "given");
});

Deno.test("the user's folders follow each system's variables, and ignore a relative one", () => {
  assert.deepEqual(onEach(platform.homeVariable), ["HOME", "HOME", "USERPROFILE"]);
  const env = { HOME: "/h", XDG_STATE_HOME: "relative", UserProfile: "C:\\u", LocalAppData: "C:\\l" };
  const folders = (kind) => onEach((system) => platform.userBaseFolder(kind, env, system));
  assert.deepEqual(folders("state"), ["/h/.local/state", "/h/.local/state", "C:\\l"]);
  assert.deepEqual(folders("config"), ["/h/.config", "/h/.config", "C:\\u\\.config"]);
  assert.equal(platform.userBaseFolder("state", { ...env, XDG_STATE_HOME: "/x" }, "darwin"), "/x");
  assert.equal(platform.userBaseFolder("state", {}, "linux"), undefined);
});

Deno.test("the folder for shared locks does not follow TMPDIR, which clients set differently", () => {
  const folders = onEach((system) => platform.sharedTemporaryFolder((name) => `from ${name}`, system));
  assert.deepEqual(folders, ["/tmp", "/tmp", "from TEMP"]);
});

Deno.test("a system's own folders are told from projects, behind macOS's /private too", () => {
  assert.ok(platform.isSystemFolder("/private/etc", "darwin") && platform.isSystemFolder("c:\\WINDOWS\\a", "windows"));
  assert.ok(!platform.isSystemFolder("/private/tmp/a", "darwin") && !platform.isSystemFolder("D:\\a", "windows"));
});
