import type { JSX } from "preact";
import type { Pipeline, ProjectOverview } from "../../api_types.ts";
import { day, dotted, label } from "../format.ts";
import { Card, Empty, Heading, Problems, Row, Rows, Unavailable } from "../parts/layout.tsx";
import { Badge, Mark, Status, Steps } from "../parts/marks.tsx";
import { useQuery } from "../query.ts";

const MUST_HAVE_TONES = { pass: "good", fail: "bad", pending: "plain", unclear: "bad" } as const;

export function pipelineFacts({ status, progress, wave }: Pipeline): string {
  return dotted(label(status), `Wave ${wave}`, progress && progress !== "0/0" && `${progress} tasks`);
}

export function blockerFacts({ stage, date }: Pipeline["blockers"][number]): string {
  return dotted(stage && `Raised in ${stage}`, day(date));
}

export function PipelineSteps({ pipeline: { stages, stage, isFinished } }: { pipeline: Pipeline }): JSX.Element {
  return <Steps name="Stages" steps={stages} current={isFinished ? stages.length : stages.indexOf(stage)} />;
}

export function PipelineView({ overview }: { overview: ProjectOverview }): JSX.Element {
  const { data: pipeline, failure } = useQuery("pipeline");
  const problems = overview.problems.filter(({ source }) => source === "gdd-state");
  return (
    <>
      <Heading title="Pipeline">{pipeline && dotted(pipeline.cycle, pipelineFacts(pipeline))}</Heading>
      <Problems problems={problems} />
      {pipeline && <Details pipeline={pipeline} />}
      {pipeline === undefined && <Unavailable what="The pipeline" failure={failure} />}
      {pipeline === null && problems.length === 0 && (
        <Empty icon="pipeline" title="No design pipeline yet" command="throughline gdd-state init">
          Start one to follow a design from brief to verify, with its must-haves and blockers.
        </Empty>
      )}
    </>
  );
}

function Details({ pipeline }: { pipeline: Pipeline }): JSX.Element {
  const { blockers, mustHaves, decisions, connections } = pipeline;
  const passed = mustHaves.filter(({ status }) => status === "pass").length;
  return (
    <>
      <Card title="Stages">
        <PipelineSteps pipeline={pipeline} />
        <Gate pipeline={pipeline} />
      </Card>
      <div class="columns">
        <div class="stack">
          <Card title="Blockers" aside={blockers.length > 0 && `${blockers.length} open`}>
            <Rows
              items={blockers}
              none="Nothing is blocking the work."
              row={(one) => <Row title={one.text} detail={blockerFacts(one)} mark={<Mark tone="bad" icon="stop" />} />}
            />
          </Card>
          <Card title="Must-haves" aside={mustHaves.length > 0 && `${passed} of ${mustHaves.length} passed`}>
            <Rows
              items={mustHaves}
              none="None yet. Ask your agent to add one with add_must_have."
              row={({ id, text, status }) => (
                <Row
                  title={text}
                  detail={id}
                  mark={<Mark tone={MUST_HAVE_TONES[status]} icon={status === "unclear" ? "warning" : status} />}
                >
                  <Status word={status} />
                </Row>
              )}
            />
          </Card>
        </div>
        <div class="stack">
          <Card title="Design decisions">
            <Rows
              items={decisions.toReversed()}
              none="None yet. Ask your agent to add one with add_decision."
              row={({ id, text, status }) => (
                <Row title={text} detail={id}>
                  <Badge tone={status === "locked" ? "accent" : "plain"}>{label(status)}</Badge>
                </Row>
              )}
            />
          </Card>
          <Card title="Connections">
            <Rows
              items={Object.entries(connections)}
              none="None yet. Ask your agent to call probe_connections."
              row={([name, status]) => (
                <Row title={name}>
                  <Status word={status} />
                </Row>
              )}
            />
          </Card>
        </div>
      </div>
    </>
  );
}

function Gate({ pipeline: { gate, stage, stages } }: { pipeline: Pipeline }): JSX.Element {
  if (!gate) {
    const text = stages.includes(stage) ? "This is the last stage, so no gate is left." : `“${stage}” is not a stage.`;
    return <p class="none gate">{text}</p>;
  }
  if (gate.needs.length === 0) {
    return (
      <div class="gate">
        <Row title={`The gate to ${gate.to} is open`} mark={<Mark tone="good" icon="pass" />} />
      </div>
    );
  }
  return (
    <div class="gate">
      <h3>The gate to {gate.to} still needs</h3>
      <Rows items={gate.needs} row={(need) => <Row title={need} mark={<Mark tone="warn" icon="lock" />} />} />
    </div>
  );
}
