import { Archive, Hourglass, Lock, PanelsTopLeft } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { useTask } from '../api/reads.ts';
import type { Tab, Workspace } from '../api/resources.ts';
import { useLayoutChange } from '../api/workspaces.ts';
import { Empty, Failure, Loaded, Loading } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { ChatPane } from '../sessions/chat-pane.tsx';
import { TaskTranscript } from '../tasks/transcript.tsx';
import { isUsable } from '../workspaces/standing.ts';
import { BrowserPane } from './browser-pane.tsx';
import { type Arranging, KINDS, type PaneProps, panesOf } from './kinds.ts';
import { PaneHeader, TabStrip } from './tab-strip.tsx';

const TerminalPane = lazy(() => import('./terminal-pane.tsx'));

/** A browser allows six connections to a host. Events take one, and writes need room. */
const HOLDING = 3;

function PaneBody(props: PaneProps) {
  const { workspace, pane, holds } = props;
  const { mayManage } = useRights(useCurrentProject());
  const session = workspace.sessions.find(({ id }) => id === pane.session);
  if (session) return <ChatPane workspace={workspace} session={session} holds={holds} />;
  if (!mayManage) return <Empty icon={Lock} title={`Only the owner can see a ${pane.kind}`} />;
  if (workspace.status === 'archived') {
    return <Empty icon={Archive} title={`Restore the workspace to use its ${pane.kind}`} />;
  }
  if (!isUsable(workspace)) return <Empty icon={Hourglass} title="Waiting for the workspace" />;
  if (pane.kind === 'browser') return <BrowserPane {...props} />;
  return (
    <Suspense fallback={<Loading />}>
      <TerminalPane {...props} />
    </Suspense>
  );
}

/** A pane that is `closing` asks its host nothing more. */
function Columns({ tab, closing, workspace, arrange }: Arranging & { tab: Tab; closing?: string }) {
  const panes = panesOf(tab);
  return (
    <div className={panes.length > 1 ? 'pane-columns split' : 'pane-columns'}>
      {tab.columns.map((column) => (
        <div key={column[0]?.id} className="pane-column">
          {column.map((pane) => (
            <section key={pane.id} className="pane" aria-label={pane.title}>
              {panes.length > 1 && <PaneHeader {...{ workspace, pane, arrange }} />}
              {pane.id !== closing && (
                <PaneBody workspace={workspace} pane={pane} holds={panes.indexOf(pane) < HOLDING} />
              )}
            </section>
          ))}
        </div>
      ))}
    </div>
  );
}

/** Until someone steps in, a task's workspace shows the task at work. */
function TaskAtWork(props: { project: string; task: string; children: ReactNode }) {
  return (
    <div className="task-at-work">
      <div className="row wrap spread">
        <span className="muted">What you send here runs between the task’s own turns.</span>
        {props.children}
      </div>
      <Loaded query={useTask(props.project, props.task)}>
        {(task) => <TaskTranscript task={task} />}
      </Loaded>
    </div>
  );
}

function NoTabs({ workspace, arrange }: Arranging) {
  const { project, task, startedBy, archived } = workspace;
  const openers = arrange && !archived && (
    <div className="row wrap openers">
      {KINDS.map(({ kind, name, icon: Icon }) => (
        <button key={kind} onClick={() => arrange({ action: 'open', kind })}>
          <Icon size={15} /> Open a {name}
        </button>
      ))}
    </div>
  );
  if (startedBy === 'task' && task)
    return <TaskAtWork {...{ project, task }}>{openers}</TaskAtWork>;
  return (
    <Empty icon={PanelsTopLeft} title="No tab is open">
      {openers}
    </Empty>
  );
}

/** The layout is Bloom's, so every window and every MCP client has the same. */
export function Panes({ workspace }: { workspace: Workspace }) {
  const { mayManage } = useRights(useCurrentProject());
  const change = useLayoutChange(workspace);
  const [looking, setLooking] = useState<string>();
  // State of its own, since the write's comes too late: the host would refuse the pane's last look.
  const [closing, setClosing] = useState<string>();
  const rearrange: Arranging['arrange'] = (wanted) => {
    if (wanted.action === 'close') setClosing(wanted.pane);
    change.mutate(wanted, { onError: () => setClosing(undefined) });
  };
  const arrange = mayManage ? rearrange : undefined;
  const asked = change.isPending ? change.variables : undefined;
  const { tabs, selected } = workspace.layout;
  const wanted = asked?.action === 'select' ? asked.tab : (looking ?? selected);
  const tab = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  const select = (id: string) =>
    arrange ? arrange({ action: 'select', tab: id }) : setLooking(id);

  return (
    <>
      {workspace.sessions.length + tabs.length > 0 && (
        <TabStrip workspace={workspace} shown={tab} select={select} arrange={arrange} />
      )}
      <Failure error={change.error} />
      {tab ? (
        <Columns tab={tab} closing={closing} workspace={workspace} arrange={arrange} />
      ) : (
        <NoTabs workspace={workspace} arrange={arrange} />
      )}
    </>
  );
}
