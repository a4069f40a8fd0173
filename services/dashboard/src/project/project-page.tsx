import { useEffect, useRef } from 'react';
import { Navigate, NavLink, Outlet, useLocation, useParams } from 'react-router';
import { ApiError } from '../api/client.ts';
import { useProject } from '../api/reads.ts';
import type { Project } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Page } from '../controls/card.tsx';
import { Badge, Loaded } from '../controls/states.tsx';
import { inWords, money } from '../controls/wording.ts';
import { NotFound } from '../shell/dead-ends.tsx';
import { TopBar } from '../shell/top-bar.tsx';
import { TaskDrawer } from '../tasks/task-drawer.tsx';
import { CurrentProject, useCurrentProject, useRights } from './current.ts';
import { mayPauseOrResume, PauseButton } from './pausing.tsx';
import { standingOf } from './standing.ts';

const TABS = [
  'chat',
  'review',
  'details',
  'workspaces',
  'workflow',
  'decisions',
  'history',
  'credentials',
  'settings',
];

export const tabsOf = ({ prd }: Project) => (prd ? ['report', 'prd', ...TABS] : TABS);

export const FirstTab = () => <Navigate to={useCurrentProject().prd ? 'report' : 'chat'} replace />;

function Header({ project }: { project: Project }) {
  const { simulated } = project;
  const { label, tone } = standingOf(project);
  const { mayManage } = useRights(project);
  return (
    <>
      <TopBar title={project.name}>
        <Badge tone={tone}>{label}</Badge>
        <span className="grow">
          <span className="muted wide-only">
            <span className="clip">{project.proofHeadline}</span>
          </span>
        </span>
        <span className="muted wide-only">
          {money(project.spentUsd)} of {money(project.budgetUsd)}
        </span>
        {mayManage && mayPauseOrResume(project) && <PauseButton project={project} />}
      </TopBar>
      <Tabs project={project} />
      {simulated.length > 0 && <p className="simulated">Simulated: {simulated.join('; ')}</p>}
    </>
  );
}

function Tabs({ project }: { project: Project }) {
  const tabs = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  useEffect(() => {
    const row = tabs.current;
    if (!row) return;
    // It also fires at once, and again when a phone is turned.
    const resizing = new ResizeObserver(() =>
      row.querySelector('.active')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
    );
    resizing.observe(row);
    return () => resizing.disconnect();
  }, [pathname]);
  return (
    <nav ref={tabs} className="tabs" aria-label="Project">
      {tabsOf(project).map((tab) => (
        <NavLink key={tab} to={tab}>
          {inWords(tab)}
        </NavLink>
      ))}
    </nav>
  );
}

export function ProjectPage() {
  const { id = '' } = useParams();
  const query = useProject(id);
  const [task, setTask] = useParameter('task');
  if (query.error instanceof ApiError && query.error.status === 404) return <NotFound />;
  if (!query.data) {
    return (
      <>
        <TopBar title="Project" />
        <Page>
          <Loaded query={query}>{() => null}</Loaded>
        </Page>
      </>
    );
  }
  return (
    <CurrentProject key={id} value={query.data}>
      <Header project={query.data} />
      <Outlet />
      {task && <TaskDrawer key={task} id={task} onClose={() => setTask(null)} />}
    </CurrentProject>
  );
}
