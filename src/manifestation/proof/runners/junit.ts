// JUnit's XML reports, which most runners can write.
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { joinName, type Reading, type Test } from "./reader.ts";

/** Reads the report in a text, which may hold other output around it. */
export function junitXml(text: string): Reading | undefined {
  const [start, end] = [text.search(/<testsuites?[\s>/]/), text.lastIndexOf("</testsuite")];
  if (start === -1 || end < start) return undefined;
  // Runners copy control characters from a test's output, though XML forbids them.
  const xml = text.slice(start, text.indexOf(">", end) + 1).replace(/[^\P{Cc}\t\n]|&#(x1b|27);/giu, "");
  try {
    const cases = testCases(parseXml(`<reports>${xml.replace(/<\?xml.*?\?>/g, "")}</reports>`).children, []);
    return {
      tests: cases.filter(({ isTest }) => isTest),
      broken: cases.filter(({ isTest }) => !isTest).map(({ name }) => name),
    };
  } catch {
    // A report that was cut short says nothing reliable.
    return undefined;
  }
}

function testCases(nodes: readonly unknown[], suites: readonly string[]): (Test & { isTest: boolean })[] {
  return nodes.filter((node) => node instanceof XmlElement).flatMap(({ name: tag, attributes, children }) => {
    const { name = "", classname = "", file } = attributes;
    if (tag !== "testcase") return testCases(children, tag === "testsuite" ? [...suites, name] : suites);
    const has = (...tags: string[]): boolean =>
      children.some((child) => child instanceof XmlElement && tags.includes(child.name));
    // node:test gives every test the class "test", and nests the suites instead.
    const scope = classname && classname !== "test" ? [classname] : [file, ...suites];
    const outcome = has("skipped") ? "skipped" : has("failure", "error") ? "failed" : "passed";
    // An error with no class stands for a file that did not load.
    return [{ name: joinName(...scope, name), outcome, isTest: classname !== "" || !has("error") }];
  });
}
