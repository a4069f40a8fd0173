import { statSync } from 'node:fs';
import { bridgeSocketOf, type Environment } from '@bloom/settings';
import { connect } from '../client/connect.ts';
import { type Endpoint, type Exchange, exchange } from '../client/http.ts';
import { CliError, UsageError } from '../terminal/errors.ts';

/** Sends one request to wherever the bridge leads. */
export type Sender = (what: Exchange) => Promise<Response>;

/** Nothing was sent, so it is safe to send again. */
const isUnanswered = (error: unknown) =>
  ['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '');

/** In a shared folder another user could listen there, and be handed the token. */
async function overSocket(socketPath: string, token: string, what: Exchange) {
  if (statSync(socketPath).uid !== process.getuid?.()) {
    throw new CliError(`${socketPath} is another user's. Set BLOOM_BRIDGE_SOCKET to one of yours.`);
  }
  const to: Endpoint = { url: 'http://localhost', socketPath, token };
  return exchange(to, what);
}

/** The socket, unless only `BLOOM_URL` is set. A local Bloom that is down is started. */
export async function findSender(env: Environment): Promise<Sender> {
  const { BLOOM_URL: url, BLOOM_BRIDGE_SOCKET: named, BLOOM_BRIDGE_TOKEN: given } = env;
  if (url && !named) {
    const token = given ?? env.BLOOM_TOKEN;
    if (token) return (what) => exchange({ url, token }, what);
    throw new UsageError('With BLOOM_URL, set BLOOM_BRIDGE_TOKEN. `bloom mcp connect` gives it.');
  }

  const own = bridgeSocketOf(env.BLOOM_HOME);
  const local = () => connect({ ...env, BLOOM_URL: undefined });
  // Whoever can read BLOOM_HOME is its owner already.
  const asked = given ? null : await (await local()).call('connectMcp', {});
  const [socket, token = ''] = [named ?? asked?.socket ?? own, given ?? asked?.token];

  return async (what) => {
    try {
      return await overSocket(socket, token, what);
    } catch (error) {
      if (!isUnanswered(error)) throw error;
    }
    if (socket === own) await local();
    return overSocket(socket, token, what).catch((cause: unknown) => {
      if (!isUnanswered(cause)) throw cause;
      const remedy = '`bloom mcp connect` prints the command that reaches it now.';
      throw new CliError(`Bloom does not listen at ${socket}. ${remedy}`, undefined, { cause });
    });
  };
}
