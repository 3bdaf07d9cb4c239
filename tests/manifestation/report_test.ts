import { marked } from "marked";
import { readProject } from "../../src/manifestation/project/project.ts";
import { renderReport } from "../../src/manifestation/project/report.ts";
import { assert } from "../support/assert.ts";
import { FIXTURES, projectTest } from "../support/project.ts";

projectTest(
  "report.md shows users' text as typed, and says when its review is of an earlier commit",
  async (scratch) => {
    await scratch.exec(["cp", "-R", `${FIXTURES}/manifestation/format_2/projects`, ".manifestation"]);
    const project = readProject({ root: scratch.root, id: "build-sums-5f9dc3" });
    const typed = "<!-- ![a](https://example.invalid/a.png) __init__.py a*b*c ~x~ &lt; snake_case \\. `";
    project.state.brief = `Add sums\r\n${typed}`;
    project.state.final_review = { verdict: "FAIL", findings: [typed], commit: "1".repeat(40) };

    const report = renderReport(project);
    const html = marked.parse(report, { gfm: true, async: false });
    assert.doesNotMatch(html, /<(!--|img|strong|em|del)/);
    assert.equal(html.split("__init__.py a*b*c ~x~ &amp;lt; snake_case \\. `").length - 1, 2);
    assert.match(report, /snake_case[^]*Final review: FAIL, of the earlier commit `1{40}`/);
  },
);
