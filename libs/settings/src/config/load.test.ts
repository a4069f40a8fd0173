import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ProjectSettings } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { FULL, givenFiles } from './fixtures/files.ts';
import { setUpFor } from './load.ts';

it('reads every kind of setting, from any folder in the root', () => {
  const { root, load } = givenFiles({ shared: FULL });
  const config = load(join(root, 'some', 'project'));

  expect(config.warnings).toEqual([]);
  expect(config.settings).toEqual({
    ...ProjectSettings.parse({}),
    defaultAgent: 'opencode',
    maxAgents: 2,
    review: 'product-owner',
    merge: 'manual',
    verifyTimeoutMinutes: 7.5,
    budgetUsd: 12.5,
    budgetTokens: 1_000_000,
    pushToRemote: true,
    timezone: 'Europe/Paris',
    agents: {
      opencode: { kind: 'acp', argv: ['opencode', 'acp'], mode: 'build' },
      script: {
        kind: 'command',
        argv: ['sh', '/opt/agent.sh'],
        grants: { env: [], read: ['/opt'], write: [] },
      },
      quick: { kind: 'claude-code', model: 'small-model' },
    },
    prices: { 'small-model': { input: 1, output: 5, cacheRead: 0.1, cacheWrite1h: 3 } },
  });
  expect(config.repos).toEqual([
    {
      name: 'backend',
      url: 'https://github.com/acme/backend.git',
      path: join(root, 'repos/backend/backend.git'),
      setup: 'npm ci',
      verify: 'npm test',
      remote: 'upstream',
      grants: { env: ['NPM_TOKEN'], read: [], write: [join(root, 'cache')] },
    },
    { name: 'web', path: join(root, 'checkouts/web'), into: 'develop' },
  ]);
});

it('lets the root override the user, and the environment both, and says which won', () => {
  const { load, file, userFile } = givenFiles({
    user: 'git_protocol: ssh\nmax_agents: 9\nbudget_usd: 5\nagents:\n  mine: { command: mine }\n',
    shared: 'default_agent: mine\nmax_agents: 2\nmodel: big\nagents:\n  ours: { command: ours }\n',
    variables: { BLOOM_ENGINEER: 'simulator', BLOOM_LLM_PROVIDER: 'fake' },
  });
  const config = load();

  expect(config.origins).toMatchObject({
    git_protocol: { value: 'ssh', from: `${userFile}:1` },
    budget_usd: { value: 5, from: `${userFile}:3` },
    max_agents: { value: 2, from: `${file}:2` },
    default_agent: { value: 'simulator', from: 'BLOOM_ENGINEER' },
    max_attempts: { value: 3, from: 'default' },
  });
  expect(Object.keys(config.settings.agents)).toEqual(['mine', 'ours']);
  expect(config).toMatchObject({ provider: 'fake', model: 'big' });
  expect(setUpFor(config)).toMatchObject({ provider: 'fake', model: undefined });
  expect(load(null)).toMatchObject({ root: null, settings: { maxAgents: 9 } });
});

it('reports every mistake in both files at once, each at its line', () => {
  const { load } = givenFiles({
    user: 'git_protocol: ftp\n',
    shared: [
      'max_agents: 0',
      'budget_usd: 1,500',
      'repos:',
      '  - url: x',
      '  - { name: a, url: x, path: y }',
      '  - name: A',
      '  - name: ../up',
      'agents:',
      '  one: { command: sh agent.sh }',
      'max_agents: 3',
      'max_attempts: 1.5',
    ].join('\n'),
  });

  expect(failureOf(load)).toEqual([
    'config.yaml:1 git_protocol: Found "ftp". Use ssh | https.',
    'bloom.config.yaml:1 max_agents: Found 0. Use more than 0.',
    'bloom.config.yaml:2 budget_usd: Found "1,500". Write a number in digits, such as 50 or 2.5.',
    'bloom.config.yaml:4 repos[0].name: This is missing. Give it a value.',
    expect.stringMatching(/^bloom.config.yaml:5 repos\[1]: Give either url/),
    expect.stringMatching(/^bloom.config.yaml:6 The repo "A" is already listed on line 5/),
    expect.stringMatching(/^bloom.config.yaml:7 repos\[3].name: Use letters/),
    expect.stringMatching(/^bloom.config.yaml:9 agents.one.command: .* as a list/),
    expect.stringMatching(/^bloom.config.yaml:10 "max_agents" is already set on line 1/),
    'bloom.config.yaml:11 max_attempts: Found 1.5. Write a whole number.',
  ]);
});

it('warns of unknown keys, with the nearest known one', () => {
  const shared = 'maxAgents: 2\nx-note: mine\nrepos:\n  - name: a\n    verfy: npm test\n';
  const { load, file } = givenFiles({ shared });

  expect(load().warnings).toEqual([
    `${file}:1:1: warning: The key "maxAgents" is unknown, and is ignored. Did you mean "max_agents"?`,
    `${file}:5:5: warning: The key "verfy" is unknown, and is ignored. Did you mean "verify"?`,
  ]);
});

it.each([
  [{ shared: '\ndefault_agent: claude' }, /yaml:2: There is no agent .* mean "claude-code"/],
  [{ variables: { BLOOM_ENGINEER: 'nobody' } }, /^BLOOM_ENGINEER: There is no agent/],
  [{ variables: { BLOOM_TIMEZONE: 'Mars' } }, /^BLOOM_TIMEZONE: Use a name such as/],
  [{ shared: 'repos: [{ name: a, grants: { env: A=b } }]' }, /a variable's name alone/],
  [{ shared: '- max_agents: 2' }, /The file: Found a list/],
  [{ shared: `# ${'x'.repeat(2 ** 20)}` }, /over the limit of 1 MB/],
])('names the source of a bad value (%#)', (files, message) => {
  expect(givenFiles(files).load).toThrow(message);
});

it.each([
  ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['empty values', (text) => `${text}max_attempts:\nstall_minutes: ~\nmodel: ""\n`],
  ['quoted numbers', (text) => text.replace('12.5', '"12.5"').replace('1000000', '1_000_000')],
  [
    'other spellings',
    (text) => text.replace('product-owner', 'Product Owner').replace('true', 'Yes'),
  ],
])('reads a file with %s as it does a clean one', (_, resave) => {
  const { load, file } = givenFiles({ shared: FULL });
  const { settings, repos } = load();
  writeFileSync(file, resave(FULL));

  expect(load()).toMatchObject({ settings, repos, warnings: [] });
});

it('takes ~ for the home folder, and a name of digits as it is typed', () => {
  const { load } = givenFiles({ shared: 'repos: [{ name: 007, path: ~/bond }]' });
  expect(load().repos).toEqual([{ name: '007', path: join(homedir(), 'bond') }]);
});

function failureOf(load) {
  try {
    return load();
  } catch (error) {
    const [, ...lines] = error.message.split('\n');
    return lines.map((line) => line.replace(/^.*?([\w.]+:\d+):\d+: error:/, '$1'));
  }
}
