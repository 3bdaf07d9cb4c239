import { join } from "node:path";
import { checkMount, eventSource, unlandedCompletions } from "../../src/gsd_workflow/mod.ts";
import { assert } from "../support/assert.ts";
import { FIXTURES } from "../support/project.ts";
import { ENV, INSTALL, pin, PROJECT, SERVER, withTree } from "./tree.ts";

const fixture = (name: string) => Deno.readTextFileSync(join(FIXTURES, "gsd_workflow", name));
const CHECKOUT = { ...PROJECT, ...INSTALL, [`project/${SERVER}`]: "" };

Deno.test("a broken pin is a problem with a remedy, and a folder outside GSD is none", () =>
  withTree({ ...PROJECT, "project/.mcp.json": pin({ command: "/gone" }), "plain/.git/": "" }, async (at) => {
    const { status, problem } = await checkMount(at("@/project"), at(ENV));
    assert.equal(status.reason, "pin-broken");
    assert.match(`${problem?.message} ${problem?.remedy}`, /\/gone.*init --force/);
    assert.equal((await checkMount(at("@/plain"), at(ENV))).problem, undefined);
    assert.deepEqual(await unlandedCompletions(at("@/project"), at(ENV)), []);
    assert.deepEqual([...Deno.readDirSync(at("@/home"))].map(({ name }) => name), [".gitconfig"]);
  }));

Deno.test("the completions that did not land are this project's own, newest first", () =>
  withTree(
    { ...PROJECT, "project/a/": "", "home/.local/state/gsd-workflow/events.jsonl": fixture("events.jsonl") },
    async (at) => {
      const found = await unlandedCompletions(at("@/project/a"), at(ENV));
      assert.deepEqual(found.map(({ task, verdict }) => `${task} ${verdict}`), [
        "M001/S01/T03 missing",
        "M001/S01/T02 rejected",
      ]);
      const source = await eventSource(
        at("@/project/a"),
        at({ ...ENV, GSDW_EVENTS: "@/mine.jsonl", GSDW_MOUNT: "off" }),
      );
      assert.equal(source?.path, at("@/mine.jsonl"));
      assert.deepEqual(at([{ root: "@/project" }, { root: "@/other" }, { root: null }]).map(source!.isOwn), [
        true,
        false,
        false,
      ]);
      assert.equal(await eventSource(at("@/project"), at({ ...ENV, GSDW_EVENTS: "off" })), undefined);
    },
  ));

Deno.test("approvals of format 1 are read", () =>
  withTree({ ...CHECKOUT, "home/.config/gsd-workflow/trust.json": fixture("trust_format_1.json") }, async (at) => {
    assert.equal((await checkMount(at("@/project"), at(ENV), "strict")).status.mounted, true);
  }));

Deno.test("approvals of a newer format, or kept inside the project, approve nothing", () =>
  withTree({
    ...CHECKOUT,
    "home/.config/gsd-workflow/trust.json": fixture("trust_format_1.json").replace('"format": 1', '"format": 2'),
    "project/config/gsd-workflow/trust.json": fixture("trust_format_1.json"),
  }, async (at) => {
    assert.match((await checkMount(at("@/project"), at(ENV), "strict")).problem!.message, /has format 2/);
    const inside = at({ ...ENV, XDG_CONFIG_HOME: "@/project/config" });
    assert.match((await checkMount(at("@/project"), inside, "strict")).problem!.message, /inside the project/);
  }));
