import { shutDown, stopOnSignals } from "../process/shutdown.ts";
import { failure } from "../tools/envelope.ts";
import { quote } from "../values.ts";
import { VERSION } from "../version.ts";
import { commandHelp, programHelp } from "./help.ts";
import { print, printEnvelope, printNotice } from "./output.ts";
import { firstOperand, parseOptions } from "./parse_options.ts";
import { type Command, type Invocation, type Options, type Program, UsageError } from "./program.ts";
import { dashed, toolCommand } from "./tool_command.ts";

const COMMON_OPTIONS: Options = { help: { description: "Show help" }, version: { description: "Show the version" } };

/** Runs an executable and exits: 0 for success, 1 for failure, 2 for a mistake in the command line. */
export async function runProgram(program: Program, args: readonly string[] = Deno.args): Promise<never> {
  return shutDown(await runCommandLine(program, args));
}

/** Resolves to the exit code. */
export async function runCommandLine(program: Program, args: readonly string[]): Promise<number> {
  const included = program.programs?.find(({ name }) => name === args[0]);
  if (included) return runCommandLine(await included.load(), args.slice(1));

  let command: Command | undefined;
  let invocation: Invocation | undefined;
  let code: number;
  try {
    const commands = commandsOf(program);
    const typed = firstOperand(args, { ...program.serveOptions, ...program.options, ...COMMON_OPTIONS });
    command = typed === undefined ? undefined : findCommand(program, commands, typed);
    const options = { ...(command ? command.options : program.serveOptions), ...program.options, ...COMMON_OPTIONS };
    invocation = parseOptions(args, options);
    code = await dispatch(
      program,
      command,
      invocation,
      () => command ? commandHelp(program, command, options) : programHelp(program, commands, options),
    );
  } catch (error) {
    if (error instanceof UsageError) {
      printNotice(`error: ${error.message}\nSee: ${[program.name, command?.name, "--help"].filter(Boolean).join(" ")}`);
      code = 2;
    } else code = printEnvelope(failure(error), { json: invocation?.has("json") ?? false });
  }
  return code;
}

async function dispatch(
  program: Program,
  command: Command | undefined,
  invocation: Invocation,
  help: () => string,
): Promise<number> {
  if (invocation.has("version")) {
    print(`${program.name} ${VERSION} (Deno ${Deno.version.deno}, ${Deno.build.target})`);
  } else if (invocation.has("help") || (!command && (!program.serve || Deno.stdin.isTerminal()))) {
    print(help());
  } else if (command) {
    const [stray] = invocation.operands;
    if (stray !== undefined && !command.operands) {
      throw new UsageError(`Unexpected argument ${quote(stray)}. Give values as --name VALUE, in quotes if need be.`);
    }
    if (!command.handlesSignals) stopOnSignals(command.stopIsSuccess ? 0 : 1);
    return await command.run(invocation);
  } else {
    stopOnSignals(0);
    await program.serve?.(invocation);
  }
  return 0;
}

function commandsOf({ tools, commands = [] }: Program): Command[] {
  // A command written by hand takes the place of the tool with its name.
  const generated = tools?.listing.map((tool) => toolCommand(tool, tools.load)) ?? [];
  return [...generated.filter(({ name }) => !commands.some((command) => command.name === name)), ...commands];
}

function findCommand({ name, programs = [] }: Program, commands: readonly Command[], typed: string): Command {
  const isTyped = (candidate: { name: string }): boolean => candidate.name === dashed(typed);
  const command = commands.find(isTyped);
  if (command) return command;
  const included = programs.find(isTyped);
  if (included) throw new UsageError(`Begin with "${name} ${included.name}", and put its options after that.`);
  const names = [...commands, ...programs].map((known) => known.name);
  throw new UsageError(`Unknown command ${quote(typed)}. The commands are: ${names.join(", ")}.`);
}
