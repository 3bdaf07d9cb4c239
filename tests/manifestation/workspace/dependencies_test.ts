import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import type { Workspace } from "../../../src/manifestation/workspace/mod.ts";
import { redactText } from "../../../src/shared/storage/redact.ts";
import { cargoProgram, condaProgram, node22, npmPackage } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import type { Scratch } from "../../support/scratch.ts";
import { contentOf, open, SAVE, sh } from "./support.ts";

const node = await outsideTool("Node 22", node22);
const pnpm = await outsideTool("pnpm", () => npmPackage("pnpm", "10.18.0"));
const yarn = await outsideTool("Yarn", () => npmPackage("@yarnpkg/cli-dist", "4.9.2"));
// Its folder also holds python and pip.
const pip = await outsideTool("setuptools", () => condaProgram("setuptools", "84.0.0"));
const cargo = await outsideTool("cargo", cargoProgram);

function useProgram(project: Scratch, program: string) {
  project.env.PATH = `${dirname(program)}:${project.env.PATH}`;
}

async function output(workspace: Workspace, command: string) {
  const { code, output } = await workspace.run(command);
  assert.equal(code, 0, output);
  return output.trim();
}

function writeMonorepo(p: Scratch, version: string) {
  p.write(".gitignore", "node_modules\n.yarn\n.pnp.*\n");
  p.write("package.json", JSON.stringify({ private: true, workspaces: ["packages/*"] }));
  p.write("pnpm-workspace.yaml", "packages: [packages/*]\n");
  p.write("packages/lib/package.json", JSON.stringify({ name: "lib", version: "1.0.0", bin: "cli.js" }));
  p.write("packages/lib/index.js", "module.exports = 'old';");
  p.write("packages/lib/cli.js", "#!/usr/bin/env node\nconsole.log(require('./index.js'));");
  p.write(
    "../outside/package/package.json",
    JSON.stringify({ name: "far", version: "1.0.0", peerDependencies: { lib: "*" } }),
  );
  p.write("../outside/package/index.js", "module.exports = 'far';");
  const dependencies = { lib: version, far: "file:../../far.tgz" };
  p.write("packages/app/package.json", JSON.stringify({ name: "app", dependencies }));
  p.write("packages/app/main.js", "console.log(require('lib'), require('far'));");
}

const MANAGERS = {
  npm: { version: "*", install: "npm install --offline", run: "node main.js; npx --offline lib", has: true },
  pnpm: {
    version: "workspace:*",
    install: `node ${pnpm}/bin/pnpm.cjs install --offline`,
    run: "node main.js; node_modules/.bin/lib",
    has: pnpm,
  },
  "Yarn Plug'n'Play": {
    version: "workspace:*",
    install: `touch yarn.lock; node ${yarn}/bin/yarn.js install`,
    run: `node ${yarn}/bin/yarn.js node main.js; node ${yarn}/bin/yarn.js lib`,
    has: yarn,
  },
};

for (const [name, { version, install, run, has }] of Object.entries(MANAGERS)) {
  projectTest(`a linked package of ${name} is the workspace's own`, async (p) => {
    useProgram(p, node!);
    writeMonorepo(p, version);
    await sh(
      p,
      `git init -q; chmod +x packages/lib/cli.js; tar czf far.tgz -C ../outside package; ${install}; ${SAVE}`,
    );
    const before = await contentOf(p);
    const { workspace, store, head } = await open(p);
    await workspace.checkout(
      await store.compose(head, { files: { "packages/lib/index.js": "module.exports = 'new';" } }),
    );
    assert.equal(await output(workspace, `cd packages/app; ${run}`), "new far\nnew");
    assert.deepEqual((await workspace.commit("Nothing")).changes, []);
    assert.equal(await contentOf(p), before);
  }, { ignore: !node || !has });
}

projectTest("nothing that one commit's run wrote is there for the next, and links lead where they did", async (p) => {
  await sh(
    p,
    `git init -q; printf 'node_modules\\ndist\\n' > .gitignore; mkdir src; echo old > src/a; ${SAVE}
     mkdir -p ../shared/.cache ../shared/dep dist; ln -s ../shared node_modules; echo far > ../far; touch dist/theirs
     cd ../shared; touch .cache/theirs; echo dep > dep/f; ln -s "$OLDPWD/src" absolute; ln -s ../far relative`,
  );
  const progress: string[] = [];
  const { workspace, store, head } = await open(p, { onProgress: (message) => progress.push(message) });
  await workspace.checkout(await store.compose(head, { files: { "src/a": "new\n" } }));
  const look = "cat node_modules/{absolute/a,relative,dep/f}; ls -A . node_modules | xargs";
  const clean = "far\ndep\n.: .git .gitignore node_modules src node_modules: absolute dep relative";
  assert.equal(await output(workspace, look), `new\n${clean}`);
  await output(workspace, "mkdir dist node_modules/.{vite,cache}; touch dist/x node_modules/.{vite,cache}/x");
  await workspace.checkout(head);
  assert.equal(await output(workspace, look), `old\n${clean}`);
  assert.equal(progress.length, 1);
  for (const change of ["echo built > node_modules/dep/f", "mkdir node_modules/.prisma", "rm node_modules/dep/f"]) {
    await output(workspace, change);
    await workspace.checkout(head);
    assert.equal(await output(workspace, look), `old\n${clean}`);
  }
  assert.equal(p.read("../shared/dep/f"), "dep\n");

  await sh(p, "echo newer > node_modules/dep/f");
  const later = await open(p);
  await later.workspace.checkout(head);
  assert.equal(await output(later.workspace, "cat node_modules/dep/f"), "newer");
});

projectTest("the set-up command runs again when a manifest changes, or if it builds the project", async (p) => {
  await sh(
    p,
    `git init -q; printf 'node_modules\\ndist\\n' > .gitignore; echo one > package.json; echo a > a; ${SAVE}`,
  );
  const log = join(p.outer, "log");
  const install = `echo >> ${log}; mkdir -p "node_modules/$(cat package.json)"; echo lock > package-lock.json`;
  const { workspace, store, head } = await open(p, { setupCommand: install });
  const [source, manifest] = await Promise.all(
    [{ a: "b" }, { "package.json": "two" }].map((files) => store.compose(head, { files })),
  );
  await workspace.checkout(head);
  assert.deepEqual((await workspace.commit("Nothing")).changes, []);
  await workspace.checkout(source);
  assert.equal(p.read("../log").length, 1);
  await workspace.checkout(manifest);
  assert.equal(await output(workspace, "ls node_modules"), "two");

  const building = (await open(p, { setupCommand: "mkdir dist; cp ? dist" })).workspace;
  await building.checkout(head);
  await building.checkout(source);
  assert.equal(await output(building, "cat dist/a"), "b");

  const script = await store.compose(head, { files: { "gen.sh": 'mkdir node_modules; cp "$PWD/a" node_modules' } });
  const generating = (await open(p, { setupCommand: "sh gen.sh" })).workspace;
  await generating.checkout(script);
  await generating.checkout(await store.compose(script, { files: { a: "c" } }));
  assert.equal(await output(generating, "cat node_modules/a"), "c");

  const failing = (await open(p, { setupCommand: "echo no such package; exit 3" })).workspace;
  for (const _ of [1, 2]) {
    await assert.rejects(failing.checkout(head), { code: "SETUP_FAILED", message: /code 3[^]*no such package/ });
  }
  assert.equal(failing.head, head);
});

projectTest("ignored files are copied on request, never committed, and deleted at the end", async (p) => {
  await sh(
    p,
    `git init -q; printf '.env*\\ndata\\n' > .gitignore; ${SAVE}; mkdir -p data/deep; touch .env data/deep/{a.db,b}`,
  );
  p.write(
    ".env.test",
    '\ufeffexport API_TOKEN="quiet-harbour-lantern" # ours\r\nDB_PASSWORD=tidal-basin-rope # too\r\n',
  );
  const { workspace, workspaces, head } = await open(p, { copyFiles: ["./.env.test", "data/**/*.db"] });
  await workspace.checkout(head);
  const files = "find . -name .git -prune -o -type f -print | sort | xargs";
  assert.equal(await output(workspace, files), "./.env.test ./.gitignore ./data/deep/a.db");
  assert.doesNotMatch(redactText("quiet-harbour-lantern tidal-basin-rope"), /harbour|basin/);
  await output(workspace, "echo > .gitignore");
  assert.deepEqual((await workspace.commit("Work")).changes, [{ path: ".gitignore", kind: "modified" }]);
  await workspaces.close();
  assert.equal(await sh(p, files, workspace.root), "./.gitignore");
  for (const path of ["../home/.gitconfig", "missing"]) {
    await assert.rejects((await open(p, { copyFiles: [path] })).workspace.checkout(head), { code: "COPY_FAILED" });
  }
});

const INSTALL = "pip install -q --no-index --no-build-isolation -e .";
const PYTHONS = [
  { layout: "src", venv: ".venv" },
  { layout: "src", venv: "../venv" },
  { layout: ".", venv: "../venv", setupCommand: INSTALL },
  { layout: ".", venv: "../venv" },
];

for (const { layout, venv, setupCommand } of PYTHONS) {
  const name = `an editable install of ${layout} in ${venv}${
    setupCommand ? ", made again by the set-up command," : ""
  }`;
  projectTest(`${name} imports the workspace's code and stays the user's`, async (p) => {
    p.write(".gitignore", ".venv\n*.egg-info\n__pycache__\n");
    p.write("pyproject.toml", '[project]\nname = "pier"\nversion = "1"\n[project.scripts]\npier = "pier:main"\n');
    p.write(`${layout}/pier/__init__.py`, "def main(): print('old')\n");
    await sh(p, `git init -q; ${SAVE}; ${dirname(pip!)}/python -m venv --without-pip --system-site-packages ${venv}`);
    useProgram(p, pip!);
    useProgram(p, p.path(venv, "bin/python"));
    await sh(p, `python -m ${INSTALL}`);
    const state = () => Promise.all([p.root, p.path(venv), dirname(pip!)].map((folder) => contentOf(p, folder)));
    const before = await state();
    const { workspace, store, head } = await open(p, { setupCommand });
    const files = { [join(layout, "pier/__init__.py")]: "def main(): print('new')\n" };
    // A Makefile or script may replace PYTHONPATH out of our sight.
    const run = "cd /; pier; PYTHONPATH=lib python -c 'import pier; pier.main()'; env -u PYTHONPATH pier";
    await workspace.checkout(await store.compose(head, { files }));
    assert.equal(await output(workspace, run), "new\nnew\nnew");
    await workspace.checkout(head);
    assert.equal(await output(workspace, run), "old\nold\nold");
    assert.deepEqual(await state(), before);
    for (const module of ["pier.uncommitted", "uncommitted"]) {
      p.write(`${layout}/${module.replace(".", "/")}.py`, "");
      assert.match((await workspace.run(`cd /; python -c 'import ${module}'`)).output, /ModuleNotFoundError/);
    }
  }, { ignore: !pip });
}

projectTest("an editable install that a command points at the workspace by its path is pointed back", async (p) => {
  await sh(
    p,
    `git init -q; mkdir src; touch src/pier.py; ${SAVE}; ${dirname(pip!)}/python -m venv --without-pip ../venv`,
  );
  useProgram(p, p.path("../venv/bin/python"));
  const pointer = `${await sh(p, `ls -d ${p.outer}/venv/lib/python3.??/site-packages`)}/pier.pth`;
  const setupCommand = `echo "$PWD/src" > ${pointer}`;
  const { workspace, head } = await open(p, { setupCommand });
  await workspace.checkout(head);
  assert.equal(Deno.readTextFileSync(pointer), `${p.root}/src\n`);
  assert.equal(
    await output(workspace, "python -c 'import pier; print(pier.__file__)'"),
    `${workspace.root}/src/pier.py`,
  );
}, { ignore: !pip });

projectTest("cargo keeps the dependencies that it built, and builds the project's own crates again", async (p) => {
  useProgram(p, cargo!);
  const manifest = (name: string) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
  p.write("../far/Cargo.toml", manifest("far"));
  p.write("../far/src/lib.rs", "");
  p.write("Cargo.toml", `${manifest("low-tide")}[dependencies]\nfar = { path = "${p.outer}/far" }\n`);
  p.write("src/main.rs", 'fn main() { println!("old") }');
  await sh(p, `git init -q; ${SAVE}`);
  const { workspace, store, head } = await open(p, {}, { env: { CARGO_TARGET_DIR: join(p.outer, "shared") } });
  await workspace.checkout(head);
  assert.match(await output(workspace, "cargo run --offline && touch target/left"), /Compiling far[^]*old$/);
  await workspace.checkout(await store.compose(head, { files: { "src/main.rs": 'fn main() { println!("new") }' } }));
  assert.equal(
    await output(workspace, "find target -name incremental -prune -o '(' -name 'low*' -o -name left ')' -print"),
    "",
  );
  // With an old time, cargo would take the file for the one that it has built.
  const second = await output(workspace, "touch -t 200101010000 src/main.rs; cargo run --offline");
  assert.match(second, /new$/);
  assert.doesNotMatch(second, /Compiling far/);
}, { ignore: !cargo });
