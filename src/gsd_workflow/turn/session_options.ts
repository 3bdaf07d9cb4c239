// Choosing a model and an effort in an ACP session.
import { asObject, type JsonObject, objectsIn, quote } from "../../shared/values.ts";
import { warn } from "../notices.ts";
import type { AcpConnection } from "./acp_connection.ts";
import { TurnError } from "./turn.ts";

/** @param session The answer to `session/new`. @throws {TurnError} if the model cannot be applied. */
export async function chooseModel(agent: AcpConnection, session: JsonObject, model: string): Promise<void> {
  const option = findOption(session, "model");
  const { currentModelId, availableModels } = asObject(session.models);
  const listed = objectsIn(availableModels).map(({ modelId }) => modelId);
  if (option?.values.includes(model)) return await setOption(agent, session, option.id, model);
  // kiro accepts any id here and then ignores it, so only a listed one is sent.
  if (!option && listed.includes(model)) {
    return void await agent.request("session/set_model", { sessionId: session.sessionId, modelId: model });
  }
  if (model === currentModelId) return;
  const offered = (option?.values ?? listed).join(", ");
  const choice = offered ? `Choose from: ${offered}.` : "It offers no choice, so leave out --model.";
  throw new TurnError("failure", `The agent has no model ${quote(model)}. ${choice}`);
}

export async function chooseEffort(agent: AcpConnection, session: JsonObject, effort: string): Promise<void> {
  const option = findOption(session, "thought_level");
  if (option?.values.includes(effort)) await setOption(agent, session, option.id, effort);
  else warn(`--effort is ignored: the agent offers no level ${quote(effort)}. Give it on the agent's command line.`);
}

function findOption(session: JsonObject, category: string): { id: unknown; values: unknown[] } | undefined {
  const option = objectsIn(session.configOptions).find((item) => item.category === category || item.id === category);
  const choices = objectsIn(option?.options).flatMap((choice) =>
    "group" in choice ? objectsIn(choice.options) : [choice]
  );
  return option && { id: option.id, values: choices.map(({ value }) => value) };
}

async function setOption(agent: AcpConnection, session: JsonObject, configId: unknown, value: string): Promise<void> {
  const answer = await agent.request("session/set_config_option", { sessionId: session.sessionId, configId, value });
  // Which levels of effort there are depends on the model.
  session.configOptions = answer.configOptions ?? session.configOptions;
}
