import {
  repoAt,
  sharedBloom,
  slackHeaders,
  startDiscord,
  startSlack,
  startTelegram,
} from '@bloom/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { claimedTasks, landedTasks } from '../e2e/fixtures/history.ts';

// The client libraries are the real ones. The services are stand-ins, the model is the fake one,
// and the engineer is the simulator.

const shared = { atEnd: afterAll };
const [telegram, slack, discord] = await Promise.all(
  [startTelegram, startSlack, startDiscord].map((start) => start(shared)),
);
const bloom = sharedBloom({
  env: {
    ...telegram.env,
    ...slack.env,
    ...discord.env,
    BLOOM_PUBLIC_URL: 'https://bloom.example.test',
    BLOOM_LLM_PROVIDER: 'fake',
    BLOOM_ENGINEER: 'simulator',
    BLOOM_TELEGRAM_ALLOWED_USERS: '11, 12',
    BLOOM_SLACK_ALLOWED_USERS: 'U11,U12',
    BLOOM_DISCORD_ALLOWED_USERS: '11',
  },
});

beforeAll(async () => {
  await bloom.ok(['up', '--detach']);
  for (const service of [telegram, slack, discord]) service.webhookOrigin = bloom.server().url;
});

const LOUD = '@everyone <!channel> <b>a_b_c & **stars';

const projectsNamed = async (start) =>
  (await bloom.json(['projects'])).filter(({ name }) => name.startsWith(start));

describe('by webhooks', { timeout: 600_000 }, () => {
  it.each([
    ['Telegram', telegram, '11'],
    ['Slack', slack, 'U11'],
    ['Discord', discord, '11'],
  ])('goes from an idea to merged code in %s', async (title, service, user) => {
    const owner = service.person(user);
    service.limitNext(owner.chat);
    const redeliverIdea = await owner.command('new', `${title} recipes, perhaps?`);
    await redeliverIdea();

    const clarifying = await owner.next(/Who is this for\?/);
    expect(service.limited).toBe(1);
    const redeliverAnswer = await owner.say('Cooks.', { replyTo: clarifying });
    const first = await owner.next(/approve this PRD/);
    await redeliverAnswer();
    await owner.say(`Also shout ${LOUD}`);
    const second = await owner.next(/approve this PRD/);
    expect(first.buttons).toEqual([]);
    expect(first.text).toContain(`answered: no: Also shout ${LOUD}`);

    await owner.press(first, 'Approve');
    await owner.next(/out of date/);
    await owner.say('yes', { replyTo: service === slack ? undefined : first });
    // Slack has no reply to one message, so there the word answers the question that is open.
    if (service !== slack) {
      await owner.next(/out of date/);
      await owner.say('/answer yes', { replyTo: first });
      await owner.next(/out of date/);
      await (
        await owner.press(second, 'Approve')
      )();
    }
    const plan = await owner.next(/approve this plan/);
    // Discord takes it in two messages.
    const [before] = owner.seen().slice(owner.seen().indexOf(plan) - 1);
    expect(before.text + plan.text).toMatch(/If you approve[^]*simulated/);
    await owner.press(plan, 'Approve');
    await owner.next(/0 of \d+ requirements proven, \d+ unproven\s+• R1: unproven\. /);

    const [project, ...doubles] = await projectsNamed(title.toLowerCase());
    expect(doubles).toEqual([]);
    const repo = repoAt(project.repos[0].path);
    const landed = landedTasks(repo, project.id);
    expect(Object.keys(landed)).toHaveLength(6);
    expect(landed).toEqual(await claimedTasks(bloom, project.id));

    expect(owner.seen().filter(({ file }) => file)).toEqual([]);
    const shown = owner.seen().filter((message) => message !== first);
    expect(shown.map(({ text }) => text).join()).toContain(LOUD);
    const answers = (await bloom.events(project.id)).filter(
      ({ type }) => type === 'QuestionAnswered',
    );
    expect(answers.map(({ data }) => data.answer)).toEqual([
      'Cooks.',
      `no: Also shout ${LOUD}`,
      'yes',
      'yes',
    ]);
    const texts = owner.seen().map(({ text }) => text);
    expect(texts.filter((text) => /Milestone finished/.test(text))).toHaveLength(
      project.milestones.length,
    );
    await expect
      .poll(() =>
        owner
          .seen()
          .map(({ text }) => text)
          .join(),
      )
      .toContain('6 of 6 tasks done');
    expect(texts.filter((text) => /Merged|wrote:/.test(text))).toEqual([]);
    if (service === slack) {
      const [head, ...rest] = owner.seen();
      expect(new Set(rest.map(({ thread }) => thread))).toEqual(new Set([head.id]));
    }
    if (service !== discord) return;

    await owner.command('fix', 'Mend the heading');
    await owner.next(/^mend-the-heading[^]*1 of 1 task done/);
    const [fix] = await projectsNamed('mend-the-heading');
    expect(fix).toMatchObject({ prd: null, repos: [{ path: project.repos[0].path }] });
  });

  it('starts in Telegram and approves in Slack, with two projects in one chat', async () => {
    const [phone, desk] = [telegram.person('12'), slack.person('U12')];
    await desk.command('hear', 'questions only');
    await desk.next(/now hears questions/);
    await phone.command('new', 'tides');
    const [onPhone, atDesk] = await Promise.all(
      [phone, desk].map((each) => each.next(/approve this PRD/)),
    );

    await desk.press(atDesk, 'Approve');
    const plan = await phone.next(/approve this plan/);
    expect(onPhone).toMatchObject({ buttons: [], text: expect.stringMatching(/answered: yes$/) });
    await expect.poll(() => atDesk.buttons).toEqual([]);
    await phone.press(onPhone, 'Decline');
    await phone.next(/out of date.*was answered “yes”/);

    await phone.command('new', 'winds');
    await phone.next(/^winds[^]*approve this PRD/);
    await phone.say('Split the first task', { replyTo: plan });
    await phone.next(/^tides[^]*approve this plan/);
    await phone.command('pause');
    await phone.next(/^winds\nPaused/);
    await phone.command('switch', 'TID');
    await phone.next(/^tides\nMessages now go/);
    await phone.command('projects');
    const listed = await phone.next(/\(active\)/);
    expect(listed.text).toMatch(/tides \w+: planning, 1 open question \(active\)/);
    expect(listed.text).toMatch(/winds \w+: paused/);
    await phone.command('resume', 'winds');
    await phone.next(/^winds\nResumed/);
    await phone.command('status');
    await phone.next(/^tides\nStatus planning[^]*Simulated: fake model/);
    await phone.command('cost');
    await phone.next(/^tides\nSpent \$0.00 of \$50.00, in \d+ calls/);
    await phone.command('report');
    await phone.next(
      /waiting for you[^]*tides \(\w+\), planning: 0 of \d+ requirements proven[^]*Needs you[^]*R1 unproven/,
    );
    await phone.command('report', 'tides');
    await phone.next(/^tides\n.*0 of \d+ requirements proven[^]*R1: unproven/);
    await phone.command('check');
    await phone.next(/^tides\nIt has no checks/);
    await phone.command('help');
    await phone.next(/\/new <idea>/);
    await phone.command('stats');
    await phone.next(/no such command/);

    await expect.poll(() => telegram.spinning.size).toBe(0);
    expect(desk.seen().filter(({ text }) => /wrote:/.test(text))).toEqual([]);
  });

  it('refuses what is unsigned, altered or old, and answers each handshake', async () => {
    async function post(channel, headers, body) {
      const url = `${bloom.server().url}/webhooks/${channel}`;
      const response = await fetch(url, { method: 'POST', headers, body });
      return response.ok ? response.json() : response.status;
    }
    const old = Math.floor(Date.now() / 1000) - 600;
    const handshakes = [
      ['slack', slackHeaders, '{"type":"url_verification","challenge":"c"}', { challenge: 'c' }],
      ['discord', discord.headersFor, '{"id":"1","type":1}', { type: 1 }],
    ];
    for (const [channel, sign, body, answer] of handshakes) {
      expect(await post(channel, sign(body), body)).toEqual(answer);
      expect(await post(channel, sign(body), `${body} `)).toBe(401);
      expect(await post(channel, sign(body, old), body)).toBe(401);
      expect(await post(channel, {}, body)).toBe(401);
      expect(await post(channel, sign('{'), '{')).toBe(400);
    }
    const wrong = { 'x-telegram-bot-api-secret-token': 'guess' };
    expect(await post('telegram', wrong, '{"update_id":1}')).toBe(401);
    expect(await post('telegram', {}, '{"update_id":1}')).toBe(401);
  });
});
