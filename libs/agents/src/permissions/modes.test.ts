import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aSession, aWorkspace } from '../fixtures/turn.ts';
import { workspaceAction } from '../workspace-tools.ts';
import { openedPaths, policyFor } from './policy.ts';

function aPolicy({ confined = true } = {}) {
  const workspace = aWorkspace();
  const turn = (settings, more) =>
    workspace.turn({
      sandbox: { confined, writable: [] },
      brief: aSession('Go', { mode: 'ask', ...settings }),
      ...more,
    });
  const judge = (action, settings = {}, more = {}) =>
    policyFor(turn(settings, more), workspace.env)('Tool', action);
  return { ...workspace, turn, judge };
}

const writing = (path, change = '+ a') => ({ kind: 'write', paths: [path], change });
const running = (command, escapes = false) => ({ kind: 'run', command, escapes });
const typing = (text) => workspaceAction('mcp__bloom_workspace__terminal_write', { text });

describe("a session's mode", () => {
  it.each([
    // What is asked; the verdicts in ask, edits, sandbox and plan.
    ['a read', { kind: 'read', paths: ['a'] }, ['allow', 'allow', 'allow', 'allow']],
    ['an edit', writing('a'), ['ask', 'allow', 'allow', 'refuse']],
    ['an edit elsewhere', writing('../elsewhere/a'), ['ask', 'ask', 'ask', 'refuse']],
    ['an edit of keys', writing('../owner/.ssh/a'), ['refuse', 'refuse', 'refuse', 'refuse']],
    ['a command', running('npm test'), ['ask', 'ask', 'allow', 'refuse']],
    ['a question', running('bloom ask engineer Which'), ['allow', 'allow', 'allow', 'allow']],
    ['an unknown tool', { kind: 'unknown', detail: 'x' }, ['ask', 'ask', 'allow', 'refuse']],
    ['typing, which ingress judges', typing('ls'), ['allow', 'allow', 'allow', 'allow']],
  ])('judges %s', (_, action, verdicts) => {
    const { judge } = aPolicy();
    const modes = ['ask', 'edits', 'sandbox', 'plan'];
    expect(modes.map((mode) => judge(action, { mode }).kind)).toEqual(verdicts);
  });

  it('holds what is typed into a terminal to the rules on commands, where no sandbox does', () => {
    const { judge } = aPolicy({ confined: false });
    const verdicts = ['npm test', 'sudo ls', 'git push'].map((it) => judge(typing(it)).kind);
    expect(verdicts).toEqual(['allow', 'ask', 'refuse']);
  });

  it('lets a yes cover the edit that was shown, and no other to that file', () => {
    const { judge } = aPolicy();
    const permission = { ...judge(writing('a')).permission, allowed: true };
    expect(judge(writing('a'), {}, { permission }).kind).toBe('allow');
    expect(judge(writing('a', '+ other'), {}, { permission }).kind).toBe('ask');
  });
});

describe("a session's rules", () => {
  it.each([
    [running('npm test'), ['Run(npm test)', 'Run(npm test *)', 'Run(*)']],
    [running('git log -3'), ['Run(git log -3)', 'Run(git log *)', 'Run(*)']],
    [running('sh build'), ['Run(sh build)', 'Run(sh build *)', 'Run(*)']],
    [running('node -e 1'), ['Run(node -e 1)', 'Run(*)']],
    [running('rm *'), ['Run(rm \\*)', 'Run(*)']],
    [running('make && ls'), ['Run(make && ls)', 'Run(*)']],
    [running('make', true), ['RunUnsandboxed(make)', 'RunUnsandboxed(make *)']],
    [writing('src/cart/tax.ts'), ['Edit(src/cart/tax.ts)', 'Edit(src/cart/**)', 'Edit(./**)']],
    [writing('README.md'), ['Edit(README.md)', 'Edit(./**)']],
  ])('are offered smallest first, and each suffices: %j', (action, rules) => {
    const { judge } = aPolicy();
    expect(judge(action).permission.rules).toEqual(rules);
    for (const rule of rules) expect(judge(action, { rules: [rule] }).kind).toBe('allow');
  });

  it.each([
    ['Run(npm test *)', running('npm test -- tax'), 'allow'],
    ['Run(npm test *)', running('npm testing'), 'ask'],
    ['Run(npm test *)', running('npm test; rm -r src'), 'ask'],
    ['Run(npm test *)', running('npm test $(rm a)'), 'ask'],
    ['Run(npm test *)', running('npm test > a'), 'ask'],
    ['Run(npm test *)', running('npm test\nrm a'), 'ask'],
    ['Run(*)', running('make', true), 'ask'],
    ['Edit(src/**)', writing('src/deep/a'), 'allow'],
    ['Edit(src/**)', writing('src-old/a'), 'ask'],
    ['Edit(./**)', writing('../elsewhere/a'), 'ask'],
  ])('%s meets %j with %s', (rule, action, verdict) => {
    expect(aPolicy().judge(action, { rules: [rule] }).kind).toBe(verdict);
  });

  it('by default allow the command that was asked about, and no other', () => {
    const { judge } = aPolicy();
    const pieces = fc.constantFrom('ls', 'a', ' ', '*', '\\', '\n', 'n', ')', ';');
    const command = fc.array(pieces, { minLength: 1, maxLength: 4 }).map((it) => it.join(''));
    const covers = (asked, other) => {
      const [rule] = judge(running(asked)).permission.rules;
      return judge(running(other), { rules: [rule] }).kind === 'allow';
    };
    fc.assert(
      fc.property(command, command, (a, b) => covers(a, a) && covers(a, b) === (a === b)),
      { seed: 9, numRuns: 300 },
    );
  });

  it('do not follow a link out of the workspace', () => {
    const { judge, cwd, elsewhere } = aPolicy();
    symlinkSync(elsewhere, join(cwd, 'src'));
    expect(judge(writing('src/a'), { rules: ['Edit(src/**)', 'Edit(./**)'] }).kind).toBe('ask');
  });

  it('open a folder outside in the sandbox, for every later turn', () => {
    const { judge, turn, elsewhere } = aPolicy();
    const { rules } = judge(writing('../elsewhere/a'), { mode: 'sandbox' }).permission;
    expect(rules).toEqual([`Edit(${elsewhere}/**)`]);
    expect(openedPaths(turn({ rules }))).toEqual([elsewhere]);
    expect(judge(writing('../elsewhere/b'), { rules }).kind).toBe('allow');
  });
});
