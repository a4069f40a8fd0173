import { RefusalError } from '@bloom/contracts';
import { type Running, serveHost } from '@bloom/event-log';
import pLimit from 'p-limit';
import type { Runner } from '../runner.ts';
import { Browser } from './browser/browser.ts';
import { attachFile } from './files/attachments.ts';
import { workspaceDiff, workspaceFiles } from './files/from-git.ts';
import { readMedia, showMedia } from './files/media.ts';
import { reveal } from './files/reveal.ts';
import { OpenPanes } from './open-panes.ts';
import { Terminal } from './terminal/terminal.ts';

const GIT_READS_AT_ONCE = 4;

/** Answers for the terminals, browsers and files of this host's workspaces. */
export async function servePanes(runner: Runner): Promise<Running> {
  const stopping = new AbortController();
  const terminals = new OpenPanes(runner, stopping.signal, {
    name: 'terminals',
    most: 64,
    make: (_site, place) => Promise.resolve(new Terminal(runner, place)),
  });
  const browsers = new OpenPanes(runner, stopping.signal, {
    name: 'browsers',
    most: 8,
    make: (site, place, close) => Browser.open(runner, site, place, close),
  });
  const gitReads = pLimit(GIT_READS_AT_ONCE);
  const queued = <T>(read: () => Promise<T>) =>
    gitReads(() => {
      stopping.signal.throwIfAborted();
      return read();
    });

  const serving = await serveHost(runner.log, runner.env.BLOOM_HOST_ID, {
    async StartTerminal(input) {
      await (await terminals.of(input)).start(input);
      return {};
    },
    async WriteTerminal(input) {
      await (await terminals.of(input)).write(input);
      return {};
    },
    ReadTerminal: async (input) => (await terminals.of(input)).read(input.from, input.waitSeconds),
    ReadTerminalText: async (input) => (await terminals.of(input)).text(input, input.lines),
    async TerminalProgram(input) {
      const terminal = await terminals.of(input);
      return { program: (await terminal.program()) ?? null };
    },

    DriveBrowser: async (input) => (await browsers.of(input)).drive(input.act),
    ViewBrowser: async (input) => (await browsers.of(input)).view(input.seen, input.waitSeconds),
    ReadPageText: async (input) => (await browsers.of(input)).text(input),

    WorkspaceDiff: (input) => queued(() => workspaceDiff(runner, input)),
    WorkspaceFiles: (input) => queued(() => workspaceFiles(runner, input)),
    AttachFile: attachFile,
    ReadMedia: readMedia,
    ShowMedia: (input) => showMedia(runner, input),
    Reveal: (input) => reveal(runner.host, input),
  });

  return {
    async stop() {
      stopping.abort(new RefusalError('conflict', 'Its host is stopping.'));
      await Promise.all([serving.stop(), runner.places.endVisits()]);
    },
  };
}
