import type { paneRoutes } from '@bloom/contracts';
import { type Call, type Handler, queryOf } from '../accounts/call.ts';
import { listBranches } from './branches.ts';
import { driveBrowser, viewBrowser } from './browsers.ts';
import { attachFile, countChanges, listFiles, readMedia, reviewWorkspace } from './files.ts';
import { readTerminal, startTerminal, terminalProgram, writeTerminal } from './terminals.ts';

const named = ({ log, params: { id, workspace, pane } }: Call) => ({
  log,
  project: id,
  workspace,
  pane,
});

export const paneHandlers: { [N in keyof typeof paneRoutes]: Handler<N> } = {
  getWorkspaceDiff: (call) => reviewWorkspace(named(call), call.caller),
  countChanges: (call) => countChanges(named(call)),
  listWorkspaceFiles: (call) => listFiles(named(call)),
  listBranches: (call) =>
    listBranches(call.log, call.params.id, queryOf<'listBranches'>(call).repo),
  attachFile: (call) => attachFile(named(call), call.body),
  getMedia: (call) => readMedia(named(call), queryOf<'getMedia'>(call).path),

  startTerminal: (call) => startTerminal(named(call), call.body),
  readTerminal: (call) => readTerminal(named(call), queryOf<'readTerminal'>(call)),
  getTerminalProgram: (call) => terminalProgram(named(call)),
  writeTerminal: (call) => writeTerminal(named(call), call.body),

  driveBrowser: (call) => driveBrowser(named(call), call.body),
  viewBrowser: (call) => viewBrowser(named(call), queryOf<'viewBrowser'>(call)),
};
