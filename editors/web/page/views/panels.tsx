// The projects whose dependencies are not installed, and the trash.
import type { Project } from "../../src/protocol.js";
import { client } from "../connection.js";
import { install, nameOf } from "../lists.js";
import { restore } from "../operations.js";
import { state } from "../store.js";
import { Button } from "./button.js";

export function Projects() {
  // An install can fail after the packages are on disk.
  const waiting = state.projects.filter((project) => project.state !== "ready" || project.problem);
  return (
    <section id="projects" class="panel" aria-label="Projects that need installing" hidden={waiting.length === 0}>
      <h2>Needs installing</h2>
      {waiting.map((project) => (
        <ProjectRow key={`${project.ecosystem} ${project.dir}`} project={project} />
      ))}
    </section>
  );
}

function ProjectRow({ project }: { project: Project }) {
  const { manager, command, missing, problem } = project;
  const remarks: Record<string, string> = { installing: "Installing…", unsupported: `${manager} is not on the PATH`, stale: `${missing} missing · ${command}` };
  const canInstall = client.grant?.allowInstall && project.state !== "installing" && project.state !== "unsupported";
  return (
    <div>
      <span>
        {nameOf(project)}
        <small class={problem && "failed"}>{problem ?? remarks[project.state] ?? command}</small>
      </span>
      {canInstall && <Button action={() => install(project)}>Install</Button>}
    </div>
  );
}

const timeOf = (milliseconds: number) => new Date(milliseconds).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export function Trash() {
  const { deletions } = state;
  return (
    <details id="trash" class="panel" hidden={deletions.length === 0}>
      <summary>Trash ({deletions.length})</summary>
      {deletions.map(({ undo, path, kind, deletedAt, expiresAt }) => (
        <div key={undo}>
          <span>
            {path + (kind === "directory" ? "/" : "")}
            <small>{timeOf(deletedAt)}, kept until {timeOf(expiresAt)}</small>
          </span>
          <Button action={() => restore(undo)} aria-label={`Restore ${path}`}>Restore</Button>
        </div>
      ))}
    </details>
  );
}
