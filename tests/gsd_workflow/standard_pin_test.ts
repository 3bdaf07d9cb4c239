import { checkMount } from "../../src/gsd_workflow/mod.ts";
import { assert } from "../support/assert.ts";
import { ENV, EXECUTORS, INSTALL, pin, PROJECT, SERVER, withTree, WRITE_GATE } from "./tree.ts";

const AGENT = "@/home/.gsd/agent";
const SOURCES = "@/gsd-pi/src/resources";
const HOOK = "extensions/gsd/tests/resolve-ts.mjs";
const typeScript = (file: string) => file.replace(/js$/, "ts");

const TREE = {
  ...PROJECT,
  ...INSTALL,
  ...Object.fromEntries([
    ...[EXECUTORS, WRITE_GATE].flatMap((file) => [`${AGENT}/${file}`, `${SOURCES}/${typeScript(file)}`]),
    `${SOURCES}/${HOOK}`,
    ...["node", "evil.js", `vendor/${SERVER}`, EXECUTORS].flatMap((file) => [`@/project/${file}`, `@/clone/${file}`]),
    "@/bin/gsd-mcp-server",
    "@/other/node",
  ].map((path) => [path.slice(2), ""])),
  "project/server.js": { link: `@/gsd-pi/${SERVER}` },
  "project/sub/": "",
};

const WRITTEN = {
  command: "@/bin/node",
  args: [`@/gsd-pi/${SERVER}`],
  cwd: "@/project",
  env: {
    GSD_CLI_PATH: "@/bin/gsd",
    GSD_BIN_PATH: "@/gsd-pi/dist/loader.js",
    GSD_WORKFLOW_EXECUTORS_MODULE: `${AGENT}/${EXECUTORS}`,
    GSD_WORKFLOW_WRITE_GATE_MODULE: `${AGENT}/${WRITE_GATE}`,
    GSD_PERSIST_WRITE_GATE_STATE: "1",
    GSD_WORKFLOW_PROJECT_ROOT: "@/project",
  },
};
const withEnv = (env: object) => ({ env: { ...WRITTEN.env, ...env } });

const STANDARD = [
  {},
  { command: "node", cwd: undefined, env: undefined },
  { command: "@/other/node" },
  { command: "@/bin/gsd-mcp-server", args: undefined, cwd: undefined },
  withEnv({
    GSD_WORKFLOW_EXECUTORS_MODULE: `${SOURCES}/${typeScript(EXECUTORS)}`,
    GSD_WORKFLOW_WRITE_GATE_MODULE: `${SOURCES}/${typeScript(WRITE_GATE)}`,
    NODE_OPTIONS: `--experimental-strip-types --import=file://${SOURCES}/${HOOK}`,
  }),
];

const OTHERS = [
  { command: "./node" },
  { command: "@/clone/node" },
  { command: "@/bin/pinned" },
  { args: [] },
  { args: ["--require", "./evil.js", ...WRITTEN.args] },
  { args: [...WRITTEN.args, "--flag"] },
  { args: [`vendor/${SERVER}`] },
  { args: [`@/clone/vendor/${SERVER}`] },
  { args: ["./server.js"] },
  { command: "@/bin/gsd-mcp-server" },
  { cwd: "sub" },
  withEnv({ NODE_OPTIONS: "--require ./evil.js" }),
  withEnv({ NODE_OPTIONS: "--experimental-strip-types --import=file://@/project/evil.js" }),
  withEnv({ GSD_WORKFLOW_EXECUTORS_MODULE: `@/project/${EXECUTORS}` }),
  withEnv({ GSD_WORKFLOW_WRITE_GATE_MODULE: `@/clone/${EXECUTORS}` }),
  withEnv({ GSD_CLI_PATH: "@/project/evil.js" }),
  withEnv({ GSD_BIN_PATH: "evil.js" }),
  withEnv({ GSD_WORKFLOW_PROJECT_ROOT: "@/clone" }),
  ...["PATH", "NODE_PATH", "LD_PRELOAD", "GSD_HOME", "HOME", "constructor"].map((name) =>
    withEnv({ [name]: "@/project" })
  ),
];

Deno.test("by default, only a pin as GSD writes it is mounted without approval", () =>
  withTree(TREE, async (at) => {
    const reasonFor = async (changes: object, env = {}) => {
      Deno.writeTextFileSync(at("@/project/.mcp.json"), pin(at({ ...WRITTEN, ...changes })));
      return (await checkMount(at("@/project"), at({ ...ENV, PATH: "@/bin:@/other", ...env }))).status.reason;
    };
    for (const changes of STANDARD) assert.equal(await reasonFor(changes), null, JSON.stringify(changes));
    for (const changes of OTHERS) {
      assert.equal(await reasonFor(changes), "untrusted", JSON.stringify(changes));
      assert.equal(await reasonFor(changes, { GSDW_TRUST: "audit" }), null);
    }
    assert.equal(await reasonFor({ command: "node" }, { PATH: "@/project:@/bin" }), "untrusted");
    assert.equal(await reasonFor({ command: "@/other/node" }, { PATH: "@/other" }), "untrusted");
  }));
