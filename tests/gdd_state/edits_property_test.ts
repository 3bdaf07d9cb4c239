import * as fc from "fast-check";
import { tools } from "../../src/gdd_state/tools/mod.ts";
import { createContext } from "../../src/gdd_state/tools/context.ts";
import { bindTools } from "../../src/shared/tools/toolset.ts";
import { assert } from "../support/assert.ts";
import { STATE } from "../support/gdd_state.ts";
import { projectTest } from "../support/project.ts";

// Files are built as Latin-1 strings, one character a byte, so that they can hold invalid UTF-8.
const NOTES = ["", "  ", "<!-- note -->", "<!--\nD-50: hidden\n-->", "<!-- open", "  aside", "caf\xe9 \xff", "<odd/>"];
const BLOCK_LINES = {
  position: ["stage: plan", "status: 'blocked'", "wave:7", "wave: x", "task_progress:  1/2 ", "extra: kept"],
  decisions: ["D-1: a (locked)", "- D-03: b", "D-4: c\xe9 (tentative, for now)"],
  must_haves: ["M-1: a | status: pass", "* M-02: b\xff"],
  connections: ["figma: available (fast)", "figma: unreachable", "preview: unknown"],
  blockers: ["[plan] [today]: a", "[x] [y]: b"],
  timestamps: ["mark_at: ~"],
  todos: ["<decisions>", "text"],
};

const some = (lines) => fc.array(fc.constantFrom(...lines), { maxLength: 5 });
const block = (name) =>
  fc.tuple(some(NOTES), some([...BLOCK_LINES[name], ...NOTES])).map((
    [prose, inside],
  ) => [...prose, `<${name}>`, ...inside, `</${name}> `]);

const files = fc.record({
  bom: fc.constantFrom("", "\xef\xbb\xbf"),
  front: some(["stage: plan", 'cycle: "a"', "cycle: b", "# note", "list:\n  - wave: 1", ""]),
  blocks: fc.shuffledSubarray(Object.keys(BLOCK_LINES)).chain((names) =>
    fc.tuple(...[...new Set([...names, "position"])].map(block))
  ),
  endings: fc.array(fc.constantFrom("\n", "\r\n"), { minLength: 1, maxLength: 3 }),
  ended: fc.boolean(),
}).map(({ bom, front, blocks, endings, ended }) => {
  const lines = ["---", ...front, "---", ...blocks.flat()].join("\n").split("\n");
  const text = bom + lines.map((line, at) => line + endings[at % endings.length]).join("");
  return ended ? text : text.replace(/\r?\n$/, "");
});

const hostile = [
  "\n",
  "\r",
  "\u2028",
  " (locked)",
  " | status: fail",
  "</decisions>",
  "-->",
  "<!--",
  '"',
  "'",
  ": ",
  " #",
  "]",
  "é",
  "🌊",
  "\0",
  " ",
];
const text = fc.array(fc.oneof(fc.constantFrom(...hostile), fc.string({ maxLength: 4 })), { maxLength: 4 }).map((
  parts,
) => parts.join(""));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const key = fc.oneof(fc.constantFrom("cycle", "figma", "mark", "__proto__"), text);

/** Each call with how many lines it may replace, and the parts of the state that it should change. */
const calls = fc.oneof(
  fc.record({ text, status: maybe(fc.constantFrom("locked", "tentative")) }).map((args) => ({
    tool: "add_decision",
    args,
    replaces: 0,
    expected: (before, data) => ({ decisions: [...before.decisions, data.decision] }),
  })),
  fc.record({ text: maybe(text), id: maybe(fc.constantFrom("M-01", "M-2")), status: fc.constantFrom("pass", "fail") })
    .map((args) => ({
      tool: "add_must_have",
      args,
      replaces: 1,
      expected: ({ must_haves }, { must_have, action }) => ({
        must_haves: action === "insert"
          ? [...must_haves, must_have]
          : must_haves.with(must_haves.findIndex(({ id }) => id === must_have.id), must_have),
      }),
    })),
  fc.record({ text, stage: maybe(text) }).map((args) => ({
    tool: "add_blocker",
    args,
    replaces: 0,
    expected: (before, data) => ({ blockers: [...before.blockers, data.blocker] }),
  })),
  fc.nat(2).map((index) => ({
    tool: "resolve_blocker",
    args: { index },
    replaces: 1,
    expected: (before) => ({ blockers: before.blockers.toSpliced(index, 1) }),
  })),
  text.map((tail) => ({
    tool: "set_status",
    args: { status: `plan_${tail}` },
    replaces: 1,
    expected: (before, { status }) => ({ position: { ...before.position, status } }),
  })),
  key.map((name) => ({
    tool: "probe_connections",
    args: { probe_results: [{ name, status: "available" }] },
    replaces: 1,
    expected: (before) => ({ connections: { ...before.connections, [name.trim()]: "available" } }),
  })),
  fc.tuple(key, text).map(([name, value]) => ({
    tool: "frontmatter_update",
    args: { patch: { [name]: value } },
    replaces: 1,
    expected: (_, { frontmatter }) => ({ frontmatter }),
  })),
  key.map((label) => ({
    tool: "checkpoint",
    args: { label },
    replaces: 2,
    expected: (before, { last_checkpoint, timestamp_key }) => ({
      frontmatter: { ...before.frontmatter, last_checkpoint },
      timestamps: { ...before.timestamps, [timestamp_key]: last_checkpoint },
    }),
  })),
);

/** How many lines of `before` are not found, in order and byte for byte, in `after`; and how many are new. */
function difference(before, after) {
  const [old, now] = [before, after].map((file) => file.match(/[^\n]*\n|[^\n]+$/g));
  // A last line gains an ending when a block is added after it.
  const same = (at, line) => line === old[at] || (at === old.length - 1 && line.replace(/\r?\n$/, "") === old[at]);
  let row = Array(now.length + 1).fill(0);
  for (const at of old.keys()) {
    row = now.reduce((next, line, n) => [...next, same(at, line) ? row[n] + 1 : Math.max(next[n], row[n + 1])], [0]);
  }
  return { lost: old.length - row.at(-1), added: now.length - row.at(-1) };
}

projectTest(
  "for any file and calls: it still parses, the change reads back, and all other bytes stay",
  async (project) => {
    const toolset = bindTools(tools, createContext(project.root, {}), {
      limits: { maxStringLength: 99, maxDepth: 9, maxBytes: 999 },
    });
    const caller = { via: "mcp", signal: new AbortController().signal, progress() {}, stepAside() {} };
    // A server of its own, so that what is read back comes from the bytes and not from the writer's memory.
    const readFresh = async () =>
      (await bindTools(tools, createContext(project.root, {}), { limits: { maxBytes: 99 } }).call("get", {}, caller))
        .data.state;
    const bytes = () => String.fromCharCode(...Deno.readFileSync(project.path(STATE)));
    let succeeded = 0;

    await fc.assert(
      fc.asyncProperty(files, fc.array(calls, { minLength: 1, maxLength: 4 }), async (file, steps) => {
        project.write(STATE, Uint8Array.from(file, (character) => character.charCodeAt(0)));
        for (const { tool, args, replaces, expected } of steps) {
          const [before, stateBefore] = [bytes(), await readFresh()];
          const reply = await toolset.call(tool, args, caller);
          if (!reply.success) {
            assert.match(reply.error.code, /^VALIDATION_|NOT_FOUND$/);
            assert.equal(bytes(), before);
            continue;
          }
          succeeded++;
          assert.deepEqual(await readFresh(), { ...stateBefore, ...expected(stateBefore, reply.data) });
          const { lost, added } = difference(before, bytes());
          assert.ok(lost <= replaces && added <= 5, `${lost} lines lost and ${added} added`);
          assert.equal(bytes().endsWith("\n"), before.endsWith("\n"));
        }
      }),
      { seed: 20260101, numRuns: 400 },
    );
    assert.ok(succeeded > 400, `only ${succeeded} calls succeeded`);
  },
);
