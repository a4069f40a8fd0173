import { writeFileSync } from 'node:fs';
import { bloomHome, startTelegram } from '@bloom/testing';
import { expect, it } from 'vitest';
import { startShop, until } from '../github/fixtures/team.ts';

// Telegram and GitHub are stand-ins, the model is the fake one, and the engineer is the simulator.

const DASHBOARD = 'http://bloom.example.test';

it("reads on a phone from the idea to a change's report, and leads on from each message", async () => {
  const telegram = await startTelegram();
  const { env, repo, issueOf, pullOf } = await startShop();
  const bloom = bloomHome({
    env: {
      ...env,
      ...telegram.env,
      BLOOM_PUBLIC_URL: DASHBOARD,
      BLOOM_LLM_PROVIDER: 'fake',
      BLOOM_ENGINEER: 'simulator',
      BLOOM_CLIENT_APPROVAL_KINDS: 'design',
      BLOOM_TELEGRAM_ALLOWED_USERS: '11',
      BLOOM_SCHEDULER_INTERVAL_SECONDS: '1',
    },
  });
  writeFileSync(`${bloom.home}/config.yaml`, 'checks_grace_seconds: 0');
  await bloom.ok(['up', '--detach']);
  const owner = telegram.person('11');
  async function read(pattern) {
    await until(`${pattern}`, () => owner.seen().some(({ text }) => pattern.test(text)));
    return owner.next(pattern);
  }
  const files = () => owner.seen().flatMap(({ file }) => file?.name ?? []);

  await owner.command('hear', 'everything');
  await owner.command('new', '--github acme/shop design a checkout');
  const prd = await read(/approve this PRD/);
  const [{ id }] = await bloom.json(['projects']);
  const page = (path) => `Dashboard: ${DASHBOARD}/p/${id}/${path}`;
  expect(prd.text).toContain(page('chat'));
  await owner.press(prd, 'Approve');
  await owner.press(await read(/approve this plan/), 'Approve');

  const design = await read(/Sign off with/);
  const pictures = ['study-a-one-column.png', 'study-b-list-and-detail.png'];
  expect(files()).toEqual(pictures);
  expect(design.text).toContain('The fake model weighs nothing.');
  expect(design.text).toContain(page('details?task=design'));
  const issue = `/acme/shop/issues/${(await issueOf('design')).number}`;
  // The question may come before its issue exists.
  await until('Bloom to know the issue', async () => (await bloom.json(['show', 'design'])).issue);
  await owner.command('questions');
  const again = await read(/Sign off with/);
  expect(again.text).toContain(issue);
  expect(files()).toEqual([...pictures, ...pictures]);
  await owner.press(again, 'B');

  const pull = `/acme/shop/pull/${(await pullOf('docs')).number}`;
  await read(new RegExp(`Merged docs: .*${pull}`));
  const { number } = repo.milestones.find(({ title }) => title === 'Build it');
  await read(new RegExp(`finished: Build it.\\s+Issues: \\S+/milestone/${number}\\?`));
  const first = await read(/6 of 6 tasks done/);
  for (const part of [pull, issue, 'study B: List and detail', page('report')])
    expect(first.text).toContain(part);

  await bloom.ok(['say', id, 'Add gift cards\n```\n  total(_a_)\n```']);
  const said = await read(/wrote:/);
  expect(said.text).toMatch(/wrote:\nAdd gift cards\n\n {2}total\(_a_\)$/);
  expect(said.entities.at(-1).type).toBe('pre');
  await owner.press(await read(/approve this change/), 'Approve');
  await read(/The plan is changed.\s+• New in the PRD: R6\n• To do: /);
  const second = await read(/7 of 7 tasks done/);
  expect(second.text).toMatch(/Also unproven: R1, R2, R3, R4, R5\./);
  expect(second.text).not.toContain('groundwork');
  expect(files()).toHaveLength(4);
}, 300_000);
