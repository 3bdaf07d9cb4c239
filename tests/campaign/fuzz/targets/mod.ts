import type { Target } from "../fuzz_target.ts";
import { adr, exportedAdr } from "./adr.ts";
import { jsonRpc } from "./json_rpc.ts";
import { mcpJson } from "./mcp_json.ts";
import { runnerOutput } from "./runner_output.ts";
import { stateMd } from "./state_md.ts";

export const TARGETS: readonly Target[] = [stateMd, adr, exportedAdr, runnerOutput, jsonRpc, mcpJson];
