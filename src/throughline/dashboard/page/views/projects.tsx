import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { ProjectOverview } from "../../api_types.ts";
import { titleOf } from "../format.ts";
import { Empty, Heading, NotOnBranch, Problems } from "../parts/layout.tsx";
import { Review } from "../review/review.tsx";
import { linkTo, navigate, type Route } from "../route.ts";

export function ProjectsView({ overview, route }: { overview: ProjectOverview; route: Route }): JSX.Element {
  const { projects, branch } = overview;
  const id = route.path[1] || projects[0]?.id;
  const problems = overview.problems.filter(({ source }) => source === "manifestation");
  const isListed = projects.some((project) => project.id === id);
  const isBroken = problems.some(({ message }) => message.replaceAll("\\", "/").includes(`/${id}/`));

  // The address names the project, so that a newer one or another branch's never takes its place.
  useLayoutEffect(() => {
    if (id && !route.path[1]) navigate(linkTo(["projects", id]), { replace: true });
  }, [id, route.path[1]]);

  return (
    <>
      <Heading title="Projects">{id && "Each feature, from its spec to its proof."}</Heading>
      <Problems problems={problems} />
      {projects.some((project) => project.id !== id) && (
        <nav class="chips" aria-label="Projects">
          {projects.map((project) => (
            <a key={project.id} href={linkTo(["projects", project.id])} aria-current={project.id === id}>
              {titleOf(project.brief)}
            </a>
          ))}
        </nav>
      )}
      {id && isListed && <Review key={id} id={id} taskId={route.path[2] || undefined} />}
      {id && !isListed && !isBroken && (
        <div class="card">
          <NotOnBranch kind="project" id={id} branch={branch} />
        </div>
      )}
      {!id && problems.length === 0 && (
        <Empty icon="projects" title="No projects yet" command="/manifestation Add a CSV export">
          Tell your agent what to build. The spec, the tasks and their test runs will appear here.
        </Empty>
      )}
    </>
  );
}
