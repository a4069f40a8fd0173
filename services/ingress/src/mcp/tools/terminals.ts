import { TerminalKey, Title } from '@bloom/contracts';
import { code } from '@bloom/domain';
import { z } from 'zod';
import { readTerminalText, startTerminal, writeTerminal } from '../../panes/terminals.ts';
import { type ToolCall, write } from '../call.ts';
import { paneIn, type Place } from '../naming.ts';
import { Name, paramsOf, siteOf, SolePane, paneTool } from '../tool.ts';
import { allowTyping } from '../typing.ts';

const Typed = z.string().min(1).max(20_000);

const terminalOf = ({ log }: ToolCall, place: Place, pane: string | undefined) => ({
  log,
  ...siteOf(place),
  pane: paneIn(place, pane, 'terminal').id,
});

const typist = ({ caller }: ToolCall) => (caller.kind === 'agent' ? { agent: caller.agent } : {});

export const terminalTools = [
  paneTool({
    name: 'terminal_start',
    description:
      "Start a shell in the workspace's sandbox, which the owner sees and which outlasts your turn. Use it for a server or a watcher.",
    input: {
      pane: Name.optional().describe("A terminal's id or title. Unset opens a new one."),
      title: Title.optional().describe('For a new terminal.'),
      command: Typed.optional().describe('Typed into it, with Enter.'),
    },
    effect: 'changes',
    async run(call, { pane: named, title, command }, place) {
      const known = named === undefined ? undefined : paneIn(place, named, 'terminal');
      // Even with no command, a shell runs the start-up files in the agent's HOME.
      await allowTyping(call, place, command ? 'run this in a terminal' : 'start a shell', command);
      const opening = { action: 'open', kind: 'terminal', title } as const;
      const { id: pane } = known ?? (await write(call, 'changeLayout', paramsOf(place), opening));
      const terminal = { log: call.log, ...siteOf(place), pane };
      await startTerminal(terminal);
      if (command) await writeTerminal(terminal, { data: command, key: 'enter', ...typist(call) });
      return { pane };
    },
  }),

  paneTool({
    name: 'terminal_read',
    description: "Read a terminal's last lines, as its screen shows them.",
    input: { pane: SolePane, lines: z.int().min(1).max(1000).default(200) },
    effect: 'reads',
    run: (call, { pane, lines }, place) => readTerminalText(terminalOf(call, place, pane), lines),
  }),

  paneTool({
    name: 'terminal_write',
    description: 'Type text into a terminal. terminal_read gives what it prints.',
    input: {
      pane: SolePane,
      text: Typed,
      submit: z.boolean().default(true).describe('Press Enter after it.'),
    },
    effect: 'changes',
    async run(call, { pane, text, submit }, place) {
      const terminal = terminalOf(call, place, pane);
      await allowTyping(call, place, 'type this into a terminal', text);
      const key = submit && !/[\r\n]$/.test(text) ? 'enter' : undefined;
      await writeTerminal(terminal, { data: text, key, ...typist(call) });
      return { pane: terminal.pane };
    },
  }),

  paneTool({
    name: 'terminal_send_key',
    description: 'Press one key in a terminal.',
    input: { pane: SolePane, key: TerminalKey },
    effect: 'changes',
    async run(call, { pane, key }, place) {
      const terminal = terminalOf(call, place, pane);
      await allowTyping(call, place, `press ${code(key)} in a terminal`);
      await writeTerminal(terminal, { key, ...typist(call) });
      return { pane: terminal.pane };
    },
  }),
];
