import { once } from 'node:events';
import { createServer } from 'node:http';
import { ProjectSettings } from '@bloom/contracts';
import { describeWith } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { givenPanes } from '../../fixtures/panes.ts';

describeWith('sandbox', 'an open terminal', () => {
  it('gains and loses a host when the grant changes', async () => {
    const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const host = `localhost:${server.address().port}`;
    const { terminal, record, workspace } = await givenPanes();
    const { name, path } = workspace.site.repo;
    const grant = (network) =>
      record('ProjectConfigured', {
        settings: ProjectSettings.parse({}),
        guidance: '',
        repos: [{ name, path, grants: { env: [], read: [], write: [], network } }],
      });
    const shell = await terminal();

    await shell.enter(
      `curl -s ${host}; echo first=$?; until curl -s ${host}; do sleep 0.1; done; echo open=$?; ` +
        `while curl -s ${host}; do sleep 0.1; done; echo closed=$?`,
    );
    await shell.shows(/first=7/);
    await grant([host]);
    await shell.shows(/open=0/);
    expect(await shell.text()).not.toMatch(/closed=0/);
    await grant([]);
    await shell.shows(/closed=0/);
  });
});
