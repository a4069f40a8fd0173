import type { ChannelEntry } from '../channel.ts';

export const slack: ChannelEntry = {
  title: 'Slack',
  // `/bloom` works too, but Slack allows no app's command in a thread.
  prefix: '!',
  token: (env) => env.BLOOM_SLACK_BOT_TOKEN,
  allowedUsers: (env) => env.BLOOM_SLACK_ALLOWED_USERS,
  setup(env) {
    const { BLOOM_SLACK_APP_TOKEN: appToken, BLOOM_SLACK_SIGNING_SECRET: secret } = env;
    const token = env.BLOOM_SLACK_BOT_TOKEN;
    if (!token)
      return { fault: Boolean(appToken ?? secret) && 'Slack needs BLOOM_SLACK_BOT_TOKEN.' };
    if (token.startsWith('xoxe')) {
      return {
        fault:
          'BLOOM_SLACK_BOT_TOKEN rotates, so it lasts twelve hours. Use an app without token rotation.',
      };
    }
    if (!token.startsWith('xoxb-') || (appToken && !appToken.startsWith('xapp-'))) {
      return {
        fault: 'BLOOM_SLACK_BOT_TOKEN starts with xoxb-, and BLOOM_SLACK_APP_TOKEN with xapp-.',
      };
    }
    if (appToken) return { way: 'Slack by Socket Mode' };
    if (!secret)
      return { fault: 'Slack needs BLOOM_SLACK_APP_TOKEN or BLOOM_SLACK_SIGNING_SECRET.' };
    return { way: 'Slack by webhook' };
  },
  load: () => import('./slack.ts'),
};
