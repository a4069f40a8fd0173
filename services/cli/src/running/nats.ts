import { obtainNatsServer } from '@bloom/nats-server';
import { type Environment, homeLayout } from '@bloom/settings';
import { tell } from '../terminal/output.ts';
import { atTerminal, confirm } from '../terminal/prompts.ts';

export const natsSearch = (env: Environment) => ({
  named: env.BLOOM_NATS_SERVER,
  cache: homeLayout(env.BLOOM_HOME).programs,
});

/** How this command speaks to a person while it gets a program. */
export const obtaining = () => ({
  tell,
  confirm: atTerminal() ? (question: string) => confirm(question, true) : undefined,
});

export const obtainNats = (env: Environment) =>
  obtainNatsServer({ ...natsSearch(env), ...obtaining() });
