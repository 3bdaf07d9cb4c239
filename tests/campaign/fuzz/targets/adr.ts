import { parseMadr, type PortableDecision, renderMadr, wasEdited } from "../../../../src/decision_state/adr/madr.ts";
import { parseAdr } from "../../../../src/decision_state/adr/parse.ts";
import { STATUSES } from "../../../../src/decision_state/model/entry.ts";
import { withLineFeeds } from "../../../../src/shared/storage/text_file.ts";
import type { Random } from "../../random.ts";
import { expect, expectSame } from "../../expect.ts";
import type { Target } from "../fuzz_target.ts";

const NYGARD = `# 4. Keep tides in one table

Date: 2021-03-09

## Status

Accepted

Supersedes [2. One table a port](0002-one-table-a-port.md)

## Context

Joins were slow. <!-- measured -->

\`\`\`sql
# not a heading
\`\`\`

## Decision

We will keep one table.

## Consequences

- Simpler queries
- A larger index
`;

const MADR = `---
status: superseded by [ADR-0009](0009-cache.md)
date: 9 March 2021
tags: [storage, "speed"]
---
# ADR-0005: Cache the charts

## Considered Options

* A disk cache
* None

## Decision Outcome

Chosen option: "A disk cache", because it survives a restart.

### Consequences

* Good, because it is fast

## Pros and Cons of the Options

### None

* Bad, because it is slow
`;

const TABLE = `Draw with SVG
=============

| Status | Date | Deciders |
|---|:-:|---|
| **Proposed**, not implemented | 03/09/2021 | the team |

**Superseded-by**: ADR 12

Decision
--------

1. Use SVG.
`;

const ASCIIDOC = `= 6. Cartes hors ligne
:revdate: 2021-03-09

|===
|Statut |Remplacé par xref:0009-cache.adoc[ADR 9]
|===

== Décision

. Garder *une* carte.

----
== pas un titre
----
`;

const RST = `Sound the horn
##############

:Date: 9. März 2021

.. list-table::

   * - Status
     - 已弃用

Decision
********

See :doc:\`0002-bell\` and \`the rules <https://example.com>\`_::

    horn.sound()

.. note:: In fog only.
`;

// deno-fmt-ignore
const TOKENS = [
  "# ", "## ", "### ", "## Status\n", "## Decision Outcome\n", "### Rationale\n", "---\n", "+++\n", "===\n", "```\n", "~~~\n", "<!--", "-->",
  "Status: ", "Date: ", "not ", "superseded by ", "Supersedes ", "ADR-", "[a](", "| ", "**", "- ", "> ", "    ", "2021-13-45", "May 2020",
  "decision-id: a\ndecision-checksum: b\n", "&a ", "*a", "!!binary ",
  "== ", "|===\n", "----\n", ":status: ", "ifdef::a[]\n", "{a}", ".. ", ".. code::\n", "::\n", "+--+\n", "== ==\n", "`", "ersetzt durch ", "：",
];

export const adr: Target = {
  name: "decision records",
  inputs: 50_000,
  samples: [NYGARD, MADR, TABLE, ASCIIDOC, RST],
  tokens: TOKENS,
  check(input: string, random: Random): boolean {
    const text = withLineFeeds(input);
    parseMadr(text);
    const name = random.pick(["0004-tides", "2021-03-09-tides", "x"]);
    const { title, status, date, untitled } = parseAdr(
      text,
      name,
      random.pick(["markdown", "asciidoc", "rst"] as const),
    );
    expect(/^[^\n]{1,200}$/.test(title), "The title is not one short line");
    expect(STATUSES.includes(status), "The status is none of the known ones");
    expect(date === undefined || new Date(date).toISOString().startsWith(date.slice(0, 10)), "The date is no day");
    return !untitled;
  },
};

const LONGEST_ARGUMENT = 8000;

/** Text in one field of an exported decision must come back, and must not reach into any other. */
export const exportedAdr: Target = {
  name: "exported records",
  inputs: 6000,
  samples: ["We will keep one table.", "First:\n\n- a `b`\n- <c>\n\n```sh\n# d\n```\n\nThen ![e](f)."],
  tokens: TOKENS,
  async check(input: string, random: Random): Promise<boolean> {
    const text = withLineFeeds(input).slice(0, LONGEST_ARGUMENT).trim();
    if (!text) return false;
    const plain = {
      decision: "D",
      rationale: "R",
      context: "C",
      alternatives: [],
      consequences: ["Q"],
      tags: ["t"],
      files: [],
      applies_when: [],
    };
    const fields = { ...plain, [random.pick(["decision", "rationale", "context"])]: text };
    const decision: PortableDecision = {
      id: "dec-1",
      title: "T",
      status: "accepted",
      fields,
      supersedes: [],
      supersededBy: [],
    };
    const page = await renderMadr(decision, []);
    expectSame(parseMadr(page), decision, "It reads back differently");
    expect(!await wasEdited(page), "It counts as edited");
    return true;
  },
};
