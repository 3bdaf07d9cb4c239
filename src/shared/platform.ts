// What differs between Linux, macOS and Windows. Each function takes the system, so any of them can be tested here.
import { posix, win32 } from "node:path";

export type System = typeof Deno.build.os;

export type Environment = Readonly<Record<string, string | undefined>>;

export const SYSTEM: System = Deno.build.os;

/** Windows cannot open a folder as a file, so it can neither fsync nor lock one. */
export function canOpenFolders(system: System = SYSTEM): boolean {
  return system !== "windows";
}

/** Whether a file that we hold open can be renamed over, and still be read through that handle. */
export function canReplaceOpenFiles(system: System = SYSTEM): boolean {
  return system !== "windows";
}

/** Windows refuses to replace, remove or create a file for a moment while a scanner or editor has that name open. */
export function isTransientError(code: string | undefined, system: System = SYSTEM): boolean {
  return system === "windows" && ["EPERM", "EACCES", "EBUSY"].includes(code ?? "");
}

/** The signals that ask a program to stop. Listening for one that the system lacks throws. */
export function stopSignals(system: System = SYSTEM): Deno.Signal[] {
  return system === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
}

/** Without process groups, `taskkill` ends a tree. */
export function hasProcessGroups(system: System = SYSTEM): boolean {
  return system !== "windows";
}

export function hasPermissionBits(system: System = SYSTEM): boolean {
  return system !== "windows";
}

/** The file names under which a command may be found in one folder of `PATH`. */
export function commandFileNames(command: string, pathExt: string | undefined, system: System = SYSTEM): string[] {
  if (system !== "windows") return [command];
  const extensions = (pathExt || ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
  if (extensions.some((extension) => command.toLowerCase().endsWith(extension))) return [command];
  return extensions.map((extension) => command + extension);
}

export function executableName(name: string, system: System = SYSTEM): string {
  return system === "windows" ? `${name}.exe` : name;
}

export function homeVariable(system: System = SYSTEM): string {
  return system === "windows" ? "USERPROFILE" : "HOME";
}

/** A folder that every process of this user agrees on, whatever environment its client gave it. */
export function sharedTemporaryFolder(readVariable: (name: string) => string | undefined, system = SYSTEM): string {
  return system === "windows" ? readVariable("TEMP") ?? "C:\\Windows\\Temp" : "/tmp";
}

/** Whether an absolute, real path is the system's own folder or lies in one. Projects do live under /usr/src. */
export function isSystemFolder(path: string, system: System = SYSTEM): boolean {
  if (system === "windows") {
    return /^[a-z]:\\(users$|programdata$|(windows|program files( \(x86\))?)(\\|$))/i.test(path);
  }
  const itself = /^\/(home|media|mnt|opt|private|run|srv|tmp|usr(\/(local|src))?|var(\/\w+)?|Users|Volumes)$/;
  const withAllInIt =
    /^\/((usr\/(local\/)?)?(s?bin|lib(32|64)?)|boot|dev(?!\/shm\/)|etc|proc|sys|System|Library)(\/|$)/;
  const unprefixed = path.replace(/^\/private(?=\/)/, "");
  return itself.test(unprefixed) || withAllInIt.test(unprefixed);
}

/** A path as Git Bash reads it and as Claude Code stores it. Elsewhere a backslash is an ordinary character. */
export function withForwardSlashes(path: string, system: System = SYSTEM): string {
  return system === "windows" ? path.replaceAll("\\", "/") : path;
}

/** A name or path in the form in which the system compares it. macOS also equates the two ways of writing "é". */
export function comparableName(name: string, system: System = SYSTEM): string {
  if (system === "darwin") return name.normalize("NFC").toLowerCase();
  return system === "windows" ? name.toLowerCase() : name;
}

/** Whether two absolute paths are one by their spelling. No link is followed. */
export function isSamePath(left: string, right: string | undefined, system: System = SYSTEM): boolean {
  if (right === undefined) return false;
  return pathsOf(system).relative(comparableName(left, system), comparableName(right, system)) === "";
}

/** Whether Windows takes a file name for a device. It is refused everywhere, since state travels through git. */
export function isDeviceName(name: string): boolean {
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name);
}

/** A variable from a copy of the environment. Windows ignores the case of names, and spells `PATH` as `Path`. */
export function variableIn(env: Environment, name: string, system: System = SYSTEM): string | undefined {
  if (system !== "windows") return env[name];
  // Where one environment was laid over another, both spellings may be there, and the later one is meant.
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

const USER_FOLDERS = {
  config: { xdg: "XDG_CONFIG_HOME", windows: "APPDATA", underHome: ".config" },
  state: { xdg: "XDG_STATE_HOME", windows: "LOCALAPPDATA", underHome: ".local/state" },
};

/** Where the user's programs keep their settings or state. There is none for a user without a home. */
export function userBaseFolder(
  kind: keyof typeof USER_FOLDERS,
  env: Environment,
  system: System = SYSTEM,
): string | undefined {
  const { xdg, windows, underHome } = USER_FOLDERS[kind];
  const { isAbsolute, resolve } = pathsOf(system);
  const home = variableIn(env, homeVariable(system), system);
  const named = (system === "windows" ? [xdg, windows] : [xdg]).map((name) => variableIn(env, name, system));
  return named.find((folder) => folder && isAbsolute(folder)) ?? (home?.trim() ? resolve(home, underHome) : undefined);
}

/** The names to look for bash under. On a Windows `PATH` it is usually WSL's launcher, so it is sought beside git. */
export function bashCandidates(git: string | undefined, system: System = SYSTEM): string[] {
  if (system !== "windows") return ["bash"];
  return git ? ["..", "../.."].map((up) => win32.join(win32.dirname(git), up, "bin", "bash.exe")) : [];
}

/** One of Windows's own programs by its full path, so that neither `PATH` nor a project can supply another. */
export function windowsProgram(name: "taskkill" | "powershell", env: Environment): string {
  const folder = name === "powershell" ? "System32\\WindowsPowerShell\\v1.0" : "System32";
  return win32.join(variableIn(env, "SystemRoot", "windows") ?? "C:\\Windows", folder, `${name}.exe`);
}

/** Whether `/bin/sh` is there to run a line. */
export function hasPosixShell(system: System = SYSTEM): boolean {
  return system !== "windows";
}

function pathsOf(system: System): typeof posix {
  return system === "windows" ? win32 : posix;
}
