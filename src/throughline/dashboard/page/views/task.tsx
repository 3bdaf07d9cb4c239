import type { JSX } from "preact";
import { dollars } from "../../../../shared/amounts.ts";
import type { TaskDetail } from "../../answers.ts";
import { dotted } from "../format.ts";
import { Part } from "../parts/layout.tsx";
import { Status } from "../parts/marks.tsx";
import { useFocusOn } from "../route.ts";

export function Task({ task, isChosen }: { task: TaskDetail; isChosen: boolean }): JSX.Element {
  const { id, title, status, kind, body, test_command, findings, proof } = task;
  const article = useFocusOn(isChosen ? id : undefined);
  const commit = (hash: string | null | undefined): string | undefined =>
    hash ? `commit ${hash.slice(0, 8)}` : undefined;
  return (
    <article class="card sheet" ref={article} tabIndex={-1}>
      <h2>{title}</h2>
      <p class="badges">
        <Status word={status} />
        <span class="detail">
          {dotted(id, dollars(task.cost_usd), proof?.replay.startsWith("confirmed") && "Confirmed by replay")}
        </span>
      </p>
      <p class="prose lead">{body}</p>
      <Part title="Findings">{findings.map((text, at) => <Finding key={at} text={text} />)}</Part>
      <Part title="Test runs">
        <p>{test_command && <code>{test_command}</code>}</p>
        <div class="runs">
          <Output
            name="RED"
            about={dotted("Must fail before the work", commit(proof?.red))}
            text={task.red_output}
            none={kind === "tdd" ? "Not run yet." : `A ${kind} task has no RED.`}
          />
          <Output
            name="GREEN"
            about={dotted("Must pass after it", commit(proof?.green))}
            text={task.green_output}
            none={test_command ? "Not run yet." : "This task has no test command."}
          />
        </div>
      </Part>
    </article>
  );
}

/** The first line says what was wrong, and test output may follow it. */
function Finding({ text }: { text: string }): JSX.Element {
  const [problem, ...rest] = text.split("\n");
  const output = rest.join("\n").trim();
  return (
    <div class="finding">
      <p>{problem}</p>
      {output && <pre tabIndex={0} role="group" aria-label="Details of the finding">{output}</pre>}
    </div>
  );
}

function Output(
  { name, about, text, none }: { name: "RED" | "GREEN"; about: string; text: string | null; none: string },
): JSX.Element {
  return (
    <div class="run">
      <h4>
        <span class={`badge ${name === "RED" ? "bad" : "good"}`}>{name}</span> <span class="detail">{about}</span>
      </h4>
      {text === null
        ? <p class="none">{none}</p>
        : <pre tabIndex={0} role="group" aria-label={`${name} output`}>{text || "It printed nothing."}</pre>}
    </div>
  );
}
