import {
  type Actor,
  type CommandData,
  type Layout,
  type LayoutChange,
  type Pane,
  panesOf,
  type Refusal,
  type Tab,
} from '@bloom/contracts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { openSession } from './sessions.ts';
import { findSession, noSuchSession, type WithWorkspaces, workspaceOf } from './state.ts';

const MAX_PANES = 32;

type Opening = Extract<LayoutChange, { action: 'open' | 'split' }>;

export function changeLayout(
  recorder: Recorder<WithWorkspaces>,
  { workspace, id, change }: CommandData<'ChangeLayout'>,
  actor?: Actor,
): Verdict {
  const old = workspaceOf(recorder.state, workspace).layout;
  const panes = panesOf(old);
  if ('pane' in change && !panes.some((pane) => pane.id === change.pane)) {
    const known = panes.map((pane) => `${pane.id} (${pane.title})`).join(', ') || 'none';
    return refuse('not_found', `There is no pane "${change.pane}". The panes are: ${known}.`);
  }
  let layout: Layout | Refusal;
  if (change.action === 'open' || change.action === 'split') {
    if (panes.length >= MAX_PANES) {
      return refuse('conflict', `A workspace may have ${MAX_PANES} panes open. Close one.`);
    }
    const pane = newPane(recorder, workspace, id, change);
    layout = 'code' in pane ? pane : withPane(old, pane, change);
  } else {
    layout = rearranged(old, change);
  }
  if ('code' in layout) return layout;
  if (JSON.stringify(layout) === JSON.stringify(old)) return;
  const byAgent = actor?.kind === 'agent' || undefined;
  recorder.emit('LayoutChanged', { workspace, layout, byAgent });
}

function newPane(
  recorder: Recorder<WithWorkspaces>,
  workspace: string,
  id: string,
  { kind, title, session, url }: Opening,
): Pane | Refusal {
  if (url !== undefined && kind !== 'browser')
    return refuse('invalid', 'Only a browser has a url.');
  if (kind !== 'chat') {
    if (session !== undefined) return refuse('invalid', 'Only a chat has a session.');
    const name = kind === 'terminal' ? 'Terminal' : 'Browser';
    return { id, kind, title: title ?? name, session: null, url: url ?? null };
  }
  const refusal = session === undefined && openSession(recorder, { workspace, session: id });
  if (refusal) return refusal;
  const shown = findSession(workspaceOf(recorder.state, workspace), session ?? id);
  if (!shown) return noSuchSession(session ?? id);
  return { id, kind, title: title ?? shown.name, session: shown.id, url: null };
}

const withTab = ({ tabs }: Layout, pane: Pane): Layout => ({
  tabs: [...tabs, { id: pane.id, columns: [[pane]] }],
  selected: pane.id,
});

function withPane(layout: Layout, pane: Pane, change: Opening): Layout {
  if (change.action === 'open') return withTab(layout, pane);
  const isSplit = ({ id }: Pane) => id === change.pane;
  const split = (column: Pane[]): Pane[][] => {
    if (!column.some(isSplit)) return [column];
    if (change.direction === 'right') return [column, [pane]];
    return [column.flatMap((each) => (isSplit(each) ? [each, pane] : [each]))];
  };
  return {
    tabs: layout.tabs.map(({ id, columns }) => ({ id, columns: columns.flatMap(split) })),
    selected: layout.tabs.find(({ columns }) => columns.flat().some(isSplit))?.id ?? null,
  };
}

function rearranged(layout: Layout, change: Exclude<LayoutChange, Opening>): Layout | Refusal {
  if (change.action === 'select') {
    if (layout.tabs.some(({ id }) => id === change.tab)) return { ...layout, selected: change.tab };
    const known = layout.tabs.map(({ id }) => id).join(', ') || 'none';
    return refuse('not_found', `There is no tab "${change.tab}". The tabs are: ${known}.`);
  }
  const named = panesOf(layout).find(({ id }) => id === change.pane);
  if (change.action === 'visit' && named?.kind !== 'browser') {
    return refuse('invalid', 'Only a browser has a url.');
  }
  const replace = (pane: Pane): Pane[] => {
    if (pane !== named) return [pane];
    if (change.action === 'close') return [];
    return [
      change.action === 'rename' ? { ...pane, title: change.title } : { ...pane, url: change.url },
    ];
  };
  const tabs = layout.tabs.flatMap(({ id, columns }): Tab[] => {
    const left = columns
      .map((column) => column.flatMap(replace))
      .filter(({ length }) => length > 0);
    return left.length > 0 ? [{ id, columns: left }] : [];
  });
  // Where the selected tab has closed, the one that took its place is selected.
  const at = layout.tabs.findIndex(({ id }) => id === layout.selected);
  const selected = tabs.find(({ id }) => id === layout.selected) ?? tabs[at] ?? tabs.at(-1);
  return { tabs, selected: selected?.id ?? null };
}
