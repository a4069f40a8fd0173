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

/** Only a chat shows the question, so an answer has been there and back. */
export async function roundTrip(bloom, project, channel) {
  const text = `Are you reading this in ${channel}? Answer there.`;
  const where = ['--project', project.id];
  const { id } = await bloom.json(['ask', 'live-test', text, '--type', 'yes_no', ...where]);
  // A bot cannot open a chat, so a person has to write first.
  const command = `${channel === 'slack' ? '!' : '/'}questions ${project.id}`;
  console.error(`Send "${command}" to your bot in ${channel}, and press Yes.`);
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await delay(1000)) {
    const asked = (await bloom.json(['questions', '--all', ...where])).find(
      (each) => each.id === id,
    );
    if (asked.status !== 'open') return /^yes/i.test(asked.answer ?? '');
  }
  return false;
}
