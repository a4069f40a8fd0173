import type { ChannelEntry } from '../channel.ts';

export const discord: ChannelEntry = {
  title: 'Discord',
  prefix: '/',
  token: (env) => env.BLOOM_DISCORD_BOT_TOKEN,
  allowedUsers: (env) => env.BLOOM_DISCORD_ALLOWED_USERS,
  setup: (env) =>
    env.BLOOM_DISCORD_BOT_TOKEN
      ? { way: 'Discord by its gateway' }
      : {
          fault: Boolean(env.BLOOM_DISCORD_PUBLIC_KEY) && 'Discord needs BLOOM_DISCORD_BOT_TOKEN.',
        },
  load: () => import('./discord.ts'),
};
