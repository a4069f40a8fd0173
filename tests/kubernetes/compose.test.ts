import { appendFileSync, cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readEnvironment, VARIABLE_NAMES } from '@bloom/settings';
import { describeWith, scratchFolder, SERVICES } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const OPERATORS_OWN = ['.env', 'settings.env', 'compose.override.yaml'];

/** Every secret that an operator may add, and the services that are to get it. */
const HOLDERS = {
  ANTHROPIC_API_KEY: ['agent-runner'],
  ANTHROPIC_AUTH_TOKEN: ['agent-runner'],
  CLAUDE_CODE_OAUTH_TOKEN: ['agent-runner'],
  BLOOM_LLM_API_KEY: ['agent-runner'],
  OPENAI_API_KEY: ['agent-runner'],
  OPENCLAW_GATEWAY_TOKEN: ['agent-runner'],
  BLOOM_FIGMA_TOKEN: ['agent-runner'],
  BLOOM_GITHUB_TOKEN: ['git-worker'],
  BLOOM_GITHUB_PRIVATE_KEY: ['git-worker'],
  BLOOM_GITHUB_WEBHOOK_SECRET: ['ingress'],
  BLOOM_OIDC_CLIENT_SECRET: ['ingress'],
  BLOOM_TELEGRAM_TOKEN: ['ingress', 'notifier'],
  BLOOM_TELEGRAM_WEBHOOK_SECRET: ['ingress'],
  BLOOM_SLACK_BOT_TOKEN: ['ingress', 'notifier'],
  BLOOM_SLACK_APP_TOKEN: ['ingress'],
  BLOOM_SLACK_SIGNING_SECRET: ['ingress'],
  BLOOM_DISCORD_BOT_TOKEN: ['ingress', 'notifier'],
};
const MADE = {
  BLOOM_TOKEN: ['ingress'],
  BLOOM_SECRET_KEY: ['agent-runner', 'git-worker', 'ingress'],
  POSTGRES_PASSWORD: ['postgres', 'projection'],
  NATS_AGENT_RUNNER_PASSWORD: ['agent-runner', 'nats'],
  NATS_OPERATOR_PASSWORD: ['nats'],
};
const SETTINGS = `BLOOM_PUBLIC_URL=https://bloom.example.com
BLOOM_TRUSTED_PROXIES=172.16.0.0/12
BLOOM_OIDC_ISSUER=https://accounts.example.com
BLOOM_OIDC_CLIENT_ID=bloom
BLOOM_GITHUB_APP_ID=1
BLOOM_TELEGRAM_ALLOWED_USERS=11
`;

describeWith('docker-compose', 'deploy/compose.yaml', (compose) => {
  function copyOfDeploy() {
    const top = scratchFolder();
    const cwd = join(top, 'deploy');
    const filter = (path) => !OPERATORS_OWN.includes(basename(path));
    cpSync(join(checkout, 'deploy'), cwd, { recursive: true, filter });
    const options = { cwd, extendEnv: false, env: { PATH: process.env.PATH, HOME: top } };
    const config = () => execa(compose, ['config', '--format', 'json'], options);
    return {
      top,
      secrets: join(cwd, '.env'),
      settings: join(cwd, 'settings.env'),
      makeSecrets: () => execa('./make-secrets', options),
      config,
      services: async () => JSON.parse((await config()).stdout).services,
    };
  }

  const variablesOf = ({ environment }) =>
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== null));

  it('has no secret of its own, and says how to make them', async () => {
    await expect(copyOfDeploy().config()).rejects.toThrow(/Run deploy\/make-secrets/);
  });

  it('makes each secret once, and keeps what a person wrote', async () => {
    const { secrets, makeSecrets, services } = copyOfDeploy();
    const [token, key] = ['t', 'k'].map((letter) => letter.repeat(40));
    writeFileSync(secrets, `\ufeffBLOOM_TOKEN=${token}\r\nexport BLOOM_SECRET_KEY="${key}"`);
    await makeSecrets();
    const made = readFileSync(secrets, 'utf8');
    await makeSecrets();
    expect(readFileSync(secrets, 'utf8')).toBe(made);
    expect(statSync(secrets).mode & 0o777).toBe(0o600);
    const { ingress } = await services();
    expect(ingress.environment).toMatchObject({ BLOOM_TOKEN: token, BLOOM_SECRET_KEY: key });
  });

  it('confines every container, and mounts only files that exist', async () => {
    const { top, makeSecrets, services } = copyOfDeploy();
    await makeSecrets();
    const all = await services();
    expect(Object.keys(all).sort()).toEqual([...SERVICES, 'collector', 'nats', 'postgres'].sort());
    for (const [name, service] of Object.entries(all)) {
      const { security_opt: options, ports = [], volumes = [] } = service;
      expect(service, name).toMatchObject({ read_only: true, cap_drop: ['ALL'] });
      expect(options, name).toContain('no-new-privileges:true');
      expect(options.join().includes('unconfined'), name).toBe(name === 'agent-runner');
      for (const port of ports) expect(port.host_ip, name).toBe('127.0.0.1');
      for (const { source } of volumes.filter(({ type }) => type === 'bind')) {
        expect(existsSync(join(checkout, relative(top, source))), source).toBe(true);
      }
    }
    const users = readFileSync(join(checkout, 'k8s/base/nats/users.conf'), 'utf8');
    const wanted = users.match(/(?<=password: \$)\w+/g);
    expect(Object.keys(all.nats.environment).sort()).toEqual(wanted.sort());
  });

  it('gives each service settings that Bloom accepts, and only its own secrets', async () => {
    const { secrets, settings, makeSecrets, services } = copyOfDeploy();
    function expectAccepted(all) {
      for (const name of SERVICES) {
        expect(all[name].command).toEqual(['serve', name]);
        const own = Object.keys(all[name].environment).filter((key) => key.startsWith('BLOOM_'));
        expect(VARIABLE_NAMES).toEqual(expect.arrayContaining(own));
        const env = readEnvironment(variablesOf(all[name]));
        expect(env.BLOOM_NATS_USER).toBe(name);
      }
      expect(all['agent-runner'].environment.BLOOM_SANDBOX).toBe('required');
    }
    await makeSecrets();
    expectAccepted(await services());

    for (const name of Object.keys(HOLDERS)) appendFileSync(secrets, `${name}=of_${name}_alone\n`);
    writeFileSync(settings, SETTINGS);
    const all = await services();
    expectAccepted(all);
    expect(all.notifier.environment.BLOOM_PUBLIC_URL).toBe('https://bloom.example.com');
    const given = readFileSync(secrets, 'utf8');
    for (const [name, holders] of Object.entries({ ...HOLDERS, ...MADE })) {
      const [, value] = new RegExp(`^${name}=(.+)$`, 'm').exec(given);
      const holding = Object.keys(all).filter((each) => JSON.stringify(all[each]).includes(value));
      expect(holding.sort(), name).toEqual(holders);
    }
  });
});
