import type { paneRoutes, Routes } from '@bloom/contracts';
import type { z } from 'zod';
import type { Call, Handler } from '../accounts/call.ts';
import { driveBrowser, viewBrowser } from './browsers.ts';
import { attachFile, readMedia, reviewWorkspace } from './files.ts';
import { readTerminal, startTerminal, writeTerminal } from './terminals.ts';

const named = ({ log, params: { id, workspace, pane } }: Call) => ({
  log,
  project: id,
  workspace,
  pane,
});

/** The server has parsed it by its route's schema. */
const queryOf = <N extends 'getMedia' | 'readTerminal' | 'viewBrowser'>({ request }: Call) =>
  request.query as z.infer<Routes[N]['query']>;

export const paneHandlers: { [N in keyof typeof paneRoutes]: Handler<N> } = {
  getWorkspaceDiff: (call) => reviewWorkspace(named(call), call.caller),
  attachFile: (call) => attachFile(named(call), call.body),
  getMedia: (call) => readMedia(named(call), queryOf<'getMedia'>(call).path),

  startTerminal: (call) => startTerminal(named(call), call.body),
  readTerminal: (call) => readTerminal(named(call), queryOf<'readTerminal'>(call)),
  writeTerminal: (call) => writeTerminal(named(call), call.body),

  driveBrowser: (call) => driveBrowser(named(call), call.body),
  viewBrowser: (call) => viewBrowser(named(call), queryOf<'viewBrowser'>(call)),
};
