// What differs between Linux, macOS and Windows. Each function takes the system, so any of them can be tested here.

export type System = typeof Deno.build.os;

export const SYSTEM: System = Deno.build.os;

/** Windows cannot open a folder as a file, so it can neither fsync nor lock one. */
export function canOpenFolders(system: System = SYSTEM): boolean {
  return system !== "windows";
}

/** Whether a file that we hold open can be renamed over, and still be read through that handle. */
export function canReplaceOpenFiles(system: System = SYSTEM): boolean {
  return system !== "windows";
}

/** Windows refuses a rename for a moment while a scanner or editor has the target open. */
export function isPassingRenameRefusal(code: string | undefined, system: System = SYSTEM): boolean {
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
