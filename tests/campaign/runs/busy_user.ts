// A user who goes on working in the checkout, and notices if anything there is not as they left it.
import { sleep } from "../../../src/shared/time.ts";
import type { Scratch } from "../../support/scratch.ts";
import { expect, expectSame } from "../expect.ts";
import type { Random } from "../random.ts";

/** Each gets a fresh number as `$1`. Some write the files that the tasks write. */
const ACTIONS = [
  "echo $1 >> README.md",
  "echo $1 > mine-$1; git add mine-$1",
  "echo $1 >> README.md; git commit -qm Mine README.md",
  "git switch -qc mine-$1",
  "git switch -q --detach",
  "echo $1 >> README.md; git stash -q -- README.md",
  "echo $1 > .env; mkdir -p data; echo $1 > data/$1",
  "mkdir -p tests; echo 'exit 0' > tests/t1.sh; echo $1 > t2.txt",
  "echo $1 > .git/index.lock",
];

const DESCRIBE = `
find . '(' -path ./.git -o -path ./.manifestation -o -path ./.claude-state ')' -prune -o -type f -exec cksum {} + | sort
cksum .git/HEAD .git/config .git/index*
git for-each-ref | grep -v /manifestation/`;

const LONGEST_PAUSE_MS = 400;

export class BusyUser {
  actions = 0;
  readonly #project: Scratch;
  readonly #working: Promise<void>;
  #isWorking = true;

  constructor(project: Scratch, random: Random) {
    this.#project = project;
    this.#working = this.#work(random);
    // A finding is reported by `stop`.
    this.#working.catch(() => {});
  }

  /** @throws if the checkout ever changed behind the user's back. */
  stop(): Promise<void> {
    this.#isWorking = false;
    return this.#working;
  }

  async #work(random: Random): Promise<void> {
    let left = await this.#run(DESCRIBE);
    for (let isLast = false; !isLast;) {
      await sleep(random.below(LONGEST_PAUSE_MS));
      isLast = !this.#isWorking;
      expectSame(await this.#run(DESCRIBE), left, "The checkout is not as the user left it");
      left = await this.#run(`rm -f .git/index.lock; ${random.pick(ACTIONS)}; ${DESCRIBE}`);
      this.actions++;
    }
  }

  async #run(script: string): Promise<string> {
    const { code, stdout, stderr } = await this.#project.exec(["bash", "-ec", script, "user", String(this.actions)]);
    expect(code === 0, `The user's own command failed: ${stderr}`);
    return stdout;
  }
}
