import { readEnvironment } from '@bloom/settings';
import { expect, it } from 'vitest';
import { checkChat } from './check.ts';

const TELEGRAM = { BLOOM_TELEGRAM_TOKEN: '1:a' };
const SLACK = { BLOOM_SLACK_BOT_TOKEN: 'xoxb-a' };

it.each([
  [{}, 'ok', 'None is set up.'],
  [{ ...TELEGRAM, BLOOM_PUBLIC_URL: 'https://a.test' }, 'ok', 'Telegram by webhook.'],
  [{ ...TELEGRAM, BLOOM_PUBLIC_URL: 'http://a.test' }, 'ok', 'Telegram by long polling.'],
  [{ ...SLACK, BLOOM_SLACK_APP_TOKEN: 'xapp-a' }, 'ok', 'Slack by Socket Mode.'],
  [{ BLOOM_TELEGRAM_TOKEN: '@my_bot' }, 'warning', 'as BotFather gave it'],
  [SLACK, 'warning', 'BLOOM_SLACK_APP_TOKEN or BLOOM_SLACK_SIGNING_SECRET'],
  [{ ...SLACK, BLOOM_SLACK_APP_TOKEN: 'xoxb-a' }, 'warning', 'xapp-'],
  [{ BLOOM_DISCORD_PUBLIC_KEY: 'a'.repeat(64) }, 'warning', 'BLOOM_DISCORD_BOT_TOKEN'],
])('judges %o', (variables, status, words) => {
  expect(checkChat(readEnvironment(variables))).toEqual({
    status,
    detail: expect.stringContaining(words),
  });
});
