import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unknownVariables } from '@bloom/settings';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { exitCodeOf } from '../terminal/errors.ts';
import { startUpSettings } from './start-up-settings.ts';

function refusalOf(source, service = undefined) {
  try {
    startUpSettings({ BLOOM_HOME: scratchFolder(), ...source }, service);
  } catch (error) {
    return error;
  }
}

it('names every bad setting at once, of whatever kind, and shows no value', () => {
  const error = refusalOf(
    {
      BLOOM_PORT: 'eighty',
      BLOOM_TRANSCRIPT_DAYS: '0',
      BLOOM_TIMEZONE: 'Mars/Olympus',
      BLOOM_DATABASE_URL: 'mysql://root:hunter2@db/bloom',
      BLOOM_OIDC_CLIENT_ID: 'bloom',
      BLOOM_NATS_KEY_FILE: import.meta.filename,
      BLOOM_AGENT_SKILLS: 'juggling',
      BLOOM_NAST_URL: 'nats://bloom:hunter2@nats:4222',
    },
    'agent-runner',
  );
  expect(exitCodeOf(error)).toBe(2);
  const named = error.problems.map((problem) => /BLOOM_(\w+)/.exec(problem)[1]);
  expect(named.sort()).toEqual([
    ...['AGENT_SKILLS', 'DATABASE_URL', 'NAST_URL', 'NATS_CERT_FILE', 'NATS_URL', 'OIDC_ISSUER'],
    ...['PORT', 'TIMEZONE', 'TRANSCRIPT_DAYS'],
  ]);
  expect(error.message).toContain('Did you mean BLOOM_NATS_URL?');
  expect(error.message).not.toContain('hunter2');
});

it('asks for a home, and for the key of a GitHub App, only of the services that use them', () => {
  const source = {
    BLOOM_HOME: import.meta.filename,
    BLOOM_GITHUB_APP_ID: '7',
    BLOOM_NATS_URL: 'nats://127.0.0.1:4222',
  };
  expect(refusalOf(source).message).toMatch(/is not a folder\n.*BLOOM_GITHUB_PRIVATE_KEY/);
  expect(refusalOf(source, 'notifier')).toBeUndefined();
});

it("asks ingress alone for an issuer's client id", () => {
  const source = {
    BLOOM_OIDC_ISSUER: 'https://id.example.test',
    BLOOM_NATS_URL: 'nats://127.0.0.1:4222',
  };
  expect(refusalOf(source).problems).toEqual([
    'BLOOM_OIDC_CLIENT_ID: Set it beside BLOOM_OIDC_ISSUER',
  ]);
  expect(refusalOf(source, 'notifier')).toBeUndefined();
});

it('says what to give in place of a number that it cannot use', () => {
  const { problems } = refusalOf({
    BLOOM_DRAIN_SECONDS: '30s',
    BLOOM_STREAM_REPLICAS: '7',
    BLOOM_BLENDER_TIMEOUT_MINUTES: '0',
    BLOOM_OPERATIONS_PORT: ':9464',
    BLOOM_SCHEDULER_INTERVAL_SECONDS: '90000',
  });
  expect(problems).toEqual([
    'BLOOM_DRAIN_SECONDS: Give a number of seconds, from 0 to 86400',
    'BLOOM_STREAM_REPLICAS: Give a whole number from 1 to 5',
    'BLOOM_BLENDER_TIMEOUT_MINUTES: Give a number of minutes above 0',
    'BLOOM_OPERATIONS_PORT: Give a port, from 0 to 65535',
    'BLOOM_SCHEDULER_INTERVAL_SECONDS: Give at most 86400 seconds',
  ]);
});

it("stops git-worker for an App's key that is none", () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
  const app = (key) => ({
    BLOOM_NATS_URL: 'nats://127.0.0.1:4222',
    BLOOM_GITHUB_APP_ID: '7',
    BLOOM_GITHUB_PRIVATE_KEY: key,
  });
  expect(refusalOf(app('app.pem'), 'git-worker').problems).toEqual([
    "BLOOM_GITHUB_PRIVATE_KEY: Give the text of the App's .pem file, not its path",
  ]);
  expect(refusalOf(app('app.pem'), 'notifier')).toBeUndefined();
  for (const newline of ['\n', '\r\n', '\\n']) {
    expect(refusalOf(app(pem.replaceAll('\n', newline)), 'git-worker')).toBeUndefined();
  }
});

it("stops ingress for a mistake in the server's defaults, with any other that there is", () => {
  const source = { BLOOM_HOME: scratchFolder(), BLOOM_NATS_URL: 'nats://127.0.0.1:4222' };
  expect(refusalOf(source, 'ingress')).toBeUndefined();
  expect(refusalOf({ ...source, BLOOM_HOME: import.meta.filename }, 'ingress')).toBeUndefined();
  expect(refusalOf({ ...source, BLOOM_ENGINEER: 'claude-cod' }, 'ingress').message).toMatch(
    /^BLOOM_ENGINEER: .*Did you mean "claude-code"/,
  );
  expect(refusalOf({ ...source, BLOOM_TIMEZONE: 'Paris' }, 'ingress').problems).toHaveLength(1);

  writeFileSync(join(source.BLOOM_HOME, 'config.yaml'), 'merge: auto\nmax_agents: many\n');
  const alone = refusalOf(source, 'ingress');
  expect([exitCodeOf(alone), alone.message]).toEqual([2, expect.stringContaining('config.yaml:2')]);
  expect(refusalOf({ ...source, BLOOM_PORT: 'eighty' }, 'ingress').message).toMatch(
    /BLOOM_PORT[^]*config\.yaml:2/,
  );
  expect([refusalOf(source, 'notifier'), refusalOf(source)]).toEqual([undefined, undefined]);
});

it('takes a secret without the newline of the file that it came from', () => {
  const secrets = {
    ANTHROPIC_API_KEY: 'a',
    BLOOM_LLM_API_KEY: 'b',
    CLAUDE_CODE_OAUTH_TOKEN: 'c',
    BLOOM_GITHUB_TOKEN: 'd',
    BLOOM_DATABASE_URL: 'postgres://db/bloom',
  };
  const saved = Object.entries(secrets).map(([name, value]) => [name, `${value}\r\n`]);
  const source = { BLOOM_HOME: scratchFolder(), ...Object.fromEntries(saved) };
  expect(startUpSettings(source)).toMatchObject(secrets);
});

it('only warns of an unknown name, and not of those that Kubernetes or Bloom itself sets', () => {
  const source = {
    BLOOM_AGENT_SLOT: '2',
    bloom_log_level: 'debug',
    BLOOM_FILTER_CAPACITY: '9',
    BLOOM_NATS_SERVICE_HOST: '10.0.0.1',
    BLOOM_NATS_SERVICE_PORT_CLIENT: '4222',
    BLOOM_NATS_PORT: 'tcp://10.0.0.1:4222',
    BLOOM_NATS_PORT_4222_TCP_ADDR: '10.0.0.1',
    BLOOM_TASK_ID: 'a',
  };
  expect(refusalOf(source)).toBeUndefined();
  expect(unknownVariables(source)).toEqual([
    "BLOOM_AGENT_SLOT is not a setting of Bloom's, and is ignored. Did you mean BLOOM_AGENT_SLOTS?",
    "bloom_log_level is not a setting of Bloom's, and is ignored. Did you mean BLOOM_LOG_LEVEL?",
    "BLOOM_FILTER_CAPACITY is not a setting of Bloom's, and is ignored.",
  ]);
  expect(refusalOf({ BLOOM_PORT: 'tcp://10.0.0.1:80' }).message).toContain('enableServiceLinks');
});
