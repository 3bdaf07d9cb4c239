// What the server measured for a task. Without a proof, a run is never called RED or GREEN.
import type { ComponentChildren, JSX } from "preact";
import { counted } from "../../../../shared/amounts.ts";
import type { TaskDetail } from "../../api_types.ts";
import { dotted, shortHash } from "../format.ts";
import { CodeBlock } from "../parts/code_block.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { bullets, Part, Rows } from "../parts/layout.tsx";
import { Badge, Mark, type Tone } from "../parts/marks.tsx";

type Proof = NonNullable<TaskDetail["proof"]>;

const ICONS: Partial<Record<Tone, IconName>> = { good: "pass", warn: "warning", bad: "fail" };

export function Checks({ task }: { task: TaskDetail }): JSX.Element {
  const { status, proof, stepsTaken } = task;
  // What earlier work failed is among the attempts' findings, and what it passed says nothing of this work.
  const review = stepsTaken.includes("review") ? task.review : null;
  const quality = stepsTaken.includes("gate") ? task.quality : [];
  return (
    <Part title={status === "DONE" ? "Proof" : "Checks"}>
      {(status === "DONE" || review || quality.length > 0) && (
        <div class="checks">
          {status === "DONE" && !proof && <Check tone="bad" title="It is marked as done, but has no proof" />}
          {proof && <ProvenTests proof={proof} />}
          {proof?.red && <Untested proof={proof} />}
          {proof && <Warnings proof={proof} />}
          {review
            ? (
              <Check
                tone={review.verdict === "FAIL" ? "bad" : "good"}
                title={review.verdict === "FAIL" ? "The reviewer rejected it" : "The reviewer passed it"}
                isOpen
              >
                {bullets(review.findings)}
              </Check>
            )
            : proof && <Check tone="plain" title="No review was recorded" />}
          {quality.map((run) => <Quality key={run.command} run={run} />)}
        </div>
      )}
    </Part>
  );
}

function ProvenTests({ proof: { red, fail_to_pass, pass_to_pass, green_exit_code } }: { proof: Proof }): JSX.Element {
  if (green_exit_code === null) return <Check tone="plain" title="This task has no test command" />;
  if (!red) {
    const passed = pass_to_pass?.length ? ` (${counted(pass_to_pass.length, "test")})` : "";
    return <Check tone="good" title={`What passed before still passes${passed}. No new test was required`} />;
  }
  if (!fail_to_pass?.length) {
    return <Check tone="good" title="The test command went from failing to passing. No test names were recorded" />;
  }
  return (
    <Check tone="good" title={`${counted(fail_to_pass.length, "test")} went from failing to passing`} isOpen>
      <Rows items={fail_to_pass} first={10} row={(name) => <span class="mono">{name}</span>} />
    </Check>
  );
}

function Untested({ proof: { untested } }: { proof: Proof }): JSX.Element {
  if (!untested) return <Check tone="plain" title="What no test notices was not measured" />;
  if (untested.length === 0) return <Check tone="plain" title="No untested change was found" />;
  return (
    <Check tone="warn" title={`${counted(untested.length, "change")} that no test notices`} isOpen>
      <Rows
        items={untested}
        first={10}
        row={({ file, line, name }) => <span class="mono">{file}:{line} {name}</span>}
      />
    </Check>
  );
}

function Warnings({ proof }: { proof: Proof }): JSX.Element | null {
  // That warning repeats the list of untested changes.
  const warnings = proof.warnings?.filter((text) => !text.startsWith("No test notices")) ?? [];
  if (warnings.length === 0) return null;
  return <Check tone="warn" title={counted(warnings.length, "warning")} isOpen>{bullets(warnings)}</Check>;
}

function Quality({ run: { command, exit_code, passed, output } }: { run: TaskDetail["quality"][number] }): JSX.Element {
  const [tone, result]: [Tone, string] = !passed
    ? ["bad", `failed with exit ${exit_code}`]
    : exit_code === 0
    ? ["good", "passed"]
    : ["warn", `has no new failure, but exits with ${exit_code}`];
  return (
    <Check
      tone={tone}
      title={
        <>
          The quality command <code>{command}</code> {result}
        </>
      }
      isOpen={!passed}
    >
      {output && <CodeBlock name={`Output of ${command}`} text={output} />}
    </Check>
  );
}

function Check(
  { tone, title, isOpen, children }: {
    tone: Tone;
    title: ComponentChildren;
    isOpen?: boolean;
    children?: ComponentChildren;
  },
): JSX.Element {
  const head = (
    <>
      <Mark tone={tone} icon={ICONS[tone] ?? "pending"} />
      <span class="row-title">{title}</span>
    </>
  );
  if (!children) return <div class="row">{head}</div>;
  return (
    <details open={isOpen}>
      <summary class="row">
        {head}
        <Icon name="next" />
      </summary>
      <div class="check-body">{children}</div>
    </details>
  );
}

export function TestRuns({ task }: { task: TaskDetail }): JSX.Element | null {
  if (!task.test_command) return null;
  return (
    <Part title="Test runs">
      <p>
        <code>{task.test_command}</code>
      </p>
      <div class="runs">
        {task.kind === "tdd" && <TestRun task={task} step="red" />}
        <TestRun task={task} step="green" />
      </div>
    </Part>
  );
}

function TestRun({ task, step }: { task: TaskDetail; step: "red" | "green" }): JSX.Element {
  const name = step === "red" ? "Before the change" : "After the change";
  const [exitCode, output, commit] = [task[`${step}_exit_code`], task[`${step}_output`], task.proof?.[step]];
  const isOutdated = exitCode !== null && !task.stepsTaken.includes(step);
  const [tone, verdict] = verdictOf(step, exitCode, task.proof !== null);
  const facts = [name, exitCode !== null && `exit ${exitCode}`, commit && shortHash(commit)];
  return (
    <div class="run">
      <h4>
        <Badge tone={tone}>{verdict}</Badge>{" "}
        <span class="detail">{dotted(...facts, isOutdated && "from an earlier attempt")}</span>
      </h4>
      {output === null
        ? <p class="none">{exitCode === null ? "Not run yet." : "Its log is not in this checkout."}</p>
        : <CodeBlock name={name} text={output || "It printed nothing."} />}
    </div>
  );
}

function verdictOf(step: "red" | "green", exitCode: number | null, isProven: boolean): [Tone, string] {
  if (isProven) return step === "red" ? ["bad", "RED"] : ["good", "GREEN"];
  if (exitCode === null) return ["plain", "No result"];
  if (exitCode === 0) return ["plain", "Passed"];
  // The tests are meant to fail before the change.
  return [step === "red" ? "plain" : "bad", "Failed"];
}
