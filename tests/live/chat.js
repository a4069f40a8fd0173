import { setTimeout as delay } from 'node:timers/promises';

const PATIENCE_MS = 5 * 60_000;

/** The run has no public URL and no linked accounts, hence `needs`. */
export const CHANNELS = [
  { name: 'telegram', token: 'BLOOM_TELEGRAM_TOKEN', needs: ['BLOOM_TELEGRAM_ALLOWED_USERS'] },
  {
    name: 'slack',
    token: 'BLOOM_SLACK_BOT_TOKEN',
    needs: ['BLOOM_SLACK_ALLOWED_USERS', 'BLOOM_SLACK_APP_TOKEN'],
  },
  { name: 'discord', token: 'BLOOM_DISCORD_BOT_TOKEN', needs: ['BLOOM_DISCORD_ALLOWED_USERS'] },
];

/** A bot cannot open a chat, so a person has to write first. */
export async function awaitGreeting(bloom, channel) {
  console.error(`Send ${channel === 'slack' ? '!' : '/'}help to your bot in ${channel}.`);
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await delay(1000)) {
    const { stdout } = await bloom.run(['events', '--json']);
    const events = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    if (events.some(({ type, data }) => type === 'ChatOpened' && data.address.channel === channel))
      return;
  }
  throw new Error(`Nothing came from ${channel} in five minutes. Check its token and your id.`);
}

/** Only a chat shows the question, so an answer has been there and back. */
export async function roundTrip(bloom, project, channel) {
  console.error(`Answer the bot's question in ${channel}.`);
  const text = `Are you reading this in ${channel}? Answer there.`;
  const args = ['ask', 'live-test', text, '--type', 'yes_no', '--project', project.id, '--wait'];
  const { stdout } = await bloom.run(args, { timeout: PATIENCE_MS });
  return /^yes/i.test(stdout);
}
