// The scripts behind a test command: package scripts, Deno tasks, make recipes and shell scripts.
import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { withValueReplaced } from "../../shared/json_edits.ts";
import { asObject } from "../../shared/values.ts";

export interface Script {
  /** How it is called: `run NAME`, `make NAME`, or the path of a shell script. */
  name: string;
  /** Shell commands, each of which may be a chain of steps. */
  lines: string[];
  /** The names of the scripts that run with it, before or after. */
  companions: string[];
}

export interface ScriptFile {
  scripts: Script[];
  /** The file's text, with each line of each script replaced. */
  rewrite(replace: (name: string, line: string) => string): string;
}

const MAKE_RULE = /^([\w./-]+) *:(?!:?=)(.*)((?:\n(?:\t(?:.*\\\n)*.*|#.*|$))*)/gm;
const RECIPE_LINE = /(?<=^\t[@+ -]*)[^\s@+#-](?:.*\\\n)*.*/gm;
/** An indented line is inside a condition, a loop or a function, so it need not run. */
const UNINDENTED_LINE = /^(?<![\\&|]\n)[\w./$"](?:.*\\\n)*.*/gm;

export function holdsScripts(path: string): boolean {
  return /^(package\.json|deno\.jsonc?|(GNUm|M|m)akefile)$/.test(posix.basename(path));
}

/** Reads a file that `holdsScripts`, and any other as a shell script. */
export function readScripts(path: string, text: string): ScriptFile {
  if (!holdsScripts(path)) return shellScript(path, text);
  if (path.endsWith("akefile")) return makefile(text);
  return manifest(path.endsWith("package.json") ? "scripts" : "tasks", text);
}

function manifest(key: string, text: string): ScriptFile {
  const entries = Object.entries(asObject(asObject(parseJsonc(text))[key])).map(([name, value]) => {
    // A Deno task may be an object.
    const { command = value, dependencies } = asObject(value);
    const companions = Array.isArray(dependencies) ? dependencies : [`pre${name}`, `post${name}`];
    return {
      name: `run ${name}`,
      lines: typeof command === "string" ? [command] : [],
      companions: companions.map((other) => `run ${other}`),
      place: command === value ? [key, name] : [key, name, "command"],
    };
  });
  return {
    scripts: entries,
    rewrite: (replace) =>
      entries.reduce(
        (edited, { name, lines: [line], place }) =>
          line ? withValueReplaced(edited, place, replace(name, line)) : edited,
        text,
      ),
  };
}

function makefile(text: string): ScriptFile {
  return {
    scripts: [...text.matchAll(MAKE_RULE)].map(([, target, prerequisites = "", recipe = ""]) => ({
      name: `make ${target}`,
      lines: recipe.match(RECIPE_LINE) ?? [],
      companions: prerequisites.replace(/#.*/, "").trim().split(/\s+/).map((other) => `make ${other}`),
    })),
    rewrite: (replace) =>
      text.replace(MAKE_RULE, (rule, target) => rule.replace(RECIPE_LINE, (line) => replace(`make ${target}`, line))),
  };
}

function shellScript(path: string, text: string): ScriptFile {
  return {
    scripts: [{ name: path, lines: text.match(UNINDENTED_LINE) ?? [], companions: [] }],
    rewrite: (replace) => text.replace(UNINDENTED_LINE, (line) => replace(path, line)),
  };
}
