import { type Environment, telegramWebhook } from '@bloom/settings';
import type { Finding } from '../running/checks.ts';

interface Setup {
  /** How Bloom hears the channel, if it does. */
  way?: string;
  fault?: string | false;
}

function slack(env: Environment): Setup {
  const { BLOOM_SLACK_APP_TOKEN: appToken, BLOOM_SLACK_SIGNING_SECRET: secret } = env;
  const token = env.BLOOM_SLACK_BOT_TOKEN;
  if (!token) return { fault: Boolean(appToken ?? secret) && 'Slack needs BLOOM_SLACK_BOT_TOKEN.' };
  if (!/^xox[be]/.test(token) || (appToken && !appToken.startsWith('xapp-'))) {
    return {
      fault: 'BLOOM_SLACK_BOT_TOKEN starts with xoxb-, and BLOOM_SLACK_APP_TOKEN with xapp-.',
    };
  }
  if (appToken) return { way: 'Slack by Socket Mode' };
  if (!secret) return { fault: 'Slack needs BLOOM_SLACK_APP_TOKEN or BLOOM_SLACK_SIGNING_SECRET.' };
  return { way: 'Slack by webhook' };
}

function telegram(env: Environment): Setup {
  const token = env.BLOOM_TELEGRAM_TOKEN;
  if (!token) return {};
  if (!/^\d+:[\w-]+$/.test(token)) {
    return { fault: 'BLOOM_TELEGRAM_TOKEN is digits, a colon and letters, as BotFather gave it.' };
  }
  return { way: `Telegram by ${telegramWebhook(env) ? 'webhook' : 'long polling'}` };
}

const discord = (env: Environment): Setup =>
  env.BLOOM_DISCORD_BOT_TOKEN
    ? { way: 'Discord by its gateway' }
    : { fault: Boolean(env.BLOOM_DISCORD_PUBLIC_KEY) && 'Discord needs BLOOM_DISCORD_BOT_TOKEN.' };

/** `bloom doctor` on the chat services. It asks them nothing: a refused token shows in the log. */
export function checkChat(env: Environment): Finding {
  const setups = [telegram, slack, discord].map((check) => check(env));
  const faults = setups.flatMap(({ fault }) => fault || []);
  if (faults.length > 0) return { status: 'warning', detail: faults.join('\n') };
  const ways = setups.flatMap(({ way }) => way ?? []);
  return { status: 'ok', detail: ways.length > 0 ? `${ways.join(', ')}.` : 'None is set up.' };
}
