// Stands between an editor and its ACP agent.
import { basename } from "node:path";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { stopSignals } from "../../shared/platform.ts";
import { isTooDeep } from "../../shared/storage/json_file.ts";
import { finishesWithin } from "../../shared/time.ts";
import { isObject, tryParseJson } from "../../shared/values.ts";
import { passOnStderr, warn } from "../notices.ts";
import { byLine, MAX_PEER_LINE_BYTES, Peer, unlessOversized } from "../peer.ts";
import { Client } from "../relay/client.ts";
import { startUpLimitMs, trustMode } from "../settings.ts";
import { SESSION_METHODS, SessionMounts } from "./session_mounts.ts";

/** An editor's next step is SIGKILL, which we could not pass on. */
const SIGNAL_GRACE_MS = 3000;
const END_OF_INPUT_GRACE_MS = 5000;

export async function acpCommand(invocation: Invocation): Promise<number> {
  const [program, ...args] = invocation.operands;
  if (!program) throw new UsageError("Give the agent's command line, as in: gsd-workflow acp -- kiro-cli acp");
  const env = Deno.env.toObject();
  const mounts = new SessionMounts(env, trustMode(invocation.value("trust"), env, warn), basename(program));
  const limit = startUpLimitMs(env, warn);
  const editor = new Client();
  let handshake: { id: unknown; done: PromiseWithResolvers<void> } | undefined;
  const answeredHandshake = async (): Promise<void> => {
    if (handshake) await finishesWithin(handshake.done.promise, limit);
  };

  const agent = new Peer([program, ...args], {
    onStderr: passOnStderr,
    shutdownGraceMs: 250,
    readStdout: byLine((line) => {
      const message = handshake && tryParseJson(line);
      if (handshake && isObject(message) && message.id === handshake.id && !("method" in message)) {
        if (isObject(message.result)) mounts.onInitialized(message.result);
        handshake.done.resolve();
        handshake = undefined;
      }
      return editor.send(line);
    }),
  });
  for (const signal of stopSignals()) Deno.addSignalListener(signal, () => agent.stop(0, SIGNAL_GRACE_MS, signal));

  editor.onLine = unlessOversized(async (line) => {
    const message = tryParseJson(line);
    if (!isObject(message) || message.id === undefined || isTooDeep(message)) return await agent.send(line);
    if (message.method === "initialize") handshake = { id: message.id, done: Promise.withResolvers() };
    if (!SESSION_METHODS.includes(message.method) || !isObject(message.params)) return await agent.send(line);
    // The mount's name and shape depend on that answer, and a client need not have waited for it.
    await answeredHandshake();
    await agent.send(await mounts.withMount(line, message.params));
  });
  editor.listen(MAX_PEER_LINE_BYTES).finally(async () => {
    agent.closeInput();
    // The grace is for an agent that has started. With the editor gone, nobody else would ever stop one that stays.
    await answeredHandshake();
    await agent.stop(END_OF_INPUT_GRACE_MS, SIGNAL_GRACE_MS);
  });

  const { code } = await agent.ended;
  await agent.stop(0, 0);
  await editor.flush();
  return code;
}
