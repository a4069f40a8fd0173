import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { bloomHome, describeWith, repoAt, scratchFolder } from '@bloom/testing';
import { execaSync } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';

const page = readFileSync(new URL('../docs/plan-files.md', import.meta.url), 'utf8');
const walk = /^## A first project\n([^]*?)^## /m.exec(page)[1];
const commands = [...walk.matchAll(/^```sh\n([^]*?)^```/gm)].map(([, block]) => block).join('');
const dialogue = [...walk.matchAll(/^\| `(.+?)` +\| `(.+?)` +\|$/gm)];

/** One wait covers several commands, and Bloom's start. */
const PATIENCE = { interval: 200, timeout: 180_000 };

describeWith('tmux', 'docs/plan-files.md', (program) => {
  it(
    'takes a new user from bloom init to a finished project, word for word',
    { timeout: 360_000 },
    async () => {
      const bloom = bloomHome();
      const own = repoAt(scratchFolder());
      own.write({
        bloom: `#!/bin/sh\nexec "${process.execPath}" "${bloom.program}" "$@"\n`,
        'walk.sh': commands,
      });
      const env = { ...bloom.env, PATH: own.path + delimiter + bloom.env.PATH, GIT_PAGER: 'cat' };
      const tmux = (...args) =>
        execaSync(program, ['-S', join(own.path, 'socket'), ...args], {
          cwd: bloom.cwd,
          env,
          extendEnv: false,
        }).stdout;
      const shell = `sh -e "${own.path}/walk.sh"; echo "The walk exited $?"; read line`;
      tmux('new-session', '-d', '-x', '200', '-y', '400', 'sh', '-c', shell);
      onTestFinished(() => void tmux('kill-server'));
      const screen = () => tmux('capture-pane', '-p').trimEnd();

      expect(dialogue).toHaveLength(3);
      for (const [, asks, answer] of dialogue) {
        await expect.poll(screen, PATIENCE).toContain(asks);
        await expect.poll(screen, PATIENCE).toMatch(/(>|\[y\/N\])$/);
        tmux('send-keys', answer, 'Enter');
      }
      await expect.poll(screen, PATIENCE).toContain('The walk exited');

      expect(screen()).toContain('The walk exited 0');
      expect(screen()).toMatch(/^Design\n +✓ format.*\nBuild\n/m);
      const root = repoAt(join(bloom.cwd, 'shop'));
      const text = root.read('order-export/tasks.yaml');
      expect(text).toContain('checkpoint: true # nothing is built on it until I agree');
      expect(parse(text).tasks).toMatchObject(
        ['format', 'endpoint', 'button', 'guide'].map((id) => ({
          id,
          status: 'done',
          ai_notes: [`Wrote ${id}.txt`],
        })),
      );
      expect(root.read('repos/web/main/button.txt')).toBe('Work on button\nblue\n');
      expect(root.git('-C', 'repos/api/main', 'ls-files', '*.txt')).toBe(
        'endpoint.txt\nformat.txt',
      );
      expect(root.git('-C', 'repos/web/main', 'ls-files', '*.txt')).toBe('button.txt\nguide.txt');
    },
  );
});
