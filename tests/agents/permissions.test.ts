import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { eventually, scriptEngineers, startProject, timeout, write } from './fixtures/project.ts';

it('keeps a request for permission through a crash, in no slot', { timeout }, async () => {
  const outside = join(scratchFolder(), 'greeting');
  const { bloom, repo, read, task, question, finished } = await startProject({
    env: { BLOOM_AGENT_SLOTS: '1' },
    config: { max_agents: 1 },
    plan: { asker: {}, other: {} },
    script: scriptEngineers({
      asker: [write('asker.txt'), write(outside), { text: 'Done.' }],
      other: [
        async () => {
          expect(await read('/questions')).toHaveLength(1);
          return write('other.txt');
        },
        { text: 'Done.' },
      ],
    }),
  });

  const asked = await question();
  expect(asked).toMatchObject({ type: 'permission', task: 'asker', choices: ['allow', 'deny'] });
  expect(asked.text).toContain(outside);
  await eventually(() => task('other')).toMatchObject({ status: 'done' });
  expect((await task('asker')).waitingFor).toContain(asked.id);

  process.kill(bloom.server().pid, 'SIGKILL');
  await bloom.ok(['up', '--detach']);
  expect(await bloom.json(['questions'])).toEqual([asked]);
  expect(existsSync(outside)).toBe(false);

  await bloom.ok(['answer', asked.id, 'allow']);
  await finished();
  expect(readFileSync(outside, 'utf8')).toBe('Hi\n');
  expect(repo.read('asker.txt')).toBe('Hi\n');
  expect((await task('asker')).attempts).toBe(1);
});
