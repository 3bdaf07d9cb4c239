// What tests need to know about the build: where the checkout and the executables are, and how to start them.
export {
  binaryPath,
  bundlePath,
  commandLine,
  executableNamed,
  EXECUTABLES,
  type Flavour,
} from "../../scripts/lib/executables.ts";
export { CACHE, ROOT, runOrThrow, runVisibly, withTemporaryFolder } from "../../scripts/lib/project.ts";
