export { readButton } from './buttons.ts';
export { ForgedError, Incoming, type Place, type Receive } from './channel.ts';
export {
  type Channels,
  channelSetups,
  type OpenChannel,
  channelNames,
  openChannels,
} from './channels.ts';
export { commandList, type CommandName, isCommand, readCommand } from './commands.ts';
export { dashboardLink, linksTo, withBareLink } from './links.ts';
export { aborted, pause, whileLeading } from './mail/leading.ts';
export { type Item, Mailbox } from './mail/mailbox.ts';
export { type About, type Closing, type Letter, type Message, Outbox } from './mail/outbox.ts';
export { withRetries } from './mail/retries.ts';
export { type Receipt, Receipts } from './mail/receipts.ts';
export { extrasFor } from './questions.ts';
export { accountOfSender } from './senders.ts';
export { keyPrefix, States } from './states.ts';
export { asTyped, literal, type Span, spansOf } from './text/spans.ts';
export { cut, split } from './text/split.ts';
