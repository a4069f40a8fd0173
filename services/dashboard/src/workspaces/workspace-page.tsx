import { ChevronLeft, Ellipsis, FileDiff, GitBranch, Pencil, Archive } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { Link, useParams } from 'react-router';
import { api, ApiError, at, result } from '../api/client.ts';
import { useOpenQuestions, useProject } from '../api/reads.ts';
import type { Workspace } from '../api/resources.ts';
import { pathOf, useChangeCounts, useWorkspace } from '../api/workspaces.ts';
import { useParameter } from '../controls/address.ts';
import { Page } from '../controls/card.tsx';
import { Menu, MenuItem } from '../controls/menu.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { Badge, Loaded, Loading } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { Panes } from '../panes/panes.tsx';
import { CurrentProject, useCurrentProject, useRights } from '../project/current.ts';
import { Counts } from '../review/counts.tsx';
import { NotFound } from '../shell/dead-ends.tsx';
import { TopBar } from '../shell/top-bar.tsx';
import { TaskDrawer } from '../tasks/task-drawer.tsx';
import { TaskLink } from '../tasks/task-link.tsx';
import { ArchiveDialog, RestoreButton } from './archiving.tsx';
import { News } from './news.tsx';
import { isUsable, standingOf } from './standing.ts';
import './workspace-page.css';

const WorkspaceReview = lazy(() => import('../review/workspace-review.tsx'));

function Whereabouts({ workspace }: { workspace: Workspace }) {
  const project = useCurrentProject();
  const { branch, target, path, task } = workspace;
  return (
    <small className="whereabouts">
      <Link to={`/p/${project.id}/workspaces`} className="row">
        <ChevronLeft size={14} /> <span className="clip">{project.name}</span>
      </Link>
      <span className="row" title={path ?? undefined}>
        <GitBranch size={13} /> <span className="clip">{`${branch} → ${target}`}</span>
      </span>
      {task && (
        <TaskLink task={task} className="whole">
          Its task
        </TaskLink>
      )}
    </small>
  );
}

function WorkspaceBody({ workspace }: { workspace: Workspace }) {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  const { label, tone } = standingOf(workspace, useOpenQuestions().data ?? []);
  const [open, setOpen] = useState<'rename' | 'archive' | null>(null);
  const [review, setReview] = useParameter('review');
  const hasFiles = isUsable(workspace) && workspace.status !== 'preparing' && open !== 'archive';
  const isReviewing = review !== null && hasFiles;
  const counts = useChangeCounts(workspace, hasFiles);
  const changes = counts.data?.changes;
  const close = () => setOpen(null);
  const rename = (name: string) =>
    result(
      api.POST('/api/projects/{id}/workspaces/{workspace}/rename', {
        ...at(pathOf(workspace)),
        body: { name },
      }),
    );

  return (
    <>
      <div className="workspace-head">
        <TopBar title={workspace.name}>
          <Badge tone={tone}>{label}</Badge>
          <span className="grow" />
          {hasFiles && changes && changes.files > 0 && (
            <span className="row changed-files" role="status" aria-label="Changes">
              <small>
                {count(changes.files, 'file')}
                {changes.cut && ' or more'}
              </small>
              <Counts {...changes} />
            </span>
          )}
          {hasFiles && (
            <button
              aria-pressed={isReviewing}
              onClick={() => setReview(isReviewing ? null : 'open')}
            >
              <FileDiff size={14} />
              <span>
                Review
                {mayManage && !workspace.tries && <span className="wide-label"> and merge</span>}
              </span>
            </button>
          )}
          {mayManage && workspace.status === 'archived' && <RestoreButton workspace={workspace} />}
          {mayManage && (
            <Menu label="Workspace actions" icon={Ellipsis}>
              <MenuItem icon={Pencil} onClick={() => setOpen('rename')}>
                Rename
              </MenuItem>
              {isUsable(workspace) && (
                <MenuItem icon={Archive} onClick={() => setOpen('archive')}>
                  Archive
                </MenuItem>
              )}
            </Menu>
          )}
        </TopBar>
        <Whereabouts workspace={workspace} />
      </div>
      {project.simulated.length > 0 && (
        <p className="simulated">Simulated: {project.simulated.join('; ')}</p>
      )}
      <News workspace={workspace} />
      <Group className={isReviewing ? 'beside-review reviewing' : 'beside-review'}>
        <Panel id="panes" minSize={280} className="beside">
          {/* Archiving ends terminals and browsers sooner than the page would hear of it. */}
          <Panes workspace={open === 'archive' ? { ...workspace, path: null } : workspace} />
        </Panel>
        {isReviewing && (
          <>
            <Separator className="review-divider" aria-label="Width of the review" />
            <Panel id="review" minSize={320} defaultSize="60%" className="beside">
              <Suspense fallback={<Loading />}>
                <WorkspaceReview
                  workspace={workspace}
                  counted={{ id: changes?.id, at: counts.dataUpdatedAt }}
                  onClose={() => setReview(null)}
                />
              </Suspense>
            </Panel>
          </>
        )}
      </Group>
      {open === 'archive' && <ArchiveDialog workspace={workspace} onClose={close} />}
      {open === 'rename' && (
        <NameDialog title="Rename workspace" name={workspace.name} save={rename} onClose={close} />
      )}
    </>
  );
}

export function WorkspacePage() {
  const { id = '', workspace: named = '' } = useParams();
  const project = useProject(id);
  const workspace = useWorkspace(id, named);
  const [task, setTask] = useParameter('task');
  if (workspace.error instanceof ApiError && workspace.error.status === 404) return <NotFound />;
  if (!project.data || !workspace.data) {
    return (
      <>
        <TopBar title="Workspace" />
        <Page>
          <Loaded query={project}>{() => <Loaded query={workspace}>{() => null}</Loaded>}</Loaded>
        </Page>
      </>
    );
  }
  return (
    <CurrentProject key={`${id} ${named}`} value={project.data}>
      <WorkspaceBody workspace={workspace.data} />
      {task && <TaskDrawer key={task} id={task} onClose={() => setTask(null)} />}
    </CurrentProject>
  );
}
