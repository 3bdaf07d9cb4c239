import * as fc from "fast-check";
import { dateIn } from "../../src/decision_state/adr/dates.ts";
import { parseMadr, renderMadr } from "../../src/decision_state/adr/madr.ts";
import { parseAdr } from "../../src/decision_state/adr/parse.ts";
import { assert } from "../support/assert.ts";

Deno.test("title, status and date are read from every common layout", () => {
  const layouts = [
    "# 7. Use queues\n\nDate: 2024-03-05\n\n## Status\n\nAccepted\n",
    "# Use queues\n\n* Status: accepted\n* Deciders: the team\n* Date: 2024-3-5\n",
    "---\n# a comment\nstatus: { accepted }\ndate: March 5, 2024\ninformed: {who: [\n---\n# Use queues\n",
    '---\ntitle: "ADR-007: Use queues"\nStatus: "Approved"\ndate: 2024-03-05T10:00:00Z\n---\n## Context\n',
    '+++\ntitle = "Use queues"\nstatus = "adopted"\ndate = 2024-03-05\n+++\n',
    "# ADR 7 – Use queues\n\n| | |\n|---|---|\n| **Status** | ✅ Implemented |\n| **Date** | 5th March 2024 |\n",
    "# Use queues\n\n| Date | Status |\n|:--|--|\n| 05.03.2024 | ACCEPTED |\n",
    "Use queues\n==========\n\n**Date:** 2024/03/05\n\nStatus\n------\n\n*Accepted*\n",
    "<!-- Status: rejected -->\n#7. Use queues\n\n## Status: Accepted (2024-03-05)\n\n```\n# Status\nrejected\n```\n",
    "#\u00a07.\u00a0Use\u00a0queues \n\nDate:\u00a02024-03-05\n\n##\u00a0Status \n\nAccepted\n",
    "# ADR-NNNN: Title\n\n## Summary\n\n| Field | Value |\n|--|--|\n| Status | Accepted |\n| Date | 2024-03-05 |\n",
    "# NUMBER. TITLE\n\nDate: 2024-03-05\nStatus: accepted\n",
    "# {short title}\n\n**Status**\n\nAccepted\n\n**Date**: 2024-03-05\n",
  ];
  for (const text of layouts) {
    const { title, status, date } = parseAdr(text, "0007-use-queues");
    assert.deepEqual([title, status, date], ["Use queues", "accepted", "2024-03-05"], text);
  }
  assert.equal(parseAdr("# 3 replicas at least", "0007-replicas").title, "3 replicas at least");
});

Deno.test("the first status word counts, unless it is negated or one of a list of choices", () => {
  const wordings = {
    proposed: [
      "Proposed, not implemented yet",
      "Pending",
      "Draft\n\nThe team has approved the budget.",
      "Proposé",
      "承認待ち",
      "{proposed}",
      "Proposed; supersedes ADR-2",
      "- [x] Proposed\n- [ ] Accepted",
    ],
    accepted: [
      "Accepted\n\nNot implemented yet.",
      "Accepted, partly superseded by ADR-9",
      "Accepted\n\nSuperseded by: N/A",
      "~~Proposed~~ Accepted",
      "Draft → Accepted",
      "Accepted\n\nThe old client was superseded by version 2, and is deprecated.",
      "Accepted. Superseded files are kept for 30 days.",
      "Accepted\n\nADR-3 was superseded by ADR-4.",
      "> A decision is proposed until it is accepted or superseded.\n\nAccepted",
      "- 2024-01-05 Proposed\n- 2024-02-01 Accepted",
      "This ADR has been accepted.",
      "Aceptada",
      "Принято",
      "承認済み",
      "승인됨",
      "Accepted and implemented, or at least adopted",
      "Accepted\n\nThis superseded [2. Old](0002-old.md).",
      "Accepted; section 3 is superseded by ADR-9",
      "Accepted, superseded by ADR-9 for the billing part only",
    ],
    rejected: [
      "Rejected (was proposed in May)",
      "Withdrawn (was accepted)",
      "Declined",
      "Reverted\n\nIt was accepted.",
      "❌ Abgelehnt",
      "已拒绝",
    ],
    deprecated: ["Deprecated", "Dépréciée", "Устарело", "廃止"],
    superseded: [
      "Superceded",
      "Accepted\n\nSuperseded by [9. Next](0009-next.md)",
      "superseded by ADR-0009",
      "Accepted, later superseded",
      "Accepté\n\nRemplacé par ADR-9",
    ],
    unknown: [
      "",
      "Not-Implemented",
      "Not yet approved",
      "Unaccepted",
      "experimental",
      "Parked\n\nThe team has approved the budget.",
      "Nobody has approved this",
      "Final review on Monday",
      "Decided against",
      "Nicht akzeptiert",
      "未接受",
      "- Proposed\n- Accepted\n- Rejected\n- Superseded by ADR-1",
      "Partly superseded",
      "Superseded in part by ADR-9",
      "{proposed | accepted | superseded by ADR-1}",
      "Proposed / Accepted / Rejected",
    ],
  };
  for (const [status, texts] of Object.entries(wordings)) {
    for (const text of texts) {
      const adr = parseAdr(`# T\n\n## Status\n\n${text}\n\n## Context\n\nLog4j was superseded by 2 others.`, "t");
      assert.deepEqual([adr.status, adr.statusText ?? ""], [status, text]);
    }
  }
});

Deno.test("supersede links are read from the status, labels and sentences about the record itself", () => {
  const { claims } = parseAdr(
    "---\nstatus: accepted; supersedes ADR-0001 and 2, see ADR-3\nsuperseded_by: 0009\n---\n# T\n\n" +
      "This ADR in part supersedes [4](0004-a.md).\n\nThat one supersedes ADR 5.\n\n## Links\n\n* Supersedes [Six](0006-b.md#x)\n",
    "t",
  );
  assert.deepEqual(claims, {
    isSuperseded: true,
    supersededBy: [{ number: 9 }],
    supersedes: [{ number: 1 }, { number: 2 }, { link: "0006-b.md#x" }],
  });
});

Deno.test("a successor is read in other languages, whichever side of the verb it stands on", () => {
  const claimsOf = (status) => parseAdr(`# T\n\n## Status\n\n${status}\n`, "t").claims;
  for (const status of ["Ersetzt durch ADR-9", "Durch ADR-9 ersetzt", "Substituída por ADR 9", "被 ADR-9 取代"]) {
    assert.deepEqual(claimsOf(status), { isSuperseded: true, supersededBy: [{ number: 9 }], supersedes: [] }, status);
  }
  for (const status of ["Akzeptiert, ersetzt ADR-2", "Accepté\n\nRemplace l'ADR 2"]) {
    assert.deepEqual(claimsOf(status), { isSuperseded: false, supersededBy: [], supersedes: [{ number: 2 }] }, status);
  }
});

Deno.test("other languages and markups give the same record", () => {
  const records = {
    markdown: [
      "# 7. Queues\n\n**Datum:** 5. März 2024 | **Status:** Abgelehnt\n\n## Kontext\n\nWhy.\n\n## Entscheidung\n\nUse `q`.\n",
      "# Queues\n\nFecha: 5 de marzo de 2024\n\n## Estado\n\nRechazada\n\n## Contexto\n\nWhy.\n\n## Decisión\n\nUse `q`.\n",
      "# Queues\n\n- Дата: 5 марта 2024\n- Статус: Отклонено\n\n## Контекст\n\nWhy.\n\n## Решение\n\nUse `q`.\n",
      "# Queues\n\n日付：2024年3月5日\n\n## ステータス\n\n却下\n\n## 背景 / Context\n\nWhy.\n\n## 決定\n\nUse `q`.\n",
      "# Queues\n\n## Changelog\n\n- 2024-04-01: Edited\n- 2024-03-05: Drafted\n\n## Status\nDeclined\n---\n## Context\n\nWhy.\n\n## Decision\n\nUse `q`.\n",
      "# Queues\n\n- **Status:** Rejected\n- **Date:** 2024-03-05\n- **Context:** Why.\n- **Decision:**\n  Use `q`.\n",
    ],
    asciidoc: [
      "= 7. Queues\n:revdate: 2024-03-05\n:status: rejected\n\n== Context\n\nWhy.\n\n== Decision\n\nUse `q`.\n",
      "= Queues\nA Writer\nv1.0, 2024-03-05\n\nStatus:: Rejected\n\n== Context\n\n// Note\nWhy.\n\n== Decision\n\nUse `q`.\n",
      "= Queues\n\n|===\n|Status |Rejected\n|Date |2024-03-05\n|===\n\n== Context\n\nWhy.\n\n== Decision\n\nUse `q`.\n",
      '= Queues\n\n[cols="1h,3"]\n|===\n|Status\na|*Rejected*\n\n|Date\n|2024-03-05\n|===\n\n== Context\n\nWhy.\n\n== Decision\n\nUse `q`.\n',
    ],
    rst: [
      "######\nQueues\n######\n\n:Date: 2024-03-05\n:Status: Rejected\n\nContext\n#######\n\nWhy.\n\nDecision\n########\n\nUse ``q``.\n",
      "Queues\n------\n\n.. list-table::\n   :widths: 1 3\n\n   * - Status\n     - Rejected\n   * - Created\n     - 2024-03-05\n\n" +
      "Context\n=======\n\n.. A comment\n   that goes on\n\nWhy.\n\nDecision\n========\n\nUse :mod:`q`.\n",
    ],
  };
  for (const [markup, texts] of Object.entries(records)) {
    for (const text of texts) {
      const { title, status, date, fields: { context, decision } } = parseAdr(text, "0007-x", markup);
      assert.deepEqual([title, status, date, context, decision], [
        "Queues",
        "rejected",
        "2024-03-05",
        "Why.",
        "Use `q`.",
      ], text);
    }
  }
  const rst =
    "Queues\n======\n\nSee `the guide`_ and :doc:`0002-old`::\n\n    Status\n    ------\n\n.. _the guide: https://example.com/\n";
  assert.equal(
    parseAdr(rst, "x", "rst").text,
    "See [the guide](https://example.com/) and [0002-old](0002-old.rst):\n\n```\nStatus\n------\n```",
  );
});

Deno.test("a status or a changelog is never the decision, and the chosen option is no alternative", () => {
  const head = "# Queues\n\nStatus: Accepted\nDate: 2024-03-05\n\n";
  const decisions = {
    "": "Queues",
    "We queue all mail.": "We queue all mail.",
    "[Original text](https://example.com/queues)": "Queues",
    "## Revision history\n\n### May\n\nWe wrote the first draft.\n\n## Design\n\nWe queue all mail.":
      "We queue all mail.",
    "## Tila\n\nHyväksytty\n\n## Päätös\n\nJonotamme kaiken postin.": "Jonotamme kaiken postin.",
    "## Decision\n\nAccepted\n\n## Proposal\n\nWe queue all mail.": "We queue all mail.",
    "## Decision\n\n### Status\n\nAccepted\n\n### Mail\n\nQueue it.": "### Mail\n\nQueue it.",
  };
  for (const [body, decision] of Object.entries(decisions)) {
    assert.equal(parseAdr(head + body, "x").fields.decision, decision);
  }
  const madr =
    "## Considered Options\n\n* [Redis](https://redis.io)\n* Cron\n\n## Decision Outcome\n\nChosen option: redis, because";
  assert.deepEqual(parseAdr(head + madr, "x").fields.alternatives, [{ option: "Cron" }]);
});

Deno.test("a date that is impossible or ambiguous is no date", () => {
  for (const text of ["2024-023-2706", "2024-02-30", "01/02/2024", "YYYY-MM-DD", "March 2024"]) {
    assert.equal(dateIn(text), undefined, text);
  }
  assert.deepEqual([dateIn("13/02/2024"), dateIn("02/13/2024")], ["2024-02-13", "2024-02-13"]);
});

Deno.test("any decision reads back from its MADR file exactly", async () => {
  const piece = fc.constantFrom(
    "word",
    "é 認証",
    " ",
    "  ",
    "\n",
    "\n\n",
    "## Decision Outcome",
    "### Consequences",
    "# ",
    "#",
    "- ",
    "1. ",
    "---",
    "===",
    "```",
    "~~~",
    "`",
    "\\",
    "<!--",
    "-->",
    "<b>",
    "![a](b)",
    "> ",
    '"',
    ": ",
    'Chosen option: "x".',
    "|",
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join("").trim() || "text");
  const texts = fc.array(text, { maxLength: 3 });
  const optional = fc.option(text, { nil: undefined });
  const plain = (value) => JSON.parse(JSON.stringify(value));
  const fields = fc.record({
    decision: text,
    rationale: optional,
    context: optional,
    alternatives: fc.array(fc.record({ option: text, reason: optional }), { maxLength: 3 }),
    consequences: texts,
    tags: texts,
    files: texts,
    applies_when: texts,
  });
  await fc.assert(
    fc.asyncProperty(text, fields, optional, optional, async (title, fields, text, statusText) => {
      const decision = {
        id: "dec-1",
        title: title.replace(/\s+/g, " "),
        status: "accepted",
        date: "2026-01-02T03:04:05.678Z",
        fields,
        supersedes: ["a"],
        supersededBy: [],
        text,
        statusText,
      };
      assert.deepEqual(plain(parseMadr(await renderMadr(decision, ["A note"]))), plain(decision));
    }),
    { seed: 4, numRuns: 400 },
  );
});
