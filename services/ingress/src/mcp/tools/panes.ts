import {
  type Layout,
  type LayoutChange,
  PaneKind,
  panesOf,
  Title,
  WebAddress,
} from '@bloom/contracts';
import { code } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { read } from '../../reads.ts';
import { type ToolCall, write } from '../call.ts';
import { askOwner } from '../consent.ts';
import { oneNamed, paneIn, type Place } from '../naming.ts';
import { Name, paramsOf, siteOf, SolePane, paneTool } from '../tool.ts';
import { allowTyping } from '../typing.ts';

/** A tab goes by its first pane's title. */
const tabsOf = ({ tabs, selected }: Layout) =>
  tabs.map(({ id, columns }) => ({
    id,
    name: columns[0]?.[0]?.title ?? '',
    selected: id === selected,
    columns,
  }));

async function rearrange(call: ToolCall, place: Place, change: LayoutChange) {
  const { id } = await write(call, 'changeLayout', paramsOf(place), change);
  const { layout } = await read(call, 'getWorkspace', paramsOf(place));
  return { pane: panesOf(layout).find((pane) => pane.id === id), tabs: tabsOf(layout) };
}

const newPane = {
  kind: PaneKind,
  title: Title.optional(),
  url: WebAddress.optional().describe('Where a browser opens. It asks the owner first.'),
};

/** Opening a browser at an address is going there, and a terminal starts its shell once it is seen. */
async function allowPane(call: ToolCall, place: Place, kind: PaneKind, url?: string) {
  if (kind === 'terminal' && url === undefined) return allowTyping(call, place, 'start a shell');
  if (url === undefined) return;
  if (kind !== 'browser') throw new HttpProblem(422, 'Only a browser has a url.');
  await askOwner(call, { ...siteOf(place), to: `open a browser at ${code(url)}` });
}

const LOST = {
  chat: 'Its session and transcript stay',
  terminal: 'That ends its shell, and all that runs in it',
  browser: 'Whatever was typed into its page is lost',
};

export const paneTools = [
  paneTool({
    name: 'workspace_tabs',
    description:
      "List a workspace's tabs, each with its columns of panes, and say which is selected.",
    input: {},
    effect: 'reads',
    run: (_call, _, { workspace }) => ({ tabs: tabsOf(workspace.layout) }),
  }),

  paneTool({
    name: 'workspace_tab_select',
    description: 'Bring a tab to the front in the dashboard.',
    input: { tab: Name.describe("A tab's id or name, from workspace_tabs.") },
    effect: 'changes',
    run(call, { tab }, place) {
      const { id } = oneNamed('tab', tabsOf(place.workspace.layout), tab);
      return rearrange(call, place, { action: 'select', tab: id });
    },
  }),

  paneTool({
    name: 'pane_list',
    description: "List a workspace's chats, terminals and browsers.",
    input: {},
    effect: 'reads',
    run: (_call, _, { workspace }) => ({
      panes: workspace.layout.tabs.flatMap(({ id: tab, columns }) =>
        columns.flat().map((pane) => ({ ...pane, tab })),
      ),
    }),
  }),

  paneTool({
    name: 'pane_open',
    description: 'Open a terminal, a browser, or a chat with a new session, in a tab of its own.',
    input: newPane,
    effect: 'changes',
    async run(call, { kind, title, url }, place) {
      await allowPane(call, place, kind, url);
      return rearrange(call, place, { action: 'open', kind, title, url });
    },
  }),

  paneTool({
    name: 'pane_split',
    description:
      'Open a pane beside or below another. Inside a session, that is your own chat unless you name one.',
    input: { pane: SolePane, direction: z.enum(['right', 'down']).default('right'), ...newPane },
    effect: 'changes',
    async run(call, { pane, direction, kind, title, url }, place) {
      const own = panesOf(place.workspace.layout).find(({ session }) => session === place.session);
      const { id } = paneIn(place, pane ?? own?.id);
      await allowPane(call, place, kind, url);
      return rearrange(call, place, { action: 'split', pane: id, direction, kind, title, url });
    },
  }),

  paneTool({
    name: 'pane_close',
    description: 'Close a pane, and end what runs in it. It asks the owner first.',
    input: { pane: Name.describe("A pane's id or title.") },
    effect: 'destroys',
    async run(call, { pane }, place) {
      const { id, kind, title } = paneIn(place, pane);
      const to = `close the ${kind} ${code(title)} in ${code(place.workspace.name)}. ${LOST[kind]}`;
      await askOwner(call, { ...siteOf(place), to });
      return rearrange(call, place, { action: 'close', pane: id });
    },
  }),

  paneTool({
    name: 'pane_rename',
    description: 'Give a pane another title.',
    input: { pane: Name.describe("A pane's id or title."), title: Title },
    effect: 'changes',
    run: (call, { pane, title }, place) =>
      rearrange(call, place, { action: 'rename', pane: paneIn(place, pane).id, title }),
  }),
];
