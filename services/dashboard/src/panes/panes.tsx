import { Archive, Hourglass, Lock, PanelsTopLeft } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTask } from '../api/reads.ts';
import type { Pane, Tab, Workspace } from '../api/resources.ts';
import { useLayoutChange } from '../api/workspaces.ts';
import { useParameter } from '../controls/address.ts';
import { Empty, Failure, Loaded, Loading } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { ChatPane } from '../sessions/chat-pane.tsx';
import { TaskTranscript } from '../tasks/transcript.tsx';
import { isOpen, isUsable } from '../workspaces/standing.ts';
import { BrowserPane } from './browser-pane.tsx';
import { useClosing } from './closing.tsx';
import { type Arranging, KINDS, type PaneProps, panesOf } from './kinds.ts';
import { PaneHeader, TabStrip } from './tab-strip.tsx';

const TerminalPane = lazy(() => import('./terminal-pane.tsx'));
const Split = lazy(() => import('./split.tsx'));

/** A browser allows six connections to a host. Events take one, and writes need room. */
const HOLDING = 3;

function PaneBody(props: PaneProps) {
  const { workspace, pane, holds } = props;
  const { mayManage } = useRights(useCurrentProject());
  const session = workspace.sessions.find(({ id }) => id === pane.session);
  if (session) return <ChatPane workspace={workspace} session={session} holds={holds} />;
  if (!mayManage) return <Empty icon={Lock} title={`Only the owner can see a ${pane.kind}`} />;
  if (workspace.status === 'archived') {
    return <Empty icon={Archive} title={`An archived workspace has no ${pane.kind}`} />;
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
  const partOf = (pane: Pane) => ({
    id: pane.id,
    title: pane.title,
    content: (
      <section className="pane" aria-label={pane.title}>
        {panes.length > 1 && <PaneHeader {...{ workspace, pane, arrange }} />}
        {pane.id !== closing && (
          <PaneBody workspace={workspace} pane={pane} holds={panes.indexOf(pane) < HOLDING} />
        )}
      </section>
    ),
  });
  const columns = tab.columns.map((column) => ({
    id: column[0]?.id ?? '',
    title: `the column of ${column[0]?.title}`,
    content: <Split orientation="vertical" parts={column.map(partOf)} />,
  }));
  return (
    <div className={panes.length > 1 ? 'pane-columns split' : 'pane-columns'}>
      <Suspense fallback={<Loading />}>
        <Split key={tab.id} orientation="horizontal" parts={columns} />
      </Suspense>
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
  const { project, task, startedBy } = workspace;
  const openers = arrange && isOpen(workspace) && (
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

/** Ctrl/Cmd-Shift-O, from anywhere on the page but a dialog. */
function useNewSessionKey(enabled: boolean, open: () => void) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, shiftKey, repeat } = event;
    if (!enabled || !shiftKey || !(ctrlKey || metaKey) || key.toLowerCase() !== 'o') return;
    event.preventDefault();
    event.stopPropagation();
    if (!repeat && !document.querySelector('dialog[open]')) open();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);
}

/** The address names the tab in view. While it `follows`, that is whichever tab gets selected in Bloom. */
function useShownTab({ tabs, selected }: Workspace['layout'], follows: boolean) {
  const [named, show] = useParameter('tab');
  const last = useRef(selected);
  const follow = useEffectEvent(() => follows && show(selected, true));
  useEffect(() => {
    if (last.current !== selected) follow();
    last.current = selected;
  }, [selected]);
  const withId = (wanted: string | null) => tabs.find(({ id }) => id === wanted);
  return [withId(named) ?? withId(selected) ?? tabs[0], show] as const;
}

/** The layout is Bloom's, so every window and every MCP client has the same. */
export function Panes({ workspace }: { workspace: Workspace }) {
  const { mayManage } = useRights(useCurrentProject());
  const change = useLayoutChange(workspace);
  const asked = change.isPending ? change.variables.action : undefined;
  const { tabs } = workspace.layout;
  const [tab, show] = useShownTab(workspace.layout, mayManage && asked !== 'select');
  // State of its own, since the write's comes too late: the host would refuse the pane's last look.
  const [closing, setClosing] = useState<string>();
  const { closeOrAsk, question } = useClosing(workspace, (pane) => {
    setClosing(pane);
    change.mutate({ action: 'close', pane }, { onError: () => setClosing(undefined) });
  });
  const rearrange: Arranging['arrange'] = (wanted) => {
    if (wanted.action !== 'close') return change.mutate(wanted);
    const pane = tabs.flatMap(panesOf).find(({ id }) => id === wanted.pane);
    if (pane) closeOrAsk(pane);
  };
  const arrange = mayManage ? rearrange : undefined;
  function select(id: string) {
    show(id);
    arrange?.({ action: 'select', tab: id });
  }
  useNewSessionKey(mayManage && isOpen(workspace), () =>
    rearrange({ action: 'open', kind: 'chat' }),
  );

  return (
    <>
      {workspace.sessions.length + tabs.length > 0 && (
        <TabStrip workspace={workspace} shown={tab} select={select} arrange={arrange} />
      )}
      <Failure error={change.error} />
      {question}
      {tab ? (
        <Columns tab={tab} closing={closing} workspace={workspace} arrange={arrange} />
      ) : (
        <NoTabs workspace={workspace} arrange={arrange} />
      )}
    </>
  );
}
