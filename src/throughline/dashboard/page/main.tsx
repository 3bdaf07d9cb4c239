import { render } from "preact";
import type { PageData } from "../answers.ts";
import { App } from "./app.tsx";
import { liveSource, snapshotSource, SourceContext } from "./source.ts";

const { overview, snapshot }: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

render(
  <SourceContext.Provider value={snapshot ? snapshotSource(overview, snapshot) : liveSource}>
    <App first={overview} madeAt={snapshot?.madeAt} />
  </SourceContext.Provider>,
  document.getElementById("app") ?? document.body,
);
