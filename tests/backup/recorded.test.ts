import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect, restore } from '@bloom/backup';
import { rules } from '@bloom/domain';
import { Aggregates } from '@bloom/event-log';
import { bloomHome, repoAt, scratchFolder, startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { messagesIn } from '../../libs/event-log/src/fixtures/notebook.ts';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const versions = readdirSync(FIXTURES).filter((name) => /^\d/.test(name));

describe.each(versions)('what Bloom %s stored', (version) => {
  const backupFile = join(FIXTURES, version, 'backup.gz');
  const linesOf = (name) =>
    readFileSync(join(FIXTURES, version, name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const recorded = linesOf('log.jsonl');
  const answers = linesOf('answers.jsonl');
  const [project, tasks] = answers.map(({ answer }) => answer);

  it('restores to the recorded log, which folds, and to its repo', async () => {
    const [nats, home] = [await startNats(), scratchFolder()];
    await restore(await inspect(() => createReadStream(backupFile)), {
      connect: nats.connect,
      home,
    });
    const log = await nats.connect();
    const stored = await messagesIn(log, 'LOG');
    expect(stored.map((it) => ({ position: it.seq, commit: it.json() }))).toEqual(recorded);

    const aggregates = new Aggregates(log, rules);
    const ends = new Map(recorded.map(({ position, commit }) => [commit.aggregate, position]));
    for (const [name, end] of ends) expect((await aggregates.get(name)).position, name).toBe(end);
    const { state } = await aggregates.get(`project.${project.id}`);
    expect(state.tasks.ids.toSorted()).toEqual(tasks.items.map(({ id }) => id).sort());

    const repo = repoAt(join(home, 'repos', project.repos[0].path.split('/').at(-1)));
    repo.git('fsck', '--strict');
    expect(repo.git('status', '--porcelain')).toBe('');
    const landed = repo.git('rev-list', 'main').split('\n');
    expect(landed).toEqual(expect.arrayContaining(tasks.items.map(({ commit }) => commit)));
  });

  it('gives the answers that it gave then, to the same token, and does nothing again', async () => {
    const bloom = bloomHome();
    const refused = await bloom.run(['restore', backupFile]);
    expect([refused.exitCode, readdirSync(bloom.home)]).toEqual([1, []]);
    expect(refused.stderr).toContain('Set BLOOM_HOME to that path');
    await bloom.ok(['restore', '-', '--elsewhere'], { input: readFileSync(backupFile) });
    const token = readFileSync(join(bloom.home, 'owner-token'), 'utf8').trim();
    await bloom.ok(['up', '--detach']);

    for (const { path, answer } of answers) {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(bloom.server().url + path, { headers });
      expect(await response.json(), path).toMatchObject(answer);
    }
    const events = recorded.flatMap(({ position, commit }) =>
      commit.events.map(({ type }) => [position, type]),
    );
    expect((await bloom.events()).map(({ position, type }) => [position, type])).toEqual(events);
  });
});
