// What the server measured for a task. Without a proof, a run is never called RED or GREEN.
import type { ComponentChildren, JSX } from "preact";
import { counted } from "../../../../shared/amounts.ts";
import type { TaskDetail } from "../../api_types.ts";
import { dotted, shortHash } from "../format.ts";
import { Icon, type IconName } from "../parts/icon.tsx";
import { bullets, Part, Rows } from "../parts/layout.tsx";
import { Badge, Mark, type Tone } from "../parts/marks.tsx";

type Proof = NonNullable<TaskDetail["proof"]>;

const ICONS: Record<Tone, IconName> = {
  good: "pass",
  warn: "warning",
  bad: "fail",
  accent: "pending",
  plain: "pending",
};

export function Checks({ task }: { task: TaskDetail }): JSX.Element {
  const { proof, review, quality } = task;
  return (
    <Part title={proof ? "Proof" : "Latest checks"}>
      {(proof || review || quality.length > 0) && (
        <div class="checks">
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
      {output && <pre tabIndex={0} role="group" aria-label={`Output of ${command}`}>{output}</pre>}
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
      <Mark tone={tone} icon={ICONS[tone]} />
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
  const { kind, test_command, proof, red_exit_code, green_exit_code } = task;
  if (!test_command) return null;
  return (
    <Part title="Test runs">
      <p>
        <code>{test_command}</code>
      </p>
      <div class="runs">
        {kind === "tdd" && (
          <TestRun name="Before the change" exitCode={red_exit_code} output={task.red_output} commit={proof?.red}>
            {proof ? <Badge tone="bad">RED</Badge> : <Outcome exitCode={red_exit_code} failure="plain" />}
          </TestRun>
        )}
        <TestRun name="After the change" exitCode={green_exit_code} output={task.green_output} commit={proof?.green}>
          {proof ? <Badge tone="good">GREEN</Badge> : <Outcome exitCode={green_exit_code} failure="bad" />}
        </TestRun>
      </div>
    </Part>
  );
}

/** `failure` is the tone of a run that failed. */
function Outcome({ exitCode, failure }: { exitCode: number | null; failure: Tone }): JSX.Element {
  if (exitCode === null) return <Badge tone="plain">No result</Badge>;
  return exitCode === 0 ? <Badge tone="plain">Passed</Badge> : <Badge tone={failure}>Failed</Badge>;
}

interface TestRunProps {
  name: string;
  exitCode: number | null;
  output: string | null;
  commit?: string | null;
  /** The verdict. */
  children: ComponentChildren;
}

function TestRun({ name, exitCode, output, commit, children }: TestRunProps): JSX.Element {
  return (
    <div class="run">
      <h4>
        {children}{" "}
        <span class="detail">{dotted(name, exitCode !== null && `exit ${exitCode}`, commit && shortHash(commit))}</span>
      </h4>
      {output === null
        ? <p class="none">{exitCode === null ? "Not run yet." : "Its log is not in this checkout."}</p>
        : <pre tabIndex={0} role="group" aria-label={name}>{output || "It printed nothing."}</pre>}
    </div>
  );
}
