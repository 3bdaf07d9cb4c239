/**
 * What the text of JavaScript, TypeScript, Python, Go and Rust files means, read with real parsers. Nothing here touches
 * a file or starts a process.
 *
 * @module
 */
export {
  compareInlineTests,
  graftInlineTests,
  mayHoldInlineTests,
  splitInlineTests,
  testModuleFiles,
} from "./inline_tests.ts";
export type { FileChange } from "./parse.ts";
export { changesOnlyImports, changesOnlyProse, isProse } from "./prose.ts";
