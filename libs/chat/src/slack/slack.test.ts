import { readFileSync } from 'node:fs';
import { readEnvironment } from '@bloom/settings';
import { startSlack } from '@bloom/testing';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { ForgedError } from '../channel.ts';
import { channelOf } from '../fixtures/channel.ts';
import { slack as entry } from './entry.ts';

async function setUp(socket = true) {
  const slack = await startSlack({ socket });
  return { slack, ada: slack.person('U1'), ...(await channelOf(slack)) };
}

it('does not take its own messages and files, or those of Slackbot, for a person', async () => {
  const { ada, channel, listen, send, texts } = await setUp();
  listen();
  await ada.say('One');
  await send({ chat: ada.chat }, [{ text: 'A PRD' }]);
  await channel.attach({ chat: ada.chat }, 'prd.md', Buffer.from('# PRD'));
  await ada.message({ user: 'USLACKBOT', text: 'A reminder' });
  await ada.say('Two');
  expect(texts()).toEqual(['One', 'Two']);
});

it('reads what was typed: emoji, a channel, and a command copied with its style', async () => {
  const { ada, listen, texts } = await setUp();
  listen();
  const typed = ['👍', '👍🏽 and ✅ at 10:30:00', 'Use `a` or `b`', '`a.ts`'];
  for (const text of [...typed, '`!status`']) await ada.say(text);
  await ada.message({ text: 'Ask <#C1|design> :partyparrot:' });
  expect(texts()).toEqual([...typed, '!status', 'Ask #design :partyparrot:']);
});

it('knows its own thread when a reply is also sent to the channel', async () => {
  const { ada, listen, heard } = await setUp();
  listen();
  await ada.say('Yes', { replyTo: { id: '1.5' }, broadcast: true });
  expect(heard[0].act.parent).toEqual({ message: '1.5', isBlooms: true });
});

it('closes a long question that is not in Latin letters', async () => {
  const { ada, channel, send } = await setUp();
  const text = '計画'.repeat(1300);
  const id = await send({ chat: ada.chat }, [{ text }], [{ label: 'Yes', value: 'y' }]);
  await channel.edit(ada.chat, id, [{ text: `${text} Yes` }]);
  expect(ada.seen()).toMatchObject([{ text: `${text} Yes`, buttons: [] }]);
});

it.each([
  'team_added_to_org',
  'org_login_required',
  'accesslimited',
  'message_limit_exceeded',
  'messages_tab_disabled',
])('keeps a message through %s', async (error) => {
  const { slack, ada, send } = await setUp();
  slack.failNext.push(error);
  await send({ chat: ada.chat }, [{ text: 'Approve?' }]);
  expect(ada.seen()).toMatchObject([{ text: 'Approve?' }]);
});

it('keeps a message until it may write, but holds none up for a file', async () => {
  const { slack, ada, channel, send, warnings } = await setUp();
  slack.scopes.clear();
  const attaching = channel.attach({ chat: ada.chat }, 'prd.md', Buffer.from('# PRD'));
  expect(await attaching.catch(channel.troubleOf)).toEqual({ kind: 'refused' });
  const granting = expect.poll(() => warnings.length).toBe(1);
  await Promise.all([
    send({ chat: ada.chat }, [{ text: 'Approve?' }]),
    granting.then(() => slack.scopes.add('chat:write')),
  ]);
  expect(ada.seen()).toMatchObject([{ text: 'Approve?' }]);
});

it.each(['cannot_reply_to_message', 'restricted_action_thread_locked'])(
  'writes outside a thread that answers %s',
  async (error) => {
    const { slack, ada, send } = await setUp();
    slack.failNext.push(error);
    await send({ chat: ada.chat, thread: '1.5' }, [{ text: 'Approve?' }]);
    expect(ada.seen()).toMatchObject([{ text: 'Approve?', thread: undefined }]);
  },
);

it("names the scopes that its token lacks, and the manual's manifest lacks none", async () => {
  const { slack, channel, receive, warnings } = await setUp(false);
  const page = readFileSync(new URL('../../../../docs/chat.md', import.meta.url), 'utf8');
  slack.scopes = new Set(parse(/```yaml\n([^`]*)/.exec(page)[1]).oauth_config.scopes.bot);
  await channel.listen(receive, new AbortController().signal);
  expect(warnings).toEqual([]);
  for (const scope of ['files:write', 'im:history']) slack.scopes.delete(scope);
  await channel.listen(receive, new AbortController().signal);
  expect(warnings).toEqual([expect.stringContaining('lacks files:write, im:history.')]);
});

it("answers Slack's unsigned check of the certificate, and acts on nothing in it", async () => {
  const { channel, receive, heard } = await setUp(false);
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const post = (form) => channel.webhook({ headers, body: Buffer.from(form) }, receive);
  const command = 'command=/bloom&text=new&user_id=U1&channel_id=DU1&trigger_id=1';
  expect(await post(`ssl_check=1&token=old&${command}`)).toBeUndefined();
  await expect(post(command)).rejects.toThrow(ForgedError);
  expect(heard).toEqual([]);
});

it('says that a token which rotates would stop working', () => {
  const env = { BLOOM_SLACK_BOT_TOKEN: 'xoxe.xoxb-1-a', BLOOM_SLACK_APP_TOKEN: 'xapp-a' };
  expect(entry.setup(readEnvironment(env)).fault).toMatch(/twelve hours/);
});
