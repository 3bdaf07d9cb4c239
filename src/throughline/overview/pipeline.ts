import {
  type Blocker,
  type Decision,
  isFinished,
  locate,
  type MustHave,
  nextGate,
  read,
  STAGES,
} from "../../gdd_state/mod.ts";
import { statIfPresent } from "../../shared/storage/files.ts";

export interface Pipeline {
  cycle: string;
  stages: readonly string[];
  stage: string;
  status: string;
  wave: number;
  /** Tasks done, such as `3/7`. */
  progress: string;
  /** Absent at the last stage. */
  gate?: { to: string; needs: string[] };
  isFinished: boolean;
  blockers: Blocker[];
  mustHaves: MustHave[];
  decisions: Decision[];
  connections: Record<string, string>;
}

export async function readPipeline(root: string): Promise<Pipeline | undefined> {
  const path = locate(root, Deno.env.toObject()).state;
  if (!statIfPresent(path)) return undefined;
  const state = await read(path).catch((error) => {
    // The server's messages leave out the path where its caller knows it.
    if (error instanceof Error && !error.message.includes(path)) throw new Error(`${path}: ${error.message}`);
    throw error;
  });
  const { frontmatter, position, blockers, must_haves, decisions, connections } = state;
  return {
    cycle: frontmatter.cycle,
    stages: STAGES,
    stage: position.stage,
    status: position.status,
    wave: position.wave,
    progress: position.task_progress,
    gate: nextGate(state),
    isFinished: isFinished(state),
    blockers,
    mustHaves: must_haves,
    decisions,
    connections,
  };
}
