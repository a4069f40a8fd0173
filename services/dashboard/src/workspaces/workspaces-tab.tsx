import { GitBranch, Plus } from 'lucide-react';
import { Link } from 'react-router';
import { useOpenQuestions } from '../api/reads.ts';
import type { Workspace } from '../api/resources.ts';
import { useWorkspaces } from '../api/workspaces.ts';
import { useParameter } from '../controls/address.ts';
import { Card, Page } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Empty, Loaded } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { RestoreButton } from './archiving.tsx';
import { NewWorkspace } from './new-workspace.tsx';
import { isRestorable, standingOf, workspaceAddress } from './standing.ts';

function Rows({ workspaces }: { workspaces: Workspace[] }) {
  const { mayManage } = useRights(useCurrentProject());
  const questions = useOpenQuestions().data ?? [];
  return (
    <ul className="rows">
      {workspaces.map((workspace) => {
        const { id, project, name, branch, startedBy, problem } = workspace;
        const { label, tone } = standingOf(workspace, questions);
        return (
          <li key={id} className="row">
            <span className="grow">
              <Link to={workspaceAddress(project, id)} className="workspace-name clip">
                {name}
              </Link>
              <small className="block">
                {branch}
                {workspace.branchDeleted && ' (deleted)'} ·{' '}
                {startedBy === 'task' ? 'cut for a task' : 'started'}{' '}
                <Time at={workspace.createdAt} />
              </small>
              {problem && <Sentence text={problem} />}
            </span>
            {isRestorable(workspace) && mayManage ? (
              <RestoreButton workspace={workspace} />
            ) : (
              <Badge tone={tone}>{label}</Badge>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function WorkspacesTab() {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  const [starting, setStarting] = useParameter('start');
  const query = useWorkspaces();
  const own = query.data?.filter((workspace) => workspace.project === project.id) ?? [];
  const open = own.filter(({ archived }) => !archived);
  const archive = own.filter(({ archived }) => archived);
  const start = mayManage && project.status !== 'archived' && (
    <button className="primary" onClick={() => setStarting('workspace')}>
      <Plus size={15} /> Start a workspace
    </button>
  );
  return (
    <Page narrow>
      <Card title="Workspaces" about="Each is a checkout on a branch of its own." actions={start}>
        <Loaded query={query}>
          {() =>
            open.length > 0 ? (
              <Rows workspaces={open} />
            ) : (
              <Empty icon={GitBranch} title="No workspace is open">
                Start one to work with an agent by hand. A task’s is listed while it runs.
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {archive.length > 0 && (
        <Card title="Archive" about="Transcripts are kept. Restoring one needs its branch.">
          <Rows workspaces={archive} />
        </Card>
      )}
      {starting && <NewWorkspace project={project.id} onClose={() => setStarting(null, true)} />}
    </Page>
  );
}
