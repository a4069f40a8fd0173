import { once } from 'node:events';
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { inspect, restore } from '@bloom/backup';
import { readCommit } from '@bloom/contracts';
import { rules } from '@bloom/domain';
import { Aggregates } from '@bloom/event-log';
import { bloomHome, ownerAt, repoAt, scratchFolder, startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { messagesIn } from '../../libs/event-log/src/fixtures/notebook.ts';
import { correctedGraph, CORRECTIONS } from './fixtures/corrections.ts';
import { keptOf, recording, RECORDINGS } from './fixtures/recordings.ts';

const tokenOf = ({ home }) => readFileSync(join(home, 'owner-token'), 'utf8').trim();

/** A restored Bloom with only the services that change nothing, so that no work moves on. */
async function startReadersOf(backupFile) {
  const bloom = bloomHome({ env: { BLOOM_NATS_URL: (await startNats()).url } });
  await bloom.ok(['restore', backupFile, '--elsewhere']);
  const [ingress] = ['ingress', 'projection'].map((name) => bloom.run(['serve', name, '--json']));
  const { url } = JSON.parse((await once(createInterface({ input: ingress.stdout }), 'line'))[0]);
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
  const { text } = ownerAt(() => ({ url, token: tokenOf(bloom) }));

  /** Gives a path's JSON or, for a stream, the list of its entries. */
  return async function read(path) {
    const body = await text(path);
    if (!path.endsWith('follow=false')) return JSON.parse(body);
    return [...body.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  };
}

it('reads stored events of 166 types, which is all that 26a9f0d could write', () => {
  const types = RECORDINGS.flatMap((name) => recording(name).commits).flatMap(
    ({ position, commit }) => {
      expect(readCommit(position, commit).events).toHaveLength(commit.events.length);
      return commit.events.map(({ type }) => type);
    },
  );
  expect(new Set(types).size).toBe(166);
});

/** The API shows no event of a chat or a repo binding, and none from before a project's deletion. */
const isShown = ({ aggregate }, index, events) =>
  /^(project|queue|account)\./.test(aggregate) &&
  !events.some(
    (it, at) => at > index && it.type === 'ProjectDeleted' && it.aggregate === aggregate,
  );

describe.each(RECORDINGS)('what Bloom %s stored', (name) => {
  const { backupFile, commits, events, answers, projects } = recording(name);

  it('restores to the recorded log, which folds, and to its repos', async () => {
    const [nats, home] = [await startNats(), scratchFolder()];
    await restore(await inspect(() => createReadStream(backupFile)), {
      connect: nats.connect,
      home,
    });
    const log = await nats.connect();
    const stored = await messagesIn(log, 'LOG');
    expect(stored.map((it) => ({ position: it.seq, commit: it.json() }))).toEqual(commits);

    const aggregates = new Aggregates(log, rules);
    const ends = new Map(commits.map(({ position, commit }) => [commit.aggregate, position]));
    for (const [name, end] of ends) expect((await aggregates.get(name)).position, name).toBe(end);

    const inBloomsRepos = projects.flatMap(({ repos: [repo], tasks }) => {
      const folder = /\/bloom\/(repos\/.*)/.exec(repo?.path)?.[1];
      return folder ? { repo: repoAt(join(home, folder)), tasks } : [];
    });
    expect(inBloomsRepos).not.toEqual([]);
    for (const { repo, tasks } of inBloomsRepos) {
      repo.git('fsck', '--strict');
      // A clone of a remote's repo is bare, and has the remote's branches under refs of Bloom's own.
      const bare = repo.git('rev-parse', '--is-bare-repository') === 'true';
      if (!bare) expect(repo.git('status', '--porcelain')).toBe('');
      const landed = tasks.flatMap(({ commit }) => commit ?? []);
      if (landed.length === 0) continue;
      const history = repo.git('rev-list', bare ? '--all' : 'main').split('\n');
      expect(history).toEqual(expect.arrayContaining(landed));
    }
  });

  it('gives the answers and the events that it gave then, to the same token', async () => {
    const read = await startReadersOf(backupFile);
    for (const { path, answer } of answers) {
      const project = projects.find(({ id }) => path === `/api/projects/${id}`)?.name;
      const corrected = path.endsWith('/graph')
        ? correctedGraph(path, answer)
        : CORRECTIONS[name]?.[project];
      const expected = keptOf(corrected ? { ...answer, ...corrected } : answer);
      expect.soft(await read(path), project ?? path).toMatchObject(expected);
    }

    const shown = events.filter(isShown);
    const given = await read('/api/events?follow=false');
    expect(given.map(({ id }) => id)).toEqual(shown.map(({ id }) => id));
    for (const [index, { type, version, data, ...envelope }] of shown.entries()) {
      const upcast = given[index].type !== type || given[index].version > version;
      expect(given[index], type).toMatchObject(upcast ? envelope : { ...envelope, version, data });
    }
  });
});

it('restores a finished project only where it is told to, and does nothing again', async () => {
  const { backupFile, events } = recording('0.1.0');
  const bloom = bloomHome();
  const refused = await bloom.run(['restore', backupFile]);
  expect([refused.exitCode, readdirSync(bloom.home)]).toEqual([1, []]);
  expect(refused.stderr).toContain('Set BLOOM_HOME to that path');
  await bloom.ok(['restore', '-', '--elsewhere'], { input: readFileSync(backupFile) });
  const token = tokenOf(bloom);
  await bloom.ok(['up', '--detach']);

  expect(bloom.server().token).toBe(token);
  const named = ({ id, type }) => [id, type];
  expect((await bloom.events()).map(named)).toEqual(events.map(named));
});
