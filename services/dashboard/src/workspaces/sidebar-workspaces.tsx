import { Link, NavLink } from 'react-router';
import { useOpenQuestions } from '../api/reads.ts';
import type { Project, Workspace } from '../api/resources.ts';
import { useWorkspaces } from '../api/workspaces.ts';
import { standingOf, workspaceAddress } from './standing.ts';

/** A large plan has dozens at a time, which would bury the other projects. */
const SHOWN = 8;

function WorkspaceLink({ workspace, within }: { workspace: Workspace; within?: string }) {
  const { label, tone } = standingOf(workspace, useOpenQuestions().data ?? []);
  const { id, project, name } = workspace;
  return (
    <NavLink to={workspaceAddress(project, id)} className="entry workspace-link" title={name}>
      <span className={`dot ${tone}`} role="img" aria-label={label} />
      <span className="clip grow">{name}</span>
      {within && <small className="clip">{within}</small>}
    </NavLink>
  );
}

/** Those started by hand come before the tasks'. */
export function OpenWorkspaces({ project }: { project: string }) {
  const open = (useWorkspaces().data ?? [])
    .filter((workspace) => workspace.project === project && !workspace.archived)
    .sort((a, b) => a.startedBy.localeCompare(b.startedBy));
  if (open.length === 0) return null;
  return (
    <div className="workspace-links">
      {open.slice(0, SHOWN).map((workspace) => (
        <WorkspaceLink key={workspace.id} workspace={workspace} />
      ))}
      {open.length > SHOWN && (
        <Link to={`/p/${project}/workspaces`} className="entry workspace-link">
          <small>{open.length - SHOWN} more</small>
        </Link>
      )}
    </div>
  );
}

export function WorkspaceArchive({ projects }: { projects: Project[] }) {
  const names = new Map(projects.map(({ id, name }) => [id, name]));
  const archive = (useWorkspaces().data ?? []).filter(
    ({ archived, project }) => archived && names.has(project),
  );
  if (archive.length === 0) return null;
  return (
    <details>
      <summary>Archived workspaces ({archive.length})</summary>
      {archive.map((each) => (
        <WorkspaceLink key={each.id} workspace={each} within={names.get(each.project)} />
      ))}
    </details>
  );
}
