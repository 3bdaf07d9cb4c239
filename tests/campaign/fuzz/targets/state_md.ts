import { appendLine } from "../../../../src/gdd_state/document/items.ts";
import { DECISIONS, entryLine, lookUp } from "../../../../src/gdd_state/document/entries.ts";
import { BLOCK_NAMES, type StateDocument, toDocument } from "../../../../src/gdd_state/document/frame.ts";
import { readState } from "../../../../src/gdd_state/document/read_state.ts";
import { lineWarnings } from "../../../../src/gdd_state/document/warnings.ts";
import { SourceText } from "../../../../src/gdd_state/document/source_text.ts";
import { stateSchema } from "../../../../src/gdd_state/state.ts";
import { cleanText } from "../../../../src/gdd_state/text_rules.ts";
import { ToolError } from "../../../../src/shared/errors.ts";
import { sameBytes } from "../../../../src/shared/storage/files.ts";
import sample from "../../../fixtures/gdd_state/STATE-1.0.md" with { type: "text" };
import type { Random } from "../../random.ts";
import { expect, expectSame } from "../../expect.ts";
import type { Target } from "../fuzz_target.ts";
import { mutate } from "../mutate.ts";

const encoder = new TextEncoder();

function unlessRefused<T>(code: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ToolError && error.code === code) return undefined;
    throw error;
  }
}

function parse(bytes: Uint8Array): StateDocument | undefined {
  return unlessRefused("PARSE_ERROR", () => toDocument(SourceText.from(bytes)));
}

/** Whether `after` is `before` with something put in at one place. */
function onlyGrew(before: Uint8Array, after: Uint8Array): boolean {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  return sameBytes(before.subarray(same), after.subarray(after.length - before.length + same));
}

function checkAnEdit(document: StateDocument, bytes: Uint8Array, random: Random): void {
  const text = cleanText(mutate(random, stateMd, "Use metres")) || "Use feet";
  const decision = { id: lookUp(document, DECISIONS).nextId, text, status: "locked" as const };
  const edited = unlessRefused(
    "VALIDATION_OPEN_COMMENT",
    () => appendLine(document, "decisions", entryLine(DECISIONS, decision)),
  );
  if (!edited) return;
  const saved = parse(edited.source.toBytes());
  expect(saved, "Adding a decision made the file unreadable");
  const state = readState(document);
  expectSame(
    readState(saved),
    { ...state, decisions: [...state.decisions, decision] },
    "An added decision reads wrongly",
  );
  expect(onlyGrew(bytes, saved.source.toBytes()), "Adding a decision changed other bytes");
}

export const stateMd: Target = {
  name: "STATE.md",
  inputs: 140_000,
  samples: [sample, "---\nstage: brief\n---\n<position>\nstage: brief\n</position>"],
  // deno-fmt-ignore
  tokens: [
    ...BLOCK_NAMES.flatMap((name) => [`<${name}>\n`, `</${name}>\n`]), "---\n", "<!--", "-->", "<!--\n", "D-1: ", "M-01: ",
    " (locked)", " | status: fail", "[plan] [2026-01-01]: ", "wave: ", "- ", "  ", ' a="b"', "/>", "<sketch ", "<run ",
  ],
  check(input: string, random: Random): boolean {
    const bytes = encoder.encode(input);
    const isUtf8 = !random.oneIn(8);
    if (!isUtf8) bytes[2 + random.below(bytes.length)] = 128 + random.below(128);
    const document = parse(bytes);
    if (!document) return false;
    expect(sameBytes(document.source.toBytes(), bytes), "Saving it unchanged changes it");
    if (random.oneIn(2)) checkAnEdit(document, bytes, random);
    else if (random.oneIn(2) || !isUtf8 || /\r|^\ufeff/.test(input)) {
      expect(stateSchema.safeParse(readState(document)).success, "The state does not fit its schema");
      const lines = document.source.lines.length;
      expect(lineWarnings(document).every(({ line }) => line >= 1 && line <= lines), "A warning names no line");
    } else {
      const windows = parse(encoder.encode(`\ufeff${input.replaceAll("\n", "\r\n")}`));
      expectSame(windows && readState(windows), readState(document), "It reads differently with a BOM and CRLF");
    }
    return true;
  },
};
