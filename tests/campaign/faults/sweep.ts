// Runs one kind of write again and again, with each fault at each of its steps, and judges what is left.
import { relative } from "node:path";
import { Random } from "../random.ts";
import { count, newTally, type Tally } from "../tally.ts";
import { type CommandResult, Ground, said } from "./ground.ts";
import { ONLY_SYNCED, type Survival } from "./page_cache.ts";
import type { Commands, Scenario } from "./scenario.ts";
import { litterIn, spoiledLogs, storedIn, withoutChance } from "./stored.ts";
import { sameNode, sameTree, type Tree } from "./tree.ts";
import type { Hook, Step } from "./watched_disk.ts";

/** What the user has been told about the write. */
type Told = "done" | "nothing changed" | "unsure";

interface Fault {
  name: string;
  counted: string;
  /** Absent for a crash, after which nothing more happens and nobody hears the reply. */
  code?: string;
  /** Whether a later step fails as well. */
  persists(step: Step): boolean;
}

const FAULTS: readonly Fault[] = [
  { name: "a crash", counted: "crashes", persists: () => true },
  {
    name: "a full disk",
    counted: "full disks",
    code: "ENOSPC",
    persists: ({ action }) => ["create", "write", "makeFolder"].includes(action),
  },
  { name: "an I/O error", counted: "I/O errors", code: "EIO", persists: () => false },
];

const RANDOM_POWER_CUTS = 3;

/** A fault-free moment: the files, and how the next read ends. */
interface Reference {
  stored: string;
  readCode: number;
}

export async function sweep(scenario: Scenario, seed: number): Promise<Tally> {
  const ground = new Ground();
  return await new Sweep(scenario, ground, await scenario.prepare(ground)).run(new Random(seed, scenario.name));
}

class Sweep {
  readonly #tally = newTally();
  readonly #scenario: Scenario;
  readonly #ground: Ground;
  readonly #commands: Commands;
  readonly #start: Tree;
  /** After the write has been made no times, once and twice. */
  readonly #references: Reference[] = [];
  #repeatCode = 0;

  constructor(scenario: Scenario, ground: Ground, commands: Commands) {
    this.#scenario = scenario;
    this.#ground = ground;
    this.#commands = commands;
    this.#start = ground.tree();
  }

  async run(random: Random): Promise<Tally> {
    const { steps, cuts } = await this.#rehearse(random);
    count(this.#tally, "kinds of write");
    count(this.#tally, "steps", steps.size);
    for (const [key, place] of steps) for (const fault of FAULTS) await this.#inject(fault, key, place);
    for (const { tree, place, told } of cuts) {
      this.#ground.restore(tree);
      this.#note("power cuts", `a power cut ${place}`, await this.#judge(told));
    }
    return this.#tally;
  }

  /** One clean run, which lists the steps and what a power cut at each of them could leave. */
  async #rehearse(
    random: Random,
  ): Promise<{ steps: Map<string, string>; cuts: { tree: Tree; place: string; told: Told }[] }> {
    const ground = this.#ground;
    const { write } = this.#commands;
    const anyOf = (most: number): number => random.below(most + 1);
    const survivals: Survival[] = [
      ONLY_SYNCED,
      { name: (most) => most, bytes: () => 0 },
      ...Array.from(
        { length: this.#scenario.repetitive ? 0 : RANDOM_POWER_CUTS },
        () => ({ name: anyOf, bytes: anyOf }),
      ),
    ];
    const cuts: { tree: Tree; place: string; told: Told }[] = [];
    const cutPower = (place: string, told: Told): void => {
      const running = ground.tree();
      for (const tree of survivals.map((survival) => ground.cache.afterPowerCut(running, survival))) {
        if (!cuts.some((cut) => cut.told === told && sameTree(cut.tree, tree))) cuts.push({ tree, place, told });
      }
    };

    this.#references.push(await this.#look());
    ground.restore(this.#start);
    const steps = new Map<string, string>();
    let number = 0;
    const ran = await ground.run(write, (step) => {
      const key = this.#keyOf(step, ++number);
      if (steps.has(key)) return;
      const place = `at step ${number} (${this.#describe(step)})`;
      steps.set(key, place);
      cutPower(place, "unsure");
    });
    if (ran.code !== 0 || steps.size === 0) {
      throw new Error(`With no fault it took ${number} steps and gave ${said(ran)}`);
    }
    cutPower("after the reply", "done");
    if (!this.#scenario.result) this.#refuseWritesPastTheSeam();

    this.#references.push(await this.#look());
    this.#repeatCode = (await ground.run(write)).code;
    this.#references.push(await this.#look());
    return { steps, cuts };
  }

  #describe({ action, path }: Step): string {
    return `${action} ${withoutChance(relative(this.#ground.root, path)) || "."}`;
  }

  /** What a step is known by from one run to the next. How often a write is repeated may depend on timing. */
  #keyOf(step: Step, number: number): string {
    return this.#scenario.repetitive ? this.#describe(step).replace(/[^/]+\.log$/, "") : String(number);
  }

  #refuseWritesPastTheSeam(): void {
    const unseen = [...this.#ground.tree()]
      .filter(([path, node]) => !this.#ground.cache.knows(path) && !sameNode(node, this.#start.get(path)));
    if (storedIn(new Map(unseen)).length > 0) throw new Error(`It writes past the storage module: ${unseen[0]?.[0]}`);
  }

  async #inject(fault: Fault, failing: string, place: string): Promise<void> {
    const ground = this.#ground;
    ground.restore(this.#start);
    let number = 0;
    let atFault: Tree | undefined;
    const ran = await this.#write((step) => {
      if (atFault ? !fault.persists(step) : this.#keyOf(step, ++number) !== failing) return;
      atFault ??= ground.tree();
      throw Object.assign(new Error(`injected ${fault.name}`), { code: fault.code });
    });
    if (!atFault) throw new Error(`The write never came ${place} again.`);
    // Whatever the command did after its crash, with git for example, never happened.
    if (!fault.code) {
      ground.restore(this.#start, ground.cache);
      ground.restore(atFault, ground.cache);
    }
    const isClear = !fault.code || ran.code === 0 || /Cannot write \/|did not confirm/.test(ran.stdout + ran.stderr);
    const problem = isClear ? await this.#judge(fault.code ? toldBy(ran) : "unsure") : `it is unclear: ${said(ran)}`;
    this.#note(fault.counted, `${fault.name} ${place}`, problem);
  }

  /** Goes on as a user would: reads, then repeats the command. Then the power goes. */
  async #judge(told: Told): Promise<string | undefined> {
    const ground = this.#ground;
    const [before, after, twice] = this.#references;
    const { stored, readCode, read } = await this.#look();
    const isDone = stored === after?.stored;
    if (told === "done" && !isDone) return `an acknowledged write is lost: ${difference(stored, after)}`;
    if (readCode !== (isDone ? after : before)?.readCode && readCode !== 0) return `the next call fails: ${said(read)}`;
    if (!this.#scenario.inStages && stored !== before?.stored) {
      if (!isDone) return `the change is neither whole nor absent: ${difference(stored, after)}`;
      if (told === "nothing changed") return "a write that was reported as failed took effect";
    }

    const earlier = ground.tree();
    const retry = await this.#write();
    if (retry.code !== 0 && retry.code !== (isDone ? this.#repeatCode : 0)) return `repeating it fails: ${said(retry)}`;
    const tree = ground.tree();
    if (spoiledLogs(earlier, tree).length > 0) return "a torn event has swallowed the next";
    const expected = isDone ? twice : after;
    const repeated = (await this.#look()).stored;
    if (repeated !== expected?.stored) return `repeating it gives something else: ${difference(repeated, expected)}`;
    if (retry.code !== 0) return undefined;
    const [litter] = litterIn(tree, ground.root);
    if (litter) return `${litter} is left for git to see`;

    // A folder's maker may have died before syncing it. Journalling file systems then save it with the files in it.
    if (told !== "done") ground.cache.settleFolders();
    ground.restore(ground.cache.afterPowerCut(tree, ONLY_SYNCED));
    const left = (await this.#look()).stored;
    return left === repeated
      ? undefined
      : `the repeat is acknowledged, then lost to a power cut: ${difference(left, expected)}`;
  }

  #write(hook?: Hook): Promise<CommandResult> {
    return this.#ground.run(this.#commands.write, hook);
  }

  async #look(): Promise<Reference & { read: CommandResult }> {
    const read = await this.#ground.run(this.#commands.read);
    const stored = this.#scenario.result?.(this.#ground, read) ?? storedIn(this.#ground.tree()).join("\n");
    return { read, readCode: read.code, stored };
  }

  #note(counted: string, fault: string, problem: string | undefined): void {
    count(this.#tally, "injected faults");
    count(this.#tally, counted);
    if (problem) {
      this.#tally.findings.push(
        `${this.#scenario.name}, ${fault}: ${problem.replace(/\/\S*throughline-\w+\/(project\/)?/g, "")}`,
      );
    }
  }
}

function toldBy({ code, stdout, stderr }: CommandResult): Told {
  if (code === 0) return "done";
  return (stdout + stderr).includes("did not confirm") ? "unsure" : "nothing changed";
}

/** Names the first file that is not as it should be. */
function difference(stored: string, expected: Reference | undefined): string {
  const [lines, wanted] = [stored.split("\n"), expected?.stored.split("\n") ?? []];
  const line = wanted.find((line) => !lines.includes(line)) ?? lines.find((line, at) => line !== wanted[at]) ?? "";
  return `${line.split(' "')[0]} differs`;
}
