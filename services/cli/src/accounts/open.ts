import { LocalPath } from '@bloom/contracts';
import { execa } from 'execa';
import { type Client, connect, findProject } from '../client/index.ts';
import { atTerminal, isJson, print, tell, UsageError } from '../terminal/index.ts';

/** A link that signs the operator in, once, and lands on `next`. */
export async function signInLink(client: Client, next = '/'): Promise<string> {
  return (await client.call('createSignInLink', { body: { next } })).url;
}

/** Where there is no browser, the printed link is all that is needed. */
function showInBrowser(url: string): void {
  const program = process.platform === 'darwin' ? 'open' : 'xdg-open';
  execa(program, [url], { stdio: 'ignore', detached: true, reject: false }).unref();
}

export async function open(project: string | undefined, options: { next?: string }) {
  if (!LocalPath.optional().safeParse(options.next).success) {
    throw new UsageError('Give --next a path on this Bloom, such as /credentials.');
  }
  const client = await connect();
  const next =
    options.next ?? (project ? `/p/${(await findProject(client, { project })).id}` : '/');
  // Any other account has the provider to sign in with.
  const { operator, readOnly } = await client.call('getMe', {});
  const signsIn = operator && !readOnly;
  const url = signsIn ? await signInLink(client, next) : new URL(next, client.locate().url).href;
  if (signsIn) tell('This link signs you in once, within ten minutes.');
  print({ url }, url);
  if (atTerminal() && process.stdout.isTTY && !isJson()) showInBrowser(url);
}
