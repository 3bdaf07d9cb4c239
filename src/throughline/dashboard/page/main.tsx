import { render } from "preact";
import type { PageData } from "../api_types.ts";
import { App } from "./app.tsx";
import { liveSource, SourceContext } from "./query.ts";
import { snapshotSource } from "./snapshot_source.ts";

const { overview, snapshot }: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

render(
  <SourceContext.Provider value={snapshot ? snapshotSource(overview, snapshot) : liveSource}>
    <App first={overview} report={snapshot} />
  </SourceContext.Provider>,
  document.getElementById("app") ?? document.body,
);
