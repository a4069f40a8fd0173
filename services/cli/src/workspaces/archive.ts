import type { Stake } from '@bloom/contracts';
import { atTerminal, CliError, confirm, EXIT, oneLine, print, tell } from '../terminal/index.ts';
import { OpenWorkspace } from './open.ts';

interface ArchiveOptions {
  deleteBranch?: boolean;
  force?: boolean;
}

const describe = (stakes: Stake[]) =>
  stakes.map(({ text, items }) => [`  ${text}:`, ...items.map(oneLine)].join('\n    ')).join('\n');

export async function archive(named: string, options: ArchiveOptions): Promise<void> {
  const opened = await OpenWorkspace.named(named);
  const { deleteBranch, force } = options;
  const attempt = async (leave: { confirm?: boolean; listed?: Stake[]; force?: boolean }) => {
    await opened.client.call('archiveWorkspace', {
      ...opened.path,
      body: { deleteBranch, ...leave },
    });
    return opened.until(({ status }) => status !== 'archiving');
  };

  let view = await attempt({ force });
  while (!view.archived && view.problem === null) {
    const warning = `Archiving ${view.name} would destroy what exists nowhere else.\n${describe(view.atStake)}`;
    if (!atTerminal()) {
      process.exitCode = EXIT.failed;
      return print(view, `${warning}\nNothing was changed. --force archives it regardless.`);
    }
    tell(warning);
    // A folder is looked at only once nothing runs in it, and again at the yes, so more lists may follow.
    const busy = view.atStake.some(({ kind }) => kind === 'turn');
    if (!(await confirm(busy ? 'End these?' : 'Destroy these?')))
      throw new CliError(`${view.name} was not archived.`);
    view = await attempt({ confirm: true, listed: view.atStake });
  }
  if (!view.archived) throw new CliError(view.problem ?? `${view.name} was not archived.`);

  const { id, name, branch, branchDeleted, atStake, problem } = view;
  const after = branchDeleted
    ? `${branch} is deleted.`
    : (problem ?? `\`bloom workspace restore ${id}\` brings it back.`);
  const lost = force && atStake.length > 0 ? `\nThese were destroyed.\n${describe(atStake)}` : '';
  print(view, `${name} is archived. ${after}${lost}`);
}

export async function restore(named: string): Promise<void> {
  const opened = await OpenWorkspace.named(named);
  await opened.client.call('restoreWorkspace', opened.path);
  const view = await opened.ready();
  print(view, `${view.name} is at ${view.path}, on ${view.branch}.`);
}
