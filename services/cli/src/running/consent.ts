// Asks the owner, at a terminal, whether agents may run where there is no sandbox.
import { ApiError, type Client } from '../client/index.ts';
import { atTerminal } from '../terminal/prompts.ts';

/** `--yes` means that nothing is asked, and is no answer to this. */
const mayAsk = (client: Client, yes = false) => atTerminal() && !client.remote && !yes;

/** Says whether one of these was a refusal that the owner has now lifted. */
async function askAbout(problems: string[]): Promise<boolean> {
  const { askToRunUnconfined } = await import('./sandbox.ts');
  return askToRunUnconfined(problems);
}

/** Runs `start` and, where Bloom refuses it for want of a sandbox, asks and runs it again. */
export async function withConsent<T>(
  client: Client,
  yes: boolean | undefined,
  start: () => Promise<T>,
): Promise<T> {
  try {
    return await start();
  } catch (error) {
    const isRefusal = error instanceof ApiError && error.status === 409;
    if (isRefusal && mayAsk(client, yes) && (await askAbout([error.message]))) return start();
    throw error;
  }
}

/** For a command that Bloom would accept, and refuse only once it came to run a program. */
export async function seekConsent(client: Client): Promise<void> {
  if (!mayAsk(client)) return;
  const { problems, warnings } = await client.call('getReadiness', {});
  await askAbout([...problems, ...warnings]);
}
