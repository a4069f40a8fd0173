import { z } from 'zod';

export const Title = z
  .string()
  .trim()
  .min(1, 'Give a name')
  .max(200)
  .regex(/^\P{Cc}*$/u, 'Keep it to one line');

export const PaneKind = z.enum(['chat', 'terminal', 'browser']);
export type PaneKind = z.infer<typeof PaneKind>;

export const WebAddress = z
  .url({ protocol: /^https?$/, error: 'Give an address that starts with http:// or https://' })
  .max(4000);

export const Pane = z.object({
  id: z.string(),
  kind: PaneKind,
  title: z.string(),
  /** The session that a chat shows. */
  session: z.string().nullable(),
  /** Where a browser opens. */
  url: z.string().nullable(),
});
export type Pane = z.infer<typeof Pane>;

/** Columns stand side by side, each with its panes from the top down. None is empty. */
export const Tab = z.object({ id: z.string(), columns: z.array(z.array(Pane)) });
export type Tab = z.infer<typeof Tab>;

export const Layout = z.object({ tabs: z.array(Tab), selected: z.string().nullable() });
export type Layout = z.infer<typeof Layout>;

const newPane = {
  kind: PaneKind,
  title: Title.optional(),
  session: z.string().max(100).optional().describe('For a chat. Unset opens a new session.'),
  url: WebAddress.optional(),
};
const pane = { pane: z.string().max(100) };

export const LayoutChange = z.discriminatedUnion('action', [
  z.object({ action: z.literal('select'), tab: z.string().max(100) }),
  z.object({ action: z.literal('open'), ...newPane }),
  z.object({
    action: z.literal('split'),
    ...pane,
    direction: z.enum(['right', 'down']),
    ...newPane,
  }),
  z.object({ action: z.literal('close'), ...pane }),
  z.object({ action: z.literal('rename'), ...pane, title: Title }),
  z.object({ action: z.literal('visit'), ...pane, url: WebAddress }),
]);
export type LayoutChange = z.infer<typeof LayoutChange>;

export const panesOf = ({ tabs }: Layout) => tabs.flatMap(({ columns }) => columns.flat());
