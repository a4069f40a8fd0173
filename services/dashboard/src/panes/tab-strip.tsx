import { Columns2, Ellipsis, History, Pencil, Plus, Rows2, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useOpenQuestions } from '../api/reads.ts';
import type { Pane, Tab, Workspace } from '../api/resources.ts';
import { changeLayout } from '../api/workspaces.ts';
import { Menu, MenuItem } from '../controls/menu.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { isOpen } from '../workspaces/standing.ts';
import { type Arranging, kindOf, KINDS, panesOf } from './kinds.ts';

const SPLITS = [
  { direction: 'right', words: 'to the right', icon: Columns2 },
  { direction: 'down', words: 'below', icon: Rows2 },
] as const;

function PaneMenu({ workspace, pane, arrange }: Required<Arranging> & { pane: Pane }) {
  const [renaming, setRenaming] = useState(false);
  const { id, title } = pane;
  return (
    <>
      <Menu label={`Arrange ${title}`} icon={Ellipsis}>
        {isOpen(workspace) &&
          SPLITS.map(({ direction, words, icon }) => (
            <div key={direction}>
              {KINDS.map(({ kind, name }) => (
                <MenuItem
                  key={kind}
                  icon={icon}
                  onClick={() => arrange({ action: 'split', pane: id, direction, kind })}
                >
                  {`New ${name} ${words}`}
                </MenuItem>
              ))}
            </div>
          ))}
        <MenuItem icon={Pencil} onClick={() => setRenaming(true)}>
          Rename
        </MenuItem>
        <MenuItem icon={X} onClick={() => arrange({ action: 'close', pane: id })}>
          Close
        </MenuItem>
      </Menu>
      {renaming && (
        <NameDialog
          title={`Rename ${title}`}
          name={title}
          save={(name) => changeLayout(workspace, { action: 'rename', pane: id, title: name })}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}

function Title({ pane }: { pane: Pane }) {
  const { icon: Icon } = kindOf(pane);
  return (
    <>
      <Icon size={14} /> <span className="clip">{pane.title}</span>
    </>
  );
}

export const PaneHeader = ({ workspace, pane, arrange }: Arranging & { pane: Pane }) => (
  <div className="pane-header">
    <Title pane={pane} />
    <span className="grow" />
    {arrange && <PaneMenu workspace={workspace} pane={pane} arrange={arrange} />}
  </div>
);

/** Whether a tab's sessions wait for an answer, or are at work. */
function Mark({ workspace, panes }: { workspace: Workspace; panes: Pane[] }) {
  const sessions = workspace.sessions.filter(({ id }) => panes.some((it) => it.session === id));
  const open = useOpenQuestions().data ?? [];
  if (open.some(({ session }) => sessions.some(({ id }) => id === session))) {
    return <span className="dot warn" role="img" aria-label="Needs you" />;
  }
  const working = sessions.some(({ status }) => status !== 'idle');
  return working && <span className="dot busy" role="img" aria-label="Working" />;
}

function NewTab({ workspace, arrange }: Required<Arranging>) {
  const open = new Set(workspace.layout.tabs.flatMap(panesOf).map(({ session }) => session));
  const closed = workspace.sessions.filter(({ id }) => !open.has(id));
  if (!isOpen(workspace) && closed.length === 0) return null;
  return (
    <Menu label="New tab" icon={Plus}>
      {isOpen(workspace) && (
        <div>
          {KINDS.map(({ kind, name, icon }) => (
            <MenuItem key={kind} icon={icon} onClick={() => arrange({ action: 'open', kind })}>
              {`New ${name}`}
            </MenuItem>
          ))}
          <small className="block menu-note">Ctrl-Shift-O or ⇧⌘O: new session</small>
        </div>
      )}
      {closed.map(({ id, name }) => (
        <MenuItem
          key={id}
          icon={History}
          onClick={() => arrange({ action: 'open', kind: 'chat', session: id })}
        >
          {`Reopen ${name}`}
        </MenuItem>
      ))}
    </Menu>
  );
}

interface Props extends Arranging {
  shown: Tab | undefined;
  select: (tab: string) => void;
}

export function TabStrip({ workspace, shown, select, arrange }: Props) {
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    strip.current?.querySelector('.shown')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [shown?.id]);
  const [alone, ...others] = shown ? panesOf(shown) : [];

  function tabOf(tab: Tab) {
    const panes = panesOf(tab);
    const [first] = panes;
    if (!first) return null;
    return (
      <div key={tab.id} className={tab === shown ? 'pane-tab shown' : 'pane-tab'}>
        <button aria-current={tab === shown} onClick={() => tab === shown || select(tab.id)}>
          <Title pane={first} />
          {panes.length > 1 && <small>+{panes.length - 1}</small>}
          <Mark workspace={workspace} panes={panes} />
        </button>
        {arrange && panes.length === 1 && (
          <button
            className="icon"
            aria-label={`Close ${first.title}`}
            onClick={() => arrange({ action: 'close', pane: first.id })}
          >
            <X size={13} />
          </button>
        )}
      </div>
    );
  }

  return (
    <div className="tab-strip">
      <nav ref={strip} aria-label="Tabs">
        {workspace.layout.tabs.map(tabOf)}
      </nav>
      {arrange && <NewTab workspace={workspace} arrange={arrange} />}
      <span className="grow" />
      {arrange && alone && others.length === 0 && (
        <PaneMenu key={alone.id} workspace={workspace} pane={alone} arrange={arrange} />
      )}
    </div>
  );
}
