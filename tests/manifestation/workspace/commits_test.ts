import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { uncommittedPaths } from "../../../src/manifestation/workspace/mod.ts";
import { condaProgram } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { contentOf, open, SAVE, sh } from "./support.ts";

const START = `git init -q; printf 'out/\\n.env\\n' > .gitignore; mkdir src; echo a > src/a; echo b > b; ${SAVE}`;

projectTest(
  "an agent's work is committed whatever it did to git, and the user's repository is untouched",
  async (p) => {
    await sh(p, `${START}; git tag v1; git remote add origin ../none; echo mine > b; git stash -q; echo x > untracked`);
    await sh(p, "git config user.name 'Local \"A\" Name'; echo notes >> .git/info/exclude; touch .git/index.lock");
    const before = await contentOf(p);
    const { workspace, store, head } = await open(p);
    await workspace.checkout(head);
    assert.equal(
      await sh(p, "git status --short; git remote; git stash list; git describe --tags", workspace.root),
      "v1",
    );
    await sh(
      p,
      `git update-index --assume-unchanged b; echo new > b; git config core.fileMode false; echo c > c; chmod +x c
     git checkout -qb other; git add c; git commit -qm mine; rm -r src; echo file > src; echo d > 'd é'
     echo 'd*' >> .git/info/exclude; mkdir out build dist .manifestation __pycache__ node_modules; git init -q nested
     touch out/x build/x dist/listed .manifestation/x __pycache__/x.pyc node_modules/x notes .env .git/index.lock`,
      workspace.root,
    );
    const work = await workspace.commit("Work", { listed: (path) => path === "dist/listed" });
    assert.deepEqual(work.changes.map(({ kind, path }) => `${kind} ${path}`).sort(), [
      "added c",
      "added d é",
      "added dist/listed",
      "added src",
      "deleted src/a",
      "modified b",
    ]);
    assert.deepEqual(work.leftOut, ["nested/"]);
    assert.equal(await store.git.run(["log", "-1", "--format=%an %P", work.commit]), `Local "A" Name ${head}`);
    assert.match(await store.git.run(["ls-tree", work.commit, "c"]), /^100755/);
    assert.equal((await workspace.commit("Nothing")).commit, work.commit);

    await sh(p, "rm -rf .git; mkdir -p ro/x; touch ro/x/y; chmod -R a-w ro", workspace.root);
    await workspace.checkout(head);
    assert.equal(
      await sh(p, "git status --short --ignored; ls -A; cat b", workspace.root),
      ".git\n.gitignore\nb\nsrc\nb",
    );
    assert.equal(await contentOf(p), before);

    await store.deliver(work.commit, "refs/saved/one");
    assert.equal(await sh(p, "git fsck 2>&1 | grep -v dangling || true; git show refs/saved/one:b"), "new");
    assert.ok(!p.exists(".git/FETCH_HEAD"));
  },
);

projectTest("a snapshot holds the working tree, and writes nothing in the user's repository", async (p) => {
  await sh(p, `${START}; echo k > kept; echo g > gone; ${SAVE}; git update-index --split-index`);
  const { store, repository, head } = await open(p);
  assert.equal((await store.snapshot()).commit, head);
  await sh(
    p,
    `echo staged > b; git add b; echo later > b; rm gone; git rm -q --cached kept; git mv src/a src/moved
     mkdir -p new/deep .claude-state node_modules/x; echo n > 'new/deep/a b'; touch .env .claude-state/x node_modules/x/y
     touch .git/index.lock`,
  );
  const before = await contentOf(p);
  const { commit } = await store.snapshot();
  assert.deepEqual(await store.files(commit), [".gitignore", "b", "kept", "new/deep/a b", "src/moved"]);
  assert.equal(await store.read(commit, "b"), "later\n");
  assert.ok((await uncommittedPaths(repository)).includes("gone"));
  assert.equal(await contentOf(p), before);
});

projectTest("commits are composed and picked without a checkout", async (p) => {
  await sh(p, `${START}; seq 9 > lines; chmod +x b; ${SAVE}`);
  const { store, head } = await open(p);
  const edit = async (files: Record<string, string | null>) => await store.compose(head, { files, message: "Edit it" });
  const lines = await store.read(head, "lines") ?? "";
  const change = await edit({ b: "B\n", "src/a": null, "t/new": "n", lines: lines.replace("1", "one") });
  assert.match(await store.git.run(["ls-tree", change, "b"]), /^100755/);
  const part = await store.compose(head, { from: change, paths: ["src/a", "t/new"] });
  assert.deepEqual(await store.changes(head, part), [{ path: "src/a", kind: "deleted" }, {
    path: "t/new",
    kind: "added",
  }]);

  const tip = await edit({ lines: lines.replace("9", "nine") });
  const clean = await store.pick(change, tip);
  assert.deepEqual(clean.conflicts, []);
  assert.match(await store.read(clean.commit, "lines") ?? "", /^one\n[^]*nine\n$/);
  assert.equal(await store.git.run(["log", "-1", "--format=%s %P", clean.commit]), `Edit it ${tip}`);

  const clash = await store.pick(change, await edit({ lines: lines.replace("1", "uno"), "src/a": "edited" }));
  assert.deepEqual(clash.conflicts, ["lines", "src/a"]);
  assert.match(await store.read(clash.commit, "lines") ?? "", /^<<<<<<< .*\nuno\n=======\none\n>>>>>>> /);
  assert.deepEqual(await store.files(clash.commit), [".gitignore", "b", "lines", "src/a", "t/new"]);
});

projectTest("committed state files are not in a workspace, and stay in its commits", async (p) => {
  await sh(p, `mkdir .manifestation; echo 1 > .manifestation/state.json; ${START}`);
  const { workspace, store, head } = await open(p);
  const next = await store.compose(head, { files: { ".manifestation/state.json": "2" } });
  for (const commit of [head, next, next]) {
    await workspace.checkout(commit);
    assert.equal((await workspace.run("git status -s; ls -A | xargs; echo x > b")).output, ".git .gitignore b src\n");
  }
  assert.deepEqual((await workspace.commit("Work")).changes, [{ path: "b", kind: "modified" }]);
});

const KINDS = {
  shallow: "git clone -q --depth 1 file://$PWD ../other",
  partial: "git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD ../other",
  sparse: "git clone -q --sparse . ../other",
  "sparse and partial":
    "git config uploadpack.allowFilter true; git clone -q --sparse --filter=blob:none file://$PWD ../other",
  sha256: `mkdir ../other; cp -r b src ../other; cd ../other; git init -q --object-format=sha256; ${SAVE}`,
  linked: "git worktree add -q ../other",
  borrowing: "git clone -q --shared . ../other",
  "CRLF": "git clone -q -c core.autocrlf=true -c core.safecrlf=true . ../other",
};

for (const [kind, script] of Object.entries(KINDS)) {
  projectTest(`work goes out and comes back in a ${kind} repository`, async (p) => {
    await sh(p, `${START}; echo b2 > b; ${SAVE}; ${script}`);
    const root = join(p.outer, "other");
    const before = await contentOf(p, root);
    const { workspace, store, head } = await open(p, {}, { root });
    if (kind === "partial") await workspace.checkout(await sh(p, "git rev-parse HEAD^", root));
    await workspace.checkout(head);
    assert.equal((await store.snapshot()).commit, head);
    assert.equal(await sh(p, "git status --short; git remote; git log --oneline >/dev/null", workspace.root), "");
    await sh(p, "echo b3 > b; mkdir -p src; echo n > src/new", workspace.root);
    const { commit, changes } = await workspace.commit("Work");
    assert.deepEqual(changes.map(({ path }) => path), ["b", "src/new"]);
    assert.equal(await contentOf(p, root), before);
    await store.deliver(commit);
    assert.equal(await sh(p, `git show ${commit}:b`, root), "b3");
  });
}

projectTest("a large commit is delivered as objects, and leaves nothing else in the user's git folder", async (p) => {
  await sh(p, START);
  const { workspace, store, head } = await open(p);
  await workspace.checkout(head);
  await sh(p, "for n in $(seq 150); do echo $n > src/$n; done", workspace.root);
  const { commit } = await workspace.commit("Work");
  const others = () => sh(p, "find .git -type f -not -path '.git/objects/??/*' | sort");
  const before = await others();
  await store.deliver(commit);
  await store.deliver(commit);
  assert.deepEqual([await sh(p, `git show ${commit}:src/150`), await others()], ["150", before]);
});

projectTest("submodules are checked out, and edits in them are reported and then dropped", async (p) => {
  await sh(
    p,
    `git init -q ../lib; cd ../lib; echo 1 > f; echo node_modules > .gitignore; ${SAVE}; echo 2 > f; ${SAVE}`,
  );
  await sh(p, `${START}; git -c protocol.file.allow=always submodule add -q ../lib lib; ${SAVE}`);
  await sh(p, "mkdir lib/node_modules; touch lib/node_modules/dep");
  const { workspace, store, head } = await open(p);
  await workspace.checkout(head);
  await sh(p, "echo 3 > lib/f; touch lib/new; echo x > b", workspace.root);
  const work = await workspace.commit("Work");
  assert.deepEqual([work.changes.map(({ path }) => path), work.leftOut], [["b"], ["lib/f", "lib/new"]]);
  await workspace.checkout(work.commit);
  assert.equal(
    await sh(p, "git status --short; cat lib/f; ls lib lib/node_modules | xargs", workspace.root),
    "2\nlib: f node_modules lib/node_modules: dep",
  );

  await sh(p, "cd lib; git checkout -q HEAD^; touch dirty");
  const snapshot = await store.snapshot();
  assert.deepEqual(snapshot.leftOut, ["lib/"]);
  await workspace.checkout(snapshot.commit);
  assert.equal(await sh(p, "cat lib/f", workspace.root), "1");
});

projectTest("a git filter works in a workspace, or the first checkout refuses it", async (p) => {
  const filter = (folder: string) => `'test -f "$(git rev-parse --git-dir)/${folder}/key" && tr a-z n-za-m'`;
  const use = (folder: string) =>
    `mkdir .git/${folder}; touch .git/${folder}/key
     git config filter.v.clean ${filter(folder)}; git config filter.v.smudge ${filter(folder)}`;
  await sh(p, `${START}; ${use("git-crypt")}; echo 'secret filter=v' > .gitattributes; echo abc > secret; ${SAVE}`);
  const { workspace, workspaces, store, head } = await open(p);
  await workspace.checkout(head);
  assert.equal(await sh(p, "cat secret; echo def > secret; git status -s", workspace.root), "abc\n M secret");
  assert.equal(await store.read((await workspace.commit("Work")).commit, "secret"), "qrs\n");
  await workspaces.remove();

  await sh(p, use("unknown"));
  await assert.rejects((await open(p)).workspace.checkout(head), { code: "FILTER_FAILED" });
  await sh(p, "git config --unset filter.v.smudge");
  const forAgent = (await open(p)).workspaces.workspace("agent", { forAgent: true });
  await assert.rejects(forAgent.checkout(head), { code: "FILTER_FAILED" });
});

const lfs = await outsideTool("git-lfs", () => condaProgram("git-lfs", "3.7.1"));

projectTest("large files are borrowed from the user's repository, and new ones are delivered", async (p) => {
  p.env.PATH = `${dirname(lfs!)}:${p.env.PATH}`;
  await sh(p, `${START}; git lfs install; git lfs track '*.bin'; echo old > a.bin; ${SAVE}`);
  const { workspaces, store, head } = await open(p);
  const workspace = workspaces.workspace("agent", { forAgent: true });
  await workspace.checkout(head);
  assert.equal((await workspace.run("cat a.bin; git status -s; echo new > b.bin")).output, "old\n");
  const { commit } = await workspace.commit("Work");
  assert.match(await store.read(commit, "b.bin") ?? "", /^version /);
  await store.deliver(commit);
  await workspaces.remove();
  assert.equal(await sh(p, `git checkout -q ${commit}; cat b.bin`), "new");
}, { ignore: !lfs });
