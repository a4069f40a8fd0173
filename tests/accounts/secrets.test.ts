import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  scriptProductOwner,
  startBloom,
  startGitHub,
  startIdentityProvider,
  startMessagesServer,
  startTelegram,
} from '@bloom/testing';
import { expect, it } from 'vitest';

const IDEA = 'A shop for teapots';

// None has a shape that is redacted on sight, so only Bloom's knowledge of them can hide them.
const PLANTED = {
  modelKey: 'planted-model-key-5d1c',
  accountVariable: 'planted-for-all-projects-77e2',
  projectVariable: 'planted "for" this/project 9b40',
  serverModelKey: 'planted-server-model-key-0a3f',
};

const PASTED = `ghp_${'pasted'.repeat(6)}`;

/** It prints all that it is given, as it stands and encoded. */
const AGENT = `cat >/dev/null; env; printf %s "$REGISTRY" | base64
echo built > built.txt
bloom note "$BLOOM_TASK_ID" "The registry is $REGISTRY"
bloom ask script "Is $REGISTRY right?" --type yes_no --wait
echo "Done, with $REGISTRY"`;

/** Passes only where the project's value has taken the place of the account's. */
const VERIFY = 'echo "Checking with $REGISTRY" && case "$REGISTRY" in *9b40) ;; *) false ;; esac';

/** The files under `folder` that hold this text, as it stands or as JSON, a URL or base64 spells it. */
function finder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path: relative(folder, path), bytes: readFileSync(path) }));
  return (text) => {
    const spellings = [
      text,
      JSON.stringify(text).slice(1, -1),
      encodeURIComponent(text),
      btoa(text),
    ];
    return files
      .filter(({ bytes }) => spellings.some((spelling) => bytes.includes(spelling)))
      .map(({ path }) => path);
  };
}

it("runs an account's project on its own credentials, and keeps none in the clear", async () => {
  const [provider, github] = [await startIdentityProvider(), await startGitHub()];
  const telegram = await startTelegram();
  const repo = github.createRepo('acme/shop', { collaborators: { ada: 'admin', server: 'admin' } });
  const [adasGitHub, serversGitHub] = [github.tokenFor('ada'), github.tokenFor('server')];
  const model = await startMessagesServer(scriptProductOwner({ verify: VERIFY }));
  const bloom = await startBloom({
    env: {
      ...provider.env,
      ...telegram.env,
      ANTHROPIC_API_KEY: PLANTED.serverModelKey,
      ANTHROPIC_BASE_URL: model.url,
      BLOOM_GITHUB_API_URL: github.apiUrl,
      BLOOM_GITHUB_TOKEN: serversGitHub,
      BLOOM_SCHEDULER_INTERVAL_SECONDS: '1',
      BLOOM_LOG_LEVEL: 'debug',
    },
  });
  const config = {
    agents: { script: { command: ['sh', '-c', AGENT] } },
    default_agent: 'script',
    checks_grace_seconds: 0,
  };
  writeFileSync(join(bloom.home, 'config.yaml'), JSON.stringify(config));

  const { url } = bloom.server();
  const { cookie, csrfToken } = await provider.signIn(url, 'ada@example.test');
  const headers = { cookie, 'x-csrf-token': csrfToken, 'content-type': 'application/json' };
  const call = (method, path, body) =>
    fetch(`${url}/api${path}`, { method, headers, body: JSON.stringify(body) }).then((it) =>
      it.json(),
    );
  const read = (path) => call('GET', path);
  const { token } = await call('POST', '/tokens', { name: 'laptop' });
  const env = { BLOOM_URL: url, BLOOM_TOKEN: token };
  const ada = (args, input = undefined) => bloom.json(args, { env, input });

  const phone = telegram.person('21');
  const { code } = await ada(['link']);
  await phone.command('link', code);
  await phone.next(/^Linked to the account of Ada/);
  await phone.command('hear', 'everything');
  await phone.command('new', `--repo /srv/shop ${IDEA}`);
  await phone.next(/Only Bloom's operator can name a path/);
  const start = () => phone.command('new', `${IDEA} —github acme/shop`);
  await start();
  await phone.next(/bloom credential set GITHUB_TOKEN/);
  await phone.say(`Here it is: ${PASTED}`);
  await phone.next(/holds a key or a token/);
  const mistyped = await bloom.run(['credential', 'set', 'REGISTRY', PLANTED.accountVariable], {
    env,
  });
  expect([mistyped.exitCode, mistyped.stderr.includes(PLANTED.accountVariable)]).toEqual([
    2,
    false,
  ]);

  await ada(['credential', 'set', 'GITHUB_TOKEN'], `\ufeff${adasGitHub}\r\n`);
  await call('PUT', '/credentials/ANTHROPIC_API_KEY', { value: PLANTED.modelKey });
  await call('PUT', '/credentials/REGISTRY', { value: PLANTED.accountVariable });
  await start();
  await phone.next(/Started/);
  const [{ id }] = (await read('/projects')).items;
  await ada(['credential', 'set', 'REGISTRY', '--project', id], PLANTED.projectVariable);
  expect(await bloom.json(['credential', 'rotate-key'])).toMatchObject({ credentials: 4 });

  const project = `/projects/${id}`;
  expect(await call('POST', `${project}/messages`, { text: PASTED })).toMatchObject({
    status: 422,
  });
  async function approveWhatWaits() {
    for (const { id: question, type, text } of (await read(`${project}/questions`)).items) {
      if (type !== 'approval' && type !== 'yes_no') return text;
      await call('POST', `${project}/questions/${question}/answer`, { text: 'yes' });
    }
    return (await read(project)).status;
  }
  await expect.poll(approveWhatWaits, { timeout: 150_000, interval: 300 }).toBe('done');

  expect(repo.pullRequests().filter((pull) => pull.merged_at)).not.toEqual([]);
  expect(new Set(github.requests.map(({ login }) => login))).toEqual(new Set(['ada']));
  expect(new Set(model.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${PLANTED.modelKey}`]),
  );
  await phone.next(/Is \[redacted\] right\?/);
  await phone.next(/1 of 1 task done/);

  const text = (path) => fetch(`${url}/api${path}`, { headers }).then((it) => it.text());
  const transcript = await text(`${project}/tasks/only/transcript?follow=false`);
  for (const line of ['REGISTRY=[redacted]', 'Checking with [redacted]'])
    expect(transcript).toContain(line);
  expect(transcript).not.toMatch(/GITHUB_TOKEN=|ANTHROPIC_API_KEY=|OIDC/);
  expect((await read(`${project}/tasks/only`)).notes).toContainEqual(
    expect.objectContaining({ text: 'The registry is [redacted]' }),
  );

  const parts = ['/events?follow=false', '/messages', '/tasks', '/settings', '/credentials'];
  const told = {
    api: [transcript, ...(await Promise.all(parts.map((part) => text(project + part))))].join('\n'),
    model: JSON.stringify(model.requests),
    github: JSON.stringify(github.requests),
    chat: JSON.stringify(telegram.messages),
  };
  const [{ url: link }, reader] = await Promise.all([
    bloom.json(['open']),
    ada(['token', 'create', 'ci', '--read-only', '--expires', '30']),
  ]);
  expect(await ada(['token', 'list'])).toContainEqual(
    expect.objectContaining({ name: 'ci', expiresAt: expect.any(String) }),
  );
  await ada(['token', 'revoke', 'ci']);
  expect(await ada(['token', 'list'])).toMatchObject([{ name: 'laptop', readOnly: false }]);
  expect(await ada(['member', 'add', id, 'bob@example.test', '--role', 'viewer'])).toMatchObject({
    role: 'viewer',
  });
  await bloom.ok(['down']);

  for (const [name, said] of Object.entries(told))
    writeFileSync(join(bloom.home, `${name}.txt`), said);
  const find = finder(bloom.home);
  // The search does see into the streams, the database, the log and the messages.
  const places = [IDEA, 'Bloom is up', 'Linked to the account']
    .flatMap(find)
    .map((path) => path.split('/')[0]);
  expect(places).toEqual(
    expect.arrayContaining(['nats', 'database', 'logs', 'api.txt', 'model.txt', 'chat.txt']),
  );
  const secrets = {
    ...{ ...PLANTED, adasGitHub, serversGitHub, token, csrfToken },
    pasted: PASTED,
    botToken: telegram.env.BLOOM_TELEGRAM_TOKEN,
    reader: reader.token,
    session: cookie.split('.')[1],
    link: new URL(link).searchParams.get('code'),
    code: code.replace('-', ''),
    clientSecret: provider.env.BLOOM_OIDC_CLIENT_SECRET,
  };
  for (const [name, secret] of Object.entries(secrets)) expect(find(secret), name).toEqual([]);
  expect(find(readFileSync(join(bloom.home, 'secret-key'), 'utf8').trim())).toEqual(['secret-key']);
}, 230_000);
