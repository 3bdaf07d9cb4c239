import type { Arguments, CommandResult, Ground } from "./ground.ts";

export interface Commands {
  /** The command whose every step is made to fail. */
  write: Arguments;
  /** The next call after a fault, which must work with no clean-up. */
  read: Arguments;
}

/** One kind of write. */
export interface Scenario {
  name: string;
  prepare(ground: Ground): Commands | Promise<Commands>;
  /** It makes several changes in turn, so a fault may leave only the first ones. Repeating it must finish the job. */
  inStages?: boolean;
  /** It repeats the same writes many times over, and only the first of each is made to fail. */
  repetitive?: boolean;
  /** What must be the same after any completed run, where the files themselves tell of the interruption. */
  result?(ground: Ground, read: CommandResult): string;
  /** Too slow for the quick slice. */
  slow?: boolean;
}
