// A feature of five tasks for a scripted agent, for the review page's tests and screenshots. `amounts` needs two
// attempts, `dates` is BLOCKED after three, `download` waits for it, and no task covers the spec's last section.
import { delimiter, dirname } from "node:path";
import { node22 } from "./outside_tools.ts";
import type { Scratch } from "./scratch.ts";
import type { Script, Turn } from "./scripted_agent.ts";

export const BRIEF = "Export invoices as CSV";

/** Node runs the tasks' tests. */
export async function pathWithNode(project: Scratch): Promise<string> {
  return [dirname(await node22()), project.env.PATH].join(delimiter);
}

function task(id: string, title: string, body: string, covers: string, depends_on: string[] = []): object {
  const file = `export/${id}.test.mjs`;
  const test_command = `node --test ${file}`;
  return { id, title, body, kind: "tdd", test_files: [file], test_command, covers: [covers], depends_on };
}

/** `cases` gives the arguments and the expected result under each test's name. */
function tests(id: string, name: string, cases: Record<string, [string, string]>): Turn {
  const lines = Object.entries(cases).map(([title, [input, expected]]) =>
    `test("${title}", () => {\n  assert.equal(${name}(${input}), ${expected});\n});\n`
  );
  const imports = `import assert from "node:assert/strict";\nimport { test } from "node:test";\n` +
    `import { ${name} } from "./${id}.mjs";\n`;
  return { write: { [`export/${id}.test.mjs`]: [imports, ...lines].join("\n") }, cost_usd: 0.08 };
}

export function source(id: string, text: string): Turn {
  return { write: { [`export/${id}.mjs`]: text }, cost_usd: 0.14 };
}

const AMOUNTS = `export function formatAmount(cents) {
  const sign = cents < 0 ? "-" : "";
  return sign + (Math.abs(cents) / 100).toFixed(2);
}

export function currencyOf(invoice) {
  return invoice.currency ?? "EUR";
}
`;

const DATES = "export function formatDate(time) {\n  return new Date(time).toISOString().slice(0, 10);\n}\n";
const WRONG_DATES = source("dates", DATES.replace("toISOString", "toUTCString"));

/** What `dates` needs to be DONE. */
export const RIGHT_DATES = source("dates", DATES);

const SECTIONS = [
  { title: "Values", text: "- Amounts have **two decimals** and no symbol.\n- Dates are `YYYY-MM-DD`, in UTC." },
  { title: "File format", text: "One row for each invoice, quoted as in RFC 4180." },
  { title: "Download", text: "The file is named after the day of the export." },
  { title: "Email delivery", text: "The file is sent to the accountant each month." },
];

export const INVOICE_EXPORT: Script = {
  interviewer: [
    { output: { questions: ["Who reads the file?"] }, cost_usd: 0.02 },
    { output: { questions: [] }, cost_usd: 0.02 },
  ],
  spec_writer: { output: { sections: SECTIONS }, cost_usd: 0.05 },
  planner: {
    cost_usd: 0.06,
    output: {
      tasks: [
        task("amounts", "Format amounts", "Export `formatAmount(cents)`. A refund is negative.", "values"),
        task("quoting", "Quote fields", "Export `quote(text)`.", "file-format"),
        task("dates", "Format dates", "Export `formatDate(time)`.", "values"),
        task("rows", "Write one row for each invoice", "Export `row(invoice)`.", "file-format", ["amounts", "quoting"]),
        task("download", "Name the download", "Export `fileName(time)`.", "download", ["rows", "dates"]),
      ],
      quality_commands: ["node --test", "! grep -rn TODO export"],
    },
  },
  "tester:amounts": tests("amounts", "formatAmount", {
    "an amount has two decimals": ["1250", '"12.50"'],
    "a refund is negative": ["-5", '"-0.05"'],
  }),
  "implementer:amounts": [
    source("amounts", AMOUNTS.replace("sign + ", "sign.slice(1) + ")),
    source("amounts", AMOUNTS),
  ],
  "tester:quoting": tests("quoting", "quote", { "a comma is quoted": ['"a,b"', `'"a,b"'`] }),
  "implementer:quoting": source("quoting", 'export const quote = (text) => `"${text.replaceAll(\'"\', \'""\')}"`;\n'),
  "tester:dates": tests("dates", "formatDate", { "a date is the day in UTC": ["0", '"1970-01-01"'] }),
  "implementer:dates": [WRONG_DATES, source("dates", `${DATES}// TODO: time zones\n`), WRONG_DATES],
  "tester:rows": tests("rows", "row", { "a row has a name and an amount": ['{ name: "A", cents: 1 }', `'"A",0.01'`] }),
  "implementer:rows": source(
    "rows",
    'import { formatAmount } from "./amounts.mjs";\nimport { quote } from "./quoting.mjs";\n\n' +
      "export const row = ({ name, cents }) => `${quote(name)},${formatAmount(cents)}`;\n",
  ),
  "tester:download": tests("download", "fileName", { "the name holds the day": ["0", '"1970-01-01.csv"'] }),
  "implementer:download": source(
    "download",
    'import { formatDate } from "./dates.mjs";\n\nexport const fileName = (time) => `${formatDate(time)}.csv`;\n',
  ),
  reviewer: { output: { verdict: "PASS", findings: [] }, cost_usd: 0.04 },
};
