import { checkAgent } from "../../manifestation/mod.ts";
import { which } from "../../shared/process/which.ts";
import { CLIENTS, installedClients } from "../clients/mod.ts";
import { SERVER_VARIABLES } from "../clients/server_variables.ts";
import { type Finding, ok, problem } from "./finding.ts";
import type { Registration } from "./registrations.ts";

/** These choose another program than the client that is being asked. */
const NO_OTHER_AGENT = { MANIFESTATION_AGENT_COMMAND: "", MANIFESTATION_CLAUDE: "", MANIFESTATION_CODEX: "" };

/** One client that works is enough, but manifestation needs its agent to work under each client that starts it. */
export async function checkAgents(root: string, registrations: readonly Registration[]): Promise<Finding[]> {
  const servers = registrations.filter(({ server }) => server === "manifestation");
  const installed = installedClients(root);
  const perClient = installed.flatMap((client) => servers.find(({ config }) => config.client === client) ?? []);
  const logins = await checkLogins(root);
  const hasOwnAgent = Object.keys(NO_OTHER_AGENT).some((name) => Deno.env.get(name)?.trim());
  if (installed.length === 0 && !hasOwnAgent) {
    const remedy = `Install one of these, and put it on PATH: ${CLIENTS.map(({ title }) => title).join(", ")}.`;
    return [problem("agent", "No agent CLI or editor was found.", remedy)];
  }
  const agents = await Promise.all(perClient.map((registration) => checkAgentOf(root, registration)));
  if (perClient.length === 0 && hasOwnAgent) agents.push(await checkAgentOf(root));
  const anyWorks = installed.some(({ loginRemedy }) => !loginRemedy) ||
    [...logins, ...agents].some(({ status }) => status === "ok");
  return [
    ...logins.map((login): Finding => login.status === "problem" && anyWorks ? { ...login, status: "warning" } : login),
    ...agents,
  ];
}

function checkLogins(root: string): Promise<Finding[]> {
  return Promise.all(CLIENTS.flatMap(({ id, title, loginRemedy }) => {
    if (!loginRemedy || !which(id)) return [];
    return checkAgent(root, { ...Deno.env.toObject(), ...NO_OTHER_AGENT, MANIFESTATION_AGENT: id }).then((agent) => {
      if (agent.ok) return ok("agent", `${title} is installed and logged in.`);
      const fault = agent.code === "AGENT_NOT_LOGGED_IN"
        ? "is not logged in."
        : `cannot be asked about its login. ${agent.problem}`;
      return problem("agent", `${title} ${fault}`, loginRemedy);
    });
  }));
}

/** Checks with the environment that the client gives the server, or without a registration with doctor's own. */
async function checkAgentOf(root: string, registration?: Registration): Promise<Finding> {
  const own = Deno.env.toObject();
  // A variable from the repository could name the program that is run.
  const given = registration?.config.scope === "project" ? {} : registration?.env;
  const env = registration ? { ...registration.inherited, ...given } : own;
  const under = registration ? ` under ${registration.config.client.title}` : "";
  const agent = await checkAgent(root, env);
  if (agent.ok) return ok("agent", `manifestation can run its agent${under}: ${agent.agent}.`);

  const failure = `manifestation cannot run its agent${under}.`;
  const hidden = await hiddenCause(root, env, own);
  if (!registration || !hidden) {
    const remedy = "Put that right, or choose another agent with MANIFESTATION_AGENT. The other servers need none.";
    return problem("agent", `${failure} ${agent.problem}`, remedy);
  }
  const { client, scope, servers } = registration.config;
  const remedy = client.id === "claude" || scope === "project"
    ? "Log in with claude auth login or codex login, which needs no variable, or use the manifestation command line."
    : `Run throughline setup again. If that does not help, pass ${hidden} in the server's entry in ${servers}.`;
  return problem("agent", `${failure} It needs ${hidden}, which ${client.title} hides from its servers.`, remedy);
}

/** The variable that the client withholds, and with which the agent would work. */
async function hiddenCause(
  root: string,
  env: Record<string, string>,
  own: Record<string, string>,
): Promise<string | undefined> {
  const hidden = Object.entries(own).filter(([name]) => !env[name]);
  const works = async (added: typeof hidden): Promise<boolean> =>
    (await checkAgent(root, { ...env, ...Object.fromEntries(added) })).ok;
  if (hidden.length === 0 || !await works(hidden)) return undefined;
  const likely = hidden.filter(([name]) => SERVER_VARIABLES.manifestation?.includes(name) || /KEY|TOKEN/.test(name));
  for (const variable of likely) if (await works([variable])) return variable[0];
  return likely.map(([name]) => name).join(", ") || "one of your variables";
}
