import { homedir } from 'node:os';
import { ProjectSettings } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { readSetting } from './one-setting.ts';

const model = { provider: 'anthropic', model: 'big' };
const one = { settings: ProjectSettings.parse({ model }), repos: [{ name: 'my.shop' }] };
const read = (key, value, current = one) => readSetting({ key, value, folder: '/here' }, current);
const ofShop = (...keys) => ['repos', 'my.shop', ...keys];

it.each([
  ['max_agents', ' 2 ', ['maxAgents'], 2],
  ['merge', 'Manual', ['merge'], 'manual'],
  ['push_to_remote', 'yes', ['pushToRemote'], true],
  ['quiet_hours', '22:00 - 07:00', ['quietHours'], '22:00-07:00'],
  ['quiet_hours', '', ['quietHours'], null],
  ['verify', '[ -f a ] && echo "a: #1"', ofShop('verify'), '[ -f a ] && echo "a: #1"'],
  ['repos.my.shop.merge_style', 'squash', ofShop('mergeStyle'), 'squash'],
  [
    'grants.network',
    '[*.pay.example, a.example]',
    ofShop('grants', 'network'),
    ['*.pay.example', 'a.example'],
  ],
  ['grants.network', '[*]', ofShop('grants', 'network'), ['*']],
  ['grants.read', '[sdk, ~/.m2]', ofShop('grants', 'read'), ['/here/sdk', `${homedir()}/.m2`]],
  ['copy', '[.env, ./api/dev.key]', ofShop('copy'), ['.env', '/api/dev.key']],
  ['setup_inputs', '[./deps.lock, patches/]', ofShop('setupInputs'), ['deps.lock', 'patches/']],
  ['copy', '*.pem', ofShop('copy'), ['*.pem']],
  ['copy', '[]', ofShop('copy'), []],
  ['grants.env', 'NPM_TOKEN', ofShop('grants', 'env'), ['NPM_TOKEN']],
  ['agents.a.b', '{command: [sh, x]}', ['agents', 'a.b'], { kind: 'command', argv: ['sh', 'x'] }],
  ['models.reviewer', 'small', ['models', 'reviewer'], { model: 'small' }],
  ['model', 'small', ['model'], { provider: 'anthropic', model: 'small' }],
  ['provider', 'fake', ['model'], { provider: 'fake', model: 'fake' }],
])('reads %s as a config file would read %j', (key, text, path, value) => {
  expect(read(key, text)).toEqual({ path, value });
});

it.each([
  ['max_agent', '2', 'Did you mean "max_agents"?'],
  ['max_agents', '0', 'Use more than 0'],
  ['budget_usd', '1,500', 'in digits'],
  ['repos.my.shop.path', '/elsewhere', 'is not a setting that a project can change'],
  ['models.boss', 'big', 'is unknown'],
  ['grants.env', 'A=b', "a variable's name alone"],
  ['setup_inputs', '../deps.lock', "from the repo's top"],
  ['copy', '../other/.env', 'inside the repo'],
  ['copy', '~/.npmrc', "from the repo's top"],
  ['provider', '', 'cannot be unset'],
])('refuses %s = %j', (key, text, message) => expect(() => read(key, text)).toThrow(message));

it('asks which repo is meant, and where a relative path starts', () => {
  const two = { ...one, repos: [{ name: 'web' }, { name: 'api' }] };
  expect(() => read('verify', 'make', two)).toThrow('repos.web.verify or repos.api.verify');
  expect(() => readSetting({ key: 'grants.network', value: 'localhost' }, one)).toThrow('port too');
  expect(() => readSetting({ key: 'grants.read', value: 'sdk' }, one)).toThrow('Give a full path');
});
