// One round: several processes share a fresh project and get random calls, while some are killed, paused and resumed.
import { finishesWithin, sleep } from "../../../src/shared/time.ts";
import { clip, messageOf } from "../../../src/shared/values.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import { type Scratch, withScratch } from "../../support/scratch.ts";
import { HANG_MS } from "../part.ts";
import { Random } from "../random.ts";
import { count, newTally, type Tally } from "../tally.ts";
import type { Call, Operation } from "./history.ts";
import type { Subject } from "./subject.ts";

export interface RoundSize {
  calls: number;
  kills: number;
  pauses: number;
}

interface Server {
  client: McpClient;
  unanswered: number;
  /** It has answered a call, so a signal will find it at work and not starting up. */
  warm: boolean;
  killed: boolean;
}

const PROCESSES = 3;
const PIPELINED_CALLS = 4;
const LONGEST_PAUSE_MS = 120;
/** A paused holder may outlast a writer's patience. The writer then says so, and has changed nothing. */
const LOCK_REFUSALS = ["LOCK_ACQUISITION", "LOCK_TIMEOUT"];

export function runRound(subject: Subject, size: RoundSize, seed: number, number: number): Promise<Tally> {
  return withScratch("binary", async (project) => {
    const round = new Round(subject, project, size, `${seed}/${subject.name}/${number}`);
    const { counts, findings } = await round.run();
    return { counts, findings: findings.map((finding) => `${subject.name} round ${number}: ${finding}`) };
  });
}

class Round {
  readonly #tally = newTally();
  readonly #history: Operation[] = [];
  readonly #servers = new Set<Server>();
  readonly #subject: Subject;
  readonly #project: Scratch;
  readonly #size: RoundSize;
  readonly #seed: string;
  #clock = 0;
  #drawn = 0;
  #disturbed = false;

  constructor(subject: Subject, project: Scratch, size: RoundSize, seed: string) {
    this.#subject = subject;
    this.#project = project;
    this.#size = size;
    this.#seed = seed;
  }

  async run(): Promise<Tally> {
    await this.#project.git("init", "-q");
    this.#subject.prepare(this.#project);
    await Promise.all([this.#disturb(), ...Array.from({ length: PROCESSES }, () => this.#keepServing())]);
    const last = this.#start();
    for (const call of this.#subject.lastCalls) await this.#send(last, call);
    await last.client.close();

    const taken = this.#history.filter(({ reply }) =>
      reply?.success !== false || !LOCK_REFUSALS.includes(reply.error.code)
    );
    count(this.#tally, "acknowledged writes", taken.filter(this.#subject.wrote).length);
    count(this.#tally, "calls", this.#history.length);
    count(this.#tally, "refused for a held lock", this.#history.length - taken.length);
    const judged = await this.#subject.judge(this.#project, taken)
      .catch((error) => [`a file is unreadable: ${messageOf(error)}`]);
    const litter = (await this.#project.git("status", "--porcelain", "-uall")).match(/\S+\.(tmp|lock)$/gm) ?? [];
    this.#tally.findings.push(...judged, ...litter.map((path) => `${path} is left for git to see`));
    return this.#tally;
  }

  get #over(): boolean {
    return (this.#drawn >= this.#size.calls && this.#disturbed) || this.#tally.findings.length > 0;
  }

  #start(): Server {
    return { client: this.#project.spawn(this.#subject.name), unanswered: 0, warm: false, killed: false };
  }

  /** One seat, in which each killed process is followed by a new one. */
  async #keepServing(): Promise<void> {
    let retries: Call[] = [];
    while (!this.#over) {
      const server = this.#start();
      this.#servers.add(server);
      const lost: Call[] = [];
      await Promise.all(Array.from({ length: PIPELINED_CALLS }, async () => {
        while (!this.#over && !server.killed) {
          const call = retries.shift() ?? this.#draw();
          // A client that lost a reply sends the call again.
          if (!await this.#send(server, call) && this.#subject.mayRepeat(call)) lost.push(call);
        }
      }));
      retries = lost;
      this.#servers.delete(server);
      await server.client.close();
    }
  }

  #draw(): Call {
    const number = ++this.#drawn;
    return this.#subject.nextCall(new Random(this.#seed, number), `c${number}x`, this.#history);
  }

  /** Resolves to whether a reply came. */
  async #send(server: Server, call: Call): Promise<boolean> {
    const { client } = server;
    const operation: Operation = { ...call, process: client.process.pid, sentAt: ++this.#clock, endedAt: Infinity };
    this.#history.push(operation);
    server.unanswered++;
    const ended = client.call(call.tool, call.args).then((reply) => {
      operation.reply = reply;
      server.warm = true;
    }, (error) => {
      if (!server.killed) this.#tally.findings.push(`${call.tool} got no reply: ${clip(messageOf(error), 300)}`);
    }).then(() => operation.endedAt = ++this.#clock);
    if (!await finishesWithin(ended, HANG_MS)) {
      this.#tally.findings.push(`${call.tool} hung`);
      server.killed = true;
      await client.kill();
    }
    server.unanswered--;
    return operation.reply !== undefined;
  }

  /** Faults are planned by call number, so a slow machine gets as many as a fast one. */
  async #disturb(): Promise<void> {
    const random = new Random(this.#seed, "faults");
    const { calls, kills, pauses } = this.#size;
    const plan = Array.from({ length: kills + pauses }, (_, at) => ({
      kill: at < kills,
      afterCall: random.below(calls * 0.9),
      victim: random.below(PROCESSES),
      pauseMs: random.below(LONGEST_PAUSE_MS),
    })).sort((left, right) => left.afterCall - right.afterCall);

    const paused: Promise<void>[] = [];
    for (const { kill, afterCall, victim, pauseMs } of plan) {
      let server: Server | undefined;
      while (!server && !this.#over) {
        await sleep(this.#drawn < afterCall ? 5 : 1);
        const busy = [...this.#servers].filter(({ warm, killed, unanswered }) => warm && !killed && unanswered > 0);
        if (this.#drawn >= afterCall) server = busy[victim % busy.length];
      }
      if (!server) break;
      count(this.#tally, kill ? "kills" : "pauses");
      server.killed = kill;
      if (kill) await server.client.kill();
      else paused.push(pause(server.client, pauseMs));
    }
    this.#disturbed = true;
    await Promise.all(paused);
  }
}

async function pause({ process }: McpClient, ms: number): Promise<void> {
  try {
    process.kill("SIGSTOP");
    await sleep(ms);
    process.kill("SIGCONT");
  } catch {
    // It was killed meanwhile.
  }
}
