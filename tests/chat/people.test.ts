import {
  startBloom,
  startDiscord,
  startIdentityProvider,
  startSlack,
  startTelegram,
} from '@bloom/testing';
import { expect, it } from 'vitest';

// With no public URL: long polling, Socket Mode and the gateway, against stand-ins.

async function setUp() {
  const [telegram, slack, discord, provider] = await Promise.all([
    startTelegram(),
    startSlack({ socket: true }),
    startDiscord(),
    startIdentityProvider(),
  ]);
  const simulated = {
    BLOOM_LLM_PROVIDER: 'fake',
    BLOOM_ENGINEER: 'simulator',
    BLOOM_SANDBOX: 'off',
  };
  const env = { ...telegram.env, ...slack.env, ...discord.env, ...provider.env, ...simulated };
  const bloom = await startBloom({ env });

  async function account(email) {
    const { id, cookie, csrfToken } = await provider.signIn(bloom.server().url, email);
    async function call(method, path, body = {}) {
      const headers = { cookie, 'x-csrf-token': csrfToken, 'content-type': 'application/json' };
      const request = { method, headers, body: JSON.stringify(body) };
      const response = await fetch(`${bloom.server().url}/api${path}`, request);
      expect(response.ok, await response.clone().text()).toBe(true);
      return response.json();
    }
    async function link(person) {
      const { code } = await call('POST', '/link-codes');
      await person.command('link', code);
      await person.next(/^Linked/);
      return code;
    }
    return { id, email, call, link };
  }
  return { bloom, telegram, slack, discord, account };
}

it(
  'hears only members, in groups too, and loses nothing to kill -9',
  { timeout: 600_000 },
  async () => {
    const { bloom, telegram, slack, discord, account } = await setUp();
    const [olga, bob, eve] = await Promise.all(
      ['olga', 'bob', 'eve'].map((name) => account(`${name}@example.test`)),
    );

    // A stranger is told once how to link, and leaves nothing in the log.
    const stranger = telegram.person('66');
    await stranger.command('link');
    await stranger.next(/does not know you \(id 66\)/);
    await stranger.command('new', 'a free lunch');
    await stranger.say('hello?');
    const olgasPhone = telegram.person('21');
    const code = await olga.link(olgasPhone);
    await stranger.command('link', code);
    await stranger.next(/wrong, used or/);
    // Twice, if the hour has just turned.
    expect(stranger.seen().filter(({ text }) => /not know you/.test(text)).length).toBeLessThan(3);

    // Slack passes on a command from where Bloom could not answer.
    await olga.link(slack.person('U1'));
    for (const absent of [slack.person('U1', 'C9'), slack.person('U1', 'D9')]) {
      slack.blocked.add(absent.chat);
      await absent.command('new', 'a silent project');
      expect(slack.answers.at(-1).text).toMatch(/not in this conversation/);
    }
    expect(await bloom.json(['projects'])).toEqual([]);

    // A project that is started in a group is heard there from its first word, and after an upgrade.
    const inGroup = telegram.person('21', '-500');
    await (
      await inGroup.command('new', 'a garden planner')
    )();
    const prd = await inGroup.next(/approve this PRD/);
    const [{ id }, ...doubles] = await bloom.json(['projects']);
    expect(doubles).toEqual([]);
    const setRole = ({ email }, role) =>
      olga.call('PUT', `/projects/${id}/members/${email}`, { role });

    const [olgaAtDesk, bobAtDesk, eveAtDesk] = ['U1', 'U2', 'U3'].map((user) =>
      slack.person(user, 'C1'),
    );
    await bob.link(slack.person('U2'));
    await eve.link(slack.person('U3'));
    await setRole(bob, 'member');
    await bobAtDesk.command('bind', 'a garden');
    await bobAtDesk.next(/Only the project's owner can bring/);
    await olgaAtDesk.command('bind', 'a garden');
    const inChannel = await olgaAtDesk.next(/approve this PRD/);
    expect(olgaAtDesk.seen().filter(({ broadcast }) => broadcast)).toEqual([inChannel]);

    // Nobody but a member moves it: not by a button, a reply or a word in the channel.
    await telegram.person('66', '-500').press(prd, 'Approve');
    await slack.person('U66', 'C1').say('yes', { replyTo: inChannel });
    await eveAtDesk.say('yes');
    await eveAtDesk.press(inChannel, 'Approve');
    await eveAtDesk.next(/not a member/);
    await setRole(eve, 'viewer');
    await eveAtDesk.press(inChannel, 'Approve');
    await eveAtDesk.next(/viewer can only read/);
    await bobAtDesk.command('pause');
    await bobAtDesk.next(/Only the project's owner can do that/);
    await bobAtDesk.command('new', 'something else');
    await bobAtDesk.next(/bound to one project/);
    await inGroup.say('yes');
    await inGroup.command('status');
    await inGroup.next(/1 open question/);
    const answers = async () =>
      (await bloom.events(id)).flatMap(({ type, data }) =>
        type === 'QuestionAnswered' ? [[data.by, data.answer]] : [],
      );
    expect(await answers()).toEqual([]);

    // A member's word counts, and is theirs.
    const bobOnDiscord = discord.person('31');
    await bob.link(bobOnDiscord);
    await inGroup.upgradeGroup('-100500');
    const upgraded = telegram.person('21', '-100500');
    await bobAtDesk.say('!answer Also track the frost', { replyTo: inChannel });
    const revised = await bobOnDiscord.next(/approve this PRD/);
    await upgraded.next(/approve this PRD/);
    await upgraded.command('status');
    await upgraded.next(/Status planning/);

    // What was acknowledged is acted on, and what was waiting for a dead service is sent.
    telegram.down.add(olgasPhone.chat);
    await olga.call('DELETE', `/projects/${id}/members/${eve.id}`);
    await bobOnDiscord.press(revised, 'Approve');
    process.kill(bloom.server().pid, 'SIGKILL');
    await bloom.ok(['up', '--detach']);
    await bobOnDiscord.next(/approve this plan/);
    await upgraded.next(/approve this plan/);
    expect(olgasPhone.seen().filter(({ text }) => /approve this plan/.test(text))).toEqual([]);
    telegram.down.clear();
    await olgasPhone.next(/approve this plan/);
    const plan = await olgaAtDesk.next(/approve this plan/);
    await bobAtDesk.say('Make the tasks smaller');
    await expect.poll(() => plan.text).toMatch(/Bob answered: no: Make/);
    expect(await answers()).toEqual([
      [bob.id, 'no: Also track the frost'],
      [bob.id, 'yes'],
      [bob.id, 'no: Make the tasks smaller'],
    ]);
    expect(
      slack
        .person('U3')
        .seen()
        .filter(({ text }) => /approve this plan/.test(text)),
    ).toEqual([]);

    await bobOnDiscord.command('unlink');
    await bobOnDiscord.next(/^Unlinked/);
    await bobOnDiscord.say('yes');
    await bobOnDiscord.next(/does not know you/);
    for (const token of [
      telegram.env.BLOOM_TELEGRAM_TOKEN,
      slack.env.BLOOM_SLACK_BOT_TOKEN,
      code,
    ]) {
      expect(bloom.logs() + JSON.stringify(await bloom.events())).not.toContain(token);
    }
  },
);
