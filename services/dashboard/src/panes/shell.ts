import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { api, at, result } from '../api/client.ts';
import { inOrder } from '../api/in-order.ts';
import { openStrictly } from './strict-styles.ts';
import { watch } from './watch.ts';
import { wayOut } from './way-out.ts';

const TERMINAL = '/api/projects/{id}/workspaces/{workspace}/terminals/{pane}';
/** The most that one request may type. */
const MAX_INPUT = 100_000;

interface Input {
  data: string;
  size?: { columns: number; rows: number };
}

export interface ShellNews {
  /** The exit code of a shell that has ended, and otherwise null. */
  onExit: (code: number | null) => void;
  onError: (error: Error | null) => void;
}

/** The host answers a program's questions about the terminal, with or without a window open. */
const ANSWERED_BY_HOST = [
  { final: 'c' },
  { final: 'c', prefix: '>' },
  { final: 'n' },
  { final: 'n', prefix: '?' },
  { final: 'p', intermediates: '$' },
  { final: 'p', prefix: '?', intermediates: '$' },
];

function openScreen(box: HTMLElement) {
  const { backgroundColor: background, color: foreground, fontFamily } = getComputedStyle(box);
  const screen = new Terminal({
    fontFamily,
    fontSize: 13,
    lineHeight: 1.2,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme: { background, foreground },
  });
  for (const query of ANSWERED_BY_HOST) screen.parser.registerCsiHandler(query, () => true);
  screen.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  const fit = new FitAddon();
  screen.loadAddon(fit);
  openStrictly(() => screen.open(box));
  fit.fit();
  const resizing = new ResizeObserver(() => fit.fit());
  resizing.observe(box);

  const leaves = wayOut();
  screen.attachCustomKeyEventHandler((event) => {
    const { type, key, ctrlKey } = event;
    const clipboard = ctrlKey && (key === 'v' || (key === 'c' && screen.hasSelection()));
    return type !== 'keydown' || !(leaves(event) || clipboard);
  });
  return { screen, resizing };
}

/** Joins an xterm in `box` to a pane's shell, which it starts if there has been none. */
export function connectShell(
  box: HTMLElement,
  path: { id: string; workspace: string; pane: string },
  { onExit, onError }: ShellNews,
) {
  const { screen, resizing } = openScreen(box);
  const size = () => ({ columns: screen.cols, rows: Math.max(2, screen.rows) });
  let [from, running, replaying] = [0, false, false];

  const send = inOrder<Input>(
    (body) => result(api.POST(`${TERMINAL}/input`, { ...at(path), body })),
    (a, b) =>
      a.data.length + b.data.length > MAX_INPUT
        ? undefined
        : { data: a.data + b.data, size: b.size ?? a.size },
    onError,
  );
  screen.onData((data) => {
    // Old output holds old questions about colours, whose answers would now be typed.
    if (!running || (replaying && data.startsWith('\x1b]'))) return;
    for (let sent = 0; sent < data.length; sent += MAX_INPUT) {
      send({ data: data.slice(sent, sent + MAX_INPUT) });
    }
  });
  screen.onResize(() => running && send({ data: '', size: size() }));

  const start = () => result(api.POST(`${TERMINAL}/start`, { ...at(path), body: size() }));

  async function look(waitSeconds: number, signal: AbortSignal) {
    const query = { from, waitSeconds: running ? waitSeconds : 0 };
    const output = await result(api.GET(TERMINAL, { params: { path, query }, signal }));
    if (output.running && !running) send({ data: '', size: size() });
    replaying = from === 0 || output.reset;
    ({ running, next: from } = output);
    if (output.reset) screen.reset();
    await new Promise<void>((resolve) => screen.write(output.data, resolve));
    replaying = false;
    const ended = !running && output.exitCode !== null;
    onExit(ended ? output.exitCode : null);
    if (running || ended || signal.aborted) return output.data !== '';
    await start();
    return false;
  }

  return {
    focus: () => screen.focus(),
    type: (data: string) => screen.input(data),
    restart: () => void start().then(() => screen.focus(), onError),
    /** Until the function that it gives is called. */
    follow(holds: boolean) {
      const stop = new AbortController();
      const { signal } = stop;
      void watch({ holds, signal }, (waitSeconds) => look(waitSeconds, signal), onError);
      return () => stop.abort();
    },
    close() {
      resizing.disconnect();
      screen.dispose();
    },
  };
}
