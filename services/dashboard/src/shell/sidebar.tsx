import { CircleUser, GitBranchPlus, House, KeyRound, Plus, Search } from 'lucide-react';
import { Fragment } from 'react';
import { Link, NavLink } from 'react-router';
import { useOpenQuestions, useProjects } from '../api/reads.ts';
import type { Project } from '../api/resources.ts';
import { Loaded } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { progressOf, standingOf } from '../project/standing.ts';
import { useListed } from '../workspaces/hiding.tsx';
import { OpenWorkspaces, WorkspaceArchive } from '../workspaces/sidebar-workspaces.tsx';
import logo from './logo.svg';
import { ThemeSwitch } from './theme.tsx';

function ProjectLink({ project }: { project: Project }) {
  const { label, tone } = standingOf(project);
  const { done, total } = progressOf(project);
  return (
    <NavLink to={`/p/${project.id}`} className="conversation">
      <span className={`dot ${tone}`} />
      <span className="grow">
        <span className="clip">{project.name}</span>
        <small>
          {total > 0 ? `${label} · ${done} of ${total}` : label}
          {project.hidden && ' · hidden'}
        </small>
        {project.proofHeadline && <small className="block">{project.proofHeadline}</small>}
      </span>
      <Waiting questions={project.openQuestions} />
    </NavLink>
  );
}

const Waiting = ({ questions }: { questions: number }) =>
  questions > 0 && (
    <span className="mark" role="img" aria-label={count(questions, 'open question')}>
      {questions}
    </span>
  );

function Projects({ all }: { all: Project[] }) {
  const { projects, hiddenSwitch } = useListed(all);
  const links = (archived: boolean) =>
    projects
      .filter(({ status }) => (status === 'archived') === archived)
      .map((project) => (
        <Fragment key={project.id}>
          <ProjectLink project={project} />
          <OpenWorkspaces project={project.id} />
        </Fragment>
      ));
  const archived = links(true);
  return (
    <>
      {all.length === 0 && <small className="none">Your projects will be listed here.</small>}
      {links(false)}
      {archived.length > 0 && (
        <details>
          <summary>Archived ({archived.length})</summary>
          {archived}
        </details>
      )}
      <WorkspaceArchive projects={projects} />
      {hiddenSwitch}
    </>
  );
}

/** `onOpen(null)` is called when a link is followed, which closes the menu on a phone. */
export function Sidebar({
  onOpen,
}: {
  onOpen: (what: 'search' | 'new' | 'workspace' | null) => void;
}) {
  const questions = useOpenQuestions().data?.length ?? 0;
  return (
    <nav
      className="sidebar"
      aria-label="Bloom"
      onClick={({ target }) => target instanceof Element && target.closest('a') && onOpen(null)}
    >
      <Link to="/" className="brand">
        <img src={logo} alt="" width={24} height={24} /> Bloom
      </Link>
      <button className="primary" onClick={() => onOpen('new')}>
        <Plus size={16} /> New project
      </button>
      <button className="entry" onClick={() => onOpen('workspace')}>
        <GitBranchPlus size={16} /> <span className="grow">New workspace</span>
      </button>
      <button className="entry" aria-keyshortcuts="Control+K" onClick={() => onOpen('search')}>
        <Search size={16} /> <span className="grow">Search</span>
        <kbd aria-hidden>{navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'}</kbd>
      </button>
      <NavLink to="/" end className="entry">
        <House size={16} /> <span className="grow">Home</span> <Waiting questions={questions} />
      </NavLink>
      <h2>Projects</h2>
      <div className="projects">
        <Loaded query={useProjects()}>{(projects) => <Projects all={projects} />}</Loaded>
      </div>
      <NavLink to="/credentials" className="entry">
        <KeyRound size={16} /> Credentials
      </NavLink>
      <div className="row">
        <NavLink to="/account" className="entry grow">
          <CircleUser size={16} /> Account
        </NavLink>
        <ThemeSwitch />
      </div>
    </nav>
  );
}
