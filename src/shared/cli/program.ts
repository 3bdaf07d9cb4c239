import type { ListedTool } from "../tools/listing.ts";
import type { Toolset } from "../tools/toolset.ts";

export interface Option {
  description: string;
  /** The placeholder for its value in help, such as `DIR`. An option without one is a switch. */
  value?: string;
  repeatable?: boolean;
}

/** Options by their long name, without the dashes. */
export type Options = Readonly<Record<string, Option>>;

/** A parsed command line. */
export interface Invocation {
  /** Arguments that are not options, including all that follow `--`. */
  readonly operands: readonly string[];
  /** The operands that follow `--`, such as another program's command line. */
  readonly afterDashes: readonly string[];
  has(option: string): boolean;
  value(option: string): string | undefined;
  values(option: string): readonly string[];
}

export interface Command {
  name: string;
  summary: string;
  /** The operands as help shows them, such as `DIR…`. A command without this takes none. */
  operands?: string;
  options?: Options;
  /** Set for a command that runs until it is stopped, so that a signal makes it exit with 0. */
  stopIsSuccess?: boolean;
  /** Set for a command that listens for the stop signals itself. */
  handlesSignals?: boolean;
  /** Resolves to the exit code. Import heavy modules in here, so that other commands do not pay for them. */
  run(invocation: Invocation): Promise<number>;
}

/** One executable. */
export interface Program {
  name: string;
  summary: string;
  /** Shown at the end of `--help`: how to register it, and its variables. */
  notes?: string;
  /** Options for serving and for every subcommand. */
  options?: Options;
  /** Options for serving only. */
  serveOptions?: Options;
  /** What runs when there is no subcommand and stdin is no terminal. */
  serve?(invocation: Invocation): Promise<void>;
  /** Each tool becomes a subcommand. */
  tools?: { listing: readonly ListedTool[]; load(invocation: Invocation): Promise<Toolset> };
  commands?: readonly Command[];
  /** Whole programs that this one also is, as `NAME …`. */
  programs?: readonly { name: string; summary: string; load(): Promise<Program> }[];
}

/** A mistake in the command line itself. Exits with 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}
