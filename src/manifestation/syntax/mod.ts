/**
 * What the text of JavaScript, TypeScript, Python, Go and Rust files means, read with real parsers. Nothing here touches
 * a file or starts a process.
 *
 * @module
 */
export { addedDefinitions, type Definition, definitions, nameAt } from "./definitions.ts";
export {
  compareInlineTests,
  graftInlineTests,
  mayHoldInlineTests,
  splitInlineTests,
  testModuleFiles,
} from "./inline_tests.ts";
export { type Literal, literals } from "./literals.ts";
export { logicOf } from "./logic.ts";
export { applyEdits, type FileChange } from "./parse.ts";
export { changesOnlyProse, isProse } from "./prose.ts";
