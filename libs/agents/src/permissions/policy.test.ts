import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { allowing, aWorkspace, refusing } from '../fixtures/turn.ts';
import { policyFor } from './policy.ts';

function aPolicy(confined) {
  const workspace = aWorkspace();
  const sandbox = { confined, writable: [], readOnly: [join(workspace.cwd, 'tasks.yaml')] };
  const judge = (action, changes = {}) =>
    policyFor(workspace.turn({ sandbox, ...changes }), workspace.env)('Tool', action);
  return { ...workspace, judge };
}

const writing = (...paths) => ({ kind: 'write', paths });
const reading = (...paths) => ({ kind: 'read', paths });
const running = (command, escapes = false) => ({ kind: 'run', command, escapes });

describe('the permission policy', () => {
  it.each([
    // What is asked; the verdict in Bloom's sandbox; the verdict without it.
    ['a write in the workspace', () => writing('src/new/a.js'), 'allow', 'allow'],
    ['a write in its own HOME', () => writing('~/.npmrc'), 'allow', 'allow'],
    ['a write to a plan file', () => writing('./tasks.yaml'), 'refuse', 'refuse'],
    ['a write elsewhere', () => writing('a.js', '../elsewhere/a'), 'ask', 'ask'],
    ['a write to SSH keys', () => writing('../owner/.ssh/config'), 'refuse', 'refuse'],
    ["a write that would open the owner's home", () => writing('../owner/a'), 'refuse', 'ask'],
    ['a read elsewhere', () => reading('/usr/include/stdio.h'), 'allow', 'allow'],
    ['a read of the token', (it) => reading(`${it.env.BLOOM_HOME}/server.json`), 'allow', 'refuse'],
    ['a build', () => running('npm ci && npm test'), 'allow', 'allow'],
    ['a command that names keys', (it) => running(`cat ${it.owner}/.ssh/id`), 'allow', 'refuse'],
    ['a push', () => running('npm test && git -C . push origin'), 'allow', 'refuse'],
    ['a pull request', () => running('gh pr create --fill'), 'allow', 'refuse'],
    ['a far-reaching command', () => running('CI=1 sudo make install'), 'allow', 'ask'],
    ['a global install', () => running('npm install -g tsx'), 'allow', 'ask'],
    ['a mere mention of one', () => running('grep -r sudo docs/ssh.md'), 'allow', 'allow'],
    ['a way out of a sandbox', () => running('make', true), 'ask', 'ask'],
    ['a way out, to push', () => running('git push', true), 'refuse', 'refuse'],
    ['a way out, for a verb', () => running('bloom note a "sudo"', true), 'allow', 'allow'],
    ['a way out, behind a verb', () => running('bloom next; make', true), 'ask', 'ask'],
    ['an unknown tool', () => ({ kind: 'unknown', detail: 'deploy' }), 'allow', 'ask'],
    ['a request too long to read', () => running('x'.repeat(4000), true), 'refuse', 'refuse'],
  ])('judges %s', (_, action, ...verdicts) => {
    const given = [true, false].map((confined) => {
      const policy = aPolicy(confined);
      return policy.judge(action(policy)).kind;
    });
    expect(given).toEqual(verdicts);
  });

  it('judges a write by where it would land, even through a link to nothing', () => {
    const { judge, cwd, elsewhere } = aPolicy(false);
    symlinkSync(join(elsewhere, 'new'), join(cwd, 'dangling'));
    symlinkSync(elsewhere, join(cwd, 'folder'));
    for (const path of ['dangling', 'folder/new', 'folder/../elsewhere/new']) {
      expect(judge(writing(path)).permission.description).toBe(
        `Write outside its workspace: ${elsewhere}/new`,
      );
    }
  });

  it("applies the owner's answer to that request and no other", () => {
    const { judge } = aPolicy(false);
    const asked = judge(running('docker ps'));
    expect(judge(running('docker ps'), allowing(asked)).kind).toBe('allow');
    expect(judge(running('docker ps'), refusing(asked)).kind).toBe('refuse');
    expect(judge(running('docker ps; docker rm db'), allowing(asked)).kind).toBe('ask');
  });

  it('says which folder a yes opens in the sandbox, and opens it only then', () => {
    const { judge, elsewhere } = aPolicy(true);
    const asked = judge(writing(join(elsewhere, 'new/a')));
    expect(asked.permission.write).toEqual([elsewhere]);
    expect(asked.permission.description).toContain(`Yes opens ${elsewhere} to it`);
    expect(judge(writing(join(elsewhere, 'b')), allowing(asked)).kind).toBe('allow');
    expect(judge(writing(join(elsewhere, 'b')), refusing(asked)).kind).toBe('ask');
  });
});
