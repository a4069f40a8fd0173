import { startServices, startTelegram } from '@bloom/testing';
import { expect, it } from 'vitest';

it('sends each message once and in order, though the notifier is killed with some to send', async () => {
  const telegram = await startTelegram();
  const bloom = await startServices({
    env: {
      ...telegram.env,
      BLOOM_TELEGRAM_ALLOWED_USERS: '11',
      BLOOM_LLM_PROVIDER: 'fake',
      BLOOM_ENGINEER: 'simulator',
    },
  });
  const owner = telegram.person('11');
  await owner.command('hear', 'everything');
  await owner.next(/now hears everything/);
  await owner.command('new', 'tides');
  await owner.next(/approve this PRD/);
  const [{ id }] = await bloom.json(['projects']);

  // The plan is in the chat's queue, and being tried, when the notifier dies.
  telegram.down.add(owner.chat);
  await bloom.run(['approve', id, '--wait']);
  await expect.poll(bloom.logs).toMatch(/send to Telegram/);
  await bloom.kill('notifier');
  telegram.down.clear();
  const sentBefore = owner.seen().length;

  // All the project's notices are raised while there is none.
  await bloom.ok(['approve', id, '--wait']);
  expect(owner.seen()).toHaveLength(sentBefore);
  await bloom.start('notifier');
  const report = await owner.next(/5 of 5 tasks done/);

  const texts = owner.seen().map(({ text }) => text);
  const plans = texts.filter((text) => /approve this plan/.test(text));
  expect(plans).toEqual([expect.stringMatching(/answered: yes$/)]);
  const heard = texts.slice(texts.indexOf(plans[0]), texts.indexOf(report.text)).join('\n');
  const raised = (await bloom.events(id))
    .flatMap(({ type, data }) => (type === 'NoticeRaised' ? data.text : []))
    .join('\n');
  const news = (text) => text.replaceAll(/[`*\\]/g, '').match(/(Merged|Milestone finished).*/g);
  expect(news(raised)).toHaveLength(7);
  expect(news(heard)).toEqual(news(raised));
});
