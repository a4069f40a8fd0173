export { startDiscord } from './discord.ts';
export { slackHeaders, startSlack } from './slack.ts';
export { startTelegram } from './telegram.ts';
