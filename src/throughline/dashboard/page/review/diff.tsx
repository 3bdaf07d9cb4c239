import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../../shared/amounts.ts";
import type { FileDiff, ProjectDetail } from "../../api_types.ts";
import { shortHash } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { Rows, Unavailable } from "../parts/layout.tsx";
import { Badge } from "../parts/marks.tsx";
import { useQuery } from "../query.ts";

/** A file with more changed lines starts closed. */
const LONG_FILE = 400;

type Untested = { file: string; line: number }[];

export function Diff(
  { project, range, untested }: { project: ProjectDetail; range: string; untested: Untested },
): JSX.Element {
  const { data: files, failure } = useQuery("diff", { id: project.id, range }, { fixed: true });
  if (files === undefined) return <Unavailable what="The diff" failure={failure} />;
  if (files === null) {
    return (
      <p class="detail">
        The commits are not in this clone. They were made for <code>{project.branch}</code>.
      </p>
    );
  }
  return (
    <div class="diff">
      <p class="badges detail">
        {counted(files.length, "file")} <Counts files={files} />
        <code>git diff {range.split("..").map(shortHash).join("..")}</code>
      </p>
      {files.length > 0 && (
        <Rows
          items={files}
          first={30}
          row={(file) => (
            <File
              file={file}
              untested={untested.filter((one) => one.file === file.path).map(({ line }) => line)}
            />
          )}
        />
      )}
    </div>
  );
}

function Counts({ files }: { files: FileDiff[] }): JSX.Element {
  const total = (key: "added" | "removed"): string => files.reduce((sum, file) => sum + file[key], 0).toLocaleString();
  return (
    <span class="counts mono">
      <span class="good">+{total("added")}</span> <span class="bad">−{total("removed")}</span>
    </span>
  );
}

/** `untested` has the numbers of the lines at which a change starts that no test notices. */
function File({ file, untested }: { file: FileDiff; untested: number[] }): JSX.Element {
  const { path, note, added, removed, hunks, leftOut } = file;
  const [isOpen, setOpen] = useState(added + removed <= LONG_FILE);
  return (
    <details class="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="next" />
        <span class="mono row-title">{path}</span>
        {note && <span class="detail">{note}</span>}
        {untested.length > 0 && <Badge tone="warn">{counted(untested.length, "untested change")}</Badge>}
        <Counts files={[file]} />
      </summary>
      {isOpen && hunks.map((hunk) => <Hunk key={hunk.newStart} hunk={hunk} untested={untested} />)}
      {leftOut > 0 && <p class="none">{counted(leftOut, "more line")} left out. The git command above shows all.</p>}
    </details>
  );
}

function Hunk({ hunk, untested }: { hunk: FileDiff["hunks"][number]; untested: number[] }): JSX.Element {
  let [before, after] = [hunk.oldStart, hunk.newStart];
  return (
    <div class="hunk mono">
      {hunk.lines.map((line, at) => {
        const [sign, text] = [line.charAt(0), line.slice(1)];
        const oldNumber = sign === " " || sign === "-" ? before++ : undefined;
        const newNumber = sign === " " || sign === "+" ? after++ : undefined;
        return (
          <div key={at} class={sign === "+" ? "line good" : sign === "-" ? "line bad" : "line"}>
            <span class="number">{oldNumber}</span>
            <span class="number">{newNumber}</span>
            <span class="sign">{sign}</span>
            <span class="text">
              {text}
              {newNumber !== undefined && untested.includes(newNumber) && (
                <Badge tone="warn">No test notices this</Badge>
              )}
            </span>
          </div>
        );
      })}
    </div>
  );
}
