import { ChevronLeft, Ellipsis, FileDiff, GitBranch, Pencil, Archive } from 'lucide-react';
import { useState } from 'react';
import { Link, useParams } from 'react-router';
import { api, ApiError, at, result } from '../api/client.ts';
import { useOpenQuestions, useProject } from '../api/reads.ts';
import type { Workspace } from '../api/resources.ts';
import { pathOf, useWorkspace } from '../api/workspaces.ts';
import { useParameter } from '../controls/address.ts';
import { Page } from '../controls/card.tsx';
import { Menu, MenuItem } from '../controls/menu.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { Badge, Loaded } from '../controls/states.tsx';
import { Panes } from '../panes/panes.tsx';
import { CurrentProject, useCurrentProject, useRights } from '../project/current.ts';
import { NotFound } from '../shell/dead-ends.tsx';
import { TopBar } from '../shell/top-bar.tsx';
import { TaskDrawer } from '../tasks/task-drawer.tsx';
import { TaskLink } from '../tasks/task-link.tsx';
import { ArchiveDialog, RestoreButton } from './archiving.tsx';
import { Changes } from './changes.tsx';
import { News } from './news.tsx';
import { isUsable, standingOf } from './standing.ts';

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
        <TaskLink task={task} className="clip">
          Task {task}
        </TaskLink>
      )}
    </small>
  );
}

function WorkspaceBody({ workspace }: { workspace: Workspace }) {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  const { label, tone } = standingOf(workspace, useOpenQuestions().data ?? []);
  const [open, setOpen] = useState<'changes' | 'rename' | 'archive' | null>(null);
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
          {isUsable(workspace) && (
            <button onClick={() => setOpen('changes')}>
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
      {/* Archiving ends terminals and browsers sooner than the page would hear of it. */}
      <Panes workspace={open === 'archive' ? { ...workspace, path: null } : workspace} />
      {open === 'changes' && <Changes workspace={workspace} onClose={close} />}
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
