import { once } from 'node:events';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import {
  bloomHome,
  ownerAt,
  jobOf,
  repoAt,
  scriptProductOwner,
  startMessagesServer,
  startNats,
  startTelegram,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { claimedTasks, landedOn, landedTasks } from '../e2e/fixtures/history.ts';
import { readModels } from '../e2e/fixtures/read-models.ts';
import { layTripwires } from '../e2e/fixtures/tripwires.ts';

/** A deployment that is restored from the file, with only the services that change nothing. */
async function startReadersOf(file, token) {
  const bloom = bloomHome({ env: { BLOOM_NATS_URL: (await startNats()).url } });
  await bloom.ok(['restore', file, '--only', 'log']);
  const [ingress] = ['ingress', 'projection'].map((name) => bloom.run(['serve', name, '--json']));
  const { url } = JSON.parse((await once(createInterface({ input: ingress.stdout }), 'line'))[0]);
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
  return ownerAt(() => ({ url, token }));
}

it('backs up mid-project, is wiped and restored, repeats nothing, and finishes', async () => {
  const turns = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const wires = await layTripwires(async (task) => turns.push(task) > 1 && released, {});
  const model = await startMessagesServer(
    scriptProductOwner({ plan: { first: {}, second: { dependsOn: ['first'] } }, verify: 'true' }),
  );
  const telegram = await startTelegram();
  const bloom = bloomHome({
    env: {
      ...telegram.env,
      BLOOM_TELEGRAM_ALLOWED_USERS: '11',
      ANTHROPIC_API_KEY: 'sk-ant-test-key',
      ANTHROPIC_BASE_URL: model.url,
    },
  });
  const report = `if [ "$BLOOM_TASK_ID" = first ]; then ${wires.shell('first')}; else ${wires.shell('second')}; fi`;
  const command = ['sh', '-c', `echo work >> "$BLOOM_TASK_ID.txt" && ${report}`];
  const config = { agents: { script: { command, grants: wires.grants } }, default_agent: 'script' };
  writeFileSync(join(bloom.home, 'config.yaml'), JSON.stringify(config));
  await bloom.ok(['up', '--detach']);

  const owner = telegram.person('11');
  await owner.command('new', 'two files');
  await owner.press(await owner.next(/approve this PRD/), 'Approve');
  await owner.press(await owner.next(/approve this plan/), 'Approve');
  await expect.poll(() => turns).toEqual(['first', 'second']);
  const [{ id }] = await bloom.json(['projects']);
  await bloom.ok(['credential', 'set', 'SHOP_KEY'], { input: 'a stored secret' });
  const credentials = await bloom.json(['credential', 'list']);

  // Tidying trails the first task, so a backup counts only if no event came during it.
  const file = join(bloom.cwd, 'bloom.gz');
  let before, events;
  do {
    rmSync(file, { force: true });
    [before, events] = [await readModels(bloom, id), await bloom.events()];
    expect(await bloom.json(['backup', file])).toMatchObject({ file, unreadable: [] });
  } while (`${await readModels(bloom, id)}` !== `${before}`);
  expect([statSync(file).mode & 0o777, readdirSync(bloom.cwd)]).toEqual([0o600, ['bloom.gz']]);

  async function expectRefusal(args, why) {
    const { exitCode, stderr } = await bloom.run(args);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(why)]);
  }
  await expectRefusal(['backup', file], 'a backup replaces nothing');
  await expectRefusal(['restore', file], 'Stop it with `bloom down` first');
  const { token } = bloom.server();
  await bloom.ok(['down']);
  await expectRefusal(['restore', file], 'This Bloom is not empty');
  const calls = model.requests.length;

  rmSync(bloom.home, { recursive: true });
  expect(await readModels(await startReadersOf(file, token), id)).toEqual(before);
  await bloom.ok(['restore', file]);
  await bloom.ok(['up', '--detach']);
  expect(bloom.server().token).toBe(token);
  await expect.poll(() => turns).toEqual(['first', 'second', 'second']);
  expect((await bloom.events()).slice(0, events.length)).toEqual(events);
  expect(await bloom.json(['credential', 'list'])).toEqual(credentials);
  expect(model.requests).toHaveLength(calls);

  release();
  const { status, repos } = await bloom.json(['status', id, '--wait']);
  expect(status).toBe('done');
  const repo = repoAt(repos[0].path);
  expect(landedOn(repo).map(({ task }) => task)).toEqual(['', 'first', 'second']);
  expect(await claimedTasks(bloom, id)).toEqual(landedTasks(repo, id));
  // The first line was written, and not committed, before the backup.
  expect([repo.read('first.txt'), repo.read('second.txt')]).toEqual(['work\n', 'work\nwork\n']);
  const asked = (job) => model.requests.filter((request) => jobOf(request) === job).length;
  expect(['Clarify', 'WritePrd', 'WritePlan', 'ReviewChange'].map(asked)).toEqual([1, 1, 1, 2]);

  await owner.next(/The milestone is built/);
  // An answer is edited into its question, which must not hide that the question came twice.
  const told = owner
    .seen()
    .map(({ text, file }) => file?.text ?? text.split('\n\nowner answered')[0]);
  expect(told).toEqual([...new Set(told)]);
  expect(told.filter((text) => /Do you approve/.test(text))).toHaveLength(2);
}, 900_000);
