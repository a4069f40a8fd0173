// The one way in which `setup` comes to a workspace or a checkout: as a copy of its kept result where
// that equals a fresh run's, and otherwise by running it there.
import { basename, join } from 'node:path';
import { aggregates, type HostInput, token, type Workspace } from '@bloom/contracts';
import { type JobContext, messageOf } from '@bloom/event-log';
import { shellWord } from '@bloom/sandbox';
import { LRUCache } from 'lru-cache';
import { type CommandOptions, type CommandResult, runCommand } from '../checks/command.ts';
import { resolveRevision } from '../git/revisions.ts';
import { resultsBeside } from '../places/caches.ts';
import type { Place } from '../places/places.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';
import { NotKeepable } from './files.ts';
import { keyOf, type Site } from './key.ts';
import { make } from './making.ts';
import { type Recipe, recipeFor } from './recipe.ts';
import { fits, readResult, restore } from './results.ts';
import { trimResults } from './trimming.ts';

export interface SetupOptions extends Omit<CommandOptions, 'step'> {
  /** The branch that the work here is for, then the one that this starts from if it does not exist. */
  targets: readonly string[] | undefined;
  /** It must really run, since the question is whether it still can. */
  afresh?: boolean;
  /** The commit that is checked out, where nothing has been done to it since. */
  commit?: string;
}

/** Gives `use` a fresh checkout, and clears it away afterwards. */
export type WithCheckout = <Result>(
  runner: Runner,
  site: { name: string; cut: Omit<HostInput<'CutCheckout'>, 'id'> },
  job: Pick<JobContext, 'id' | 'aggregate' | 'signal' | 'logger'>,
  use: (workspace: Workspace, place: Place) => Promise<Result>,
) => Promise<Result>;

interface Wanted {
  command: string;
  recipe: Recipe;
  targets: [string, ...string[]];
  /** Where its result lies, if there is one. The name is its key. */
  folder: string;
}

/** The results that are being made, by their folders. Whoever wants one of them waits. */
const making = new Map<string, Promise<unknown>>();
/** Results that a commit of the target did not give: its inputs are others, or its `setup` failed. */
const notGiven = new LRUCache<string, true>({ max: 1000, ttl: 10 * 60_000 });

export async function setUpWith(
  withCheckout: WithCheckout,
  command: string,
  given: SetupOptions,
): Promise<CommandResult> {
  const options = { ...given, step: 'setup' } as const;
  const { runner, transcript, redact, signal } = options;
  // With no project it is `bloom doctor` that asks.
  const mayCopy = !given.afresh && runner.project && runner.env.BLOOM_SETUP_CACHE_MB > 0;
  let copied: Copied | CommandResult | undefined;
  try {
    if (mayCopy) copied = await copyResult(withCheckout, command, options);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof NotKeepable))
      runner.logger.warn({ err: error }, 'Could not reuse a setup');
    transcript.notice(`setup runs in full here: ${redact(messageOf(error))}`);
  }
  if (!copied) return runCommand(command, options);
  if ('passed' in copied) return copied;
  if (!copied.redo) return { passed: true, output: copied.output };
  return runCommand(copied.redo, options);
}

type Options = SetupOptions & CommandOptions;

interface Copied {
  output: string;
  /** What must still run here. */
  redo: string;
}

async function wantedAt(site: Site, command: string, targets: Wanted['targets']) {
  const recipe = await recipeFor(command, site.cwd, site.repo.setupInputs);
  if (!recipe) return;
  const folder = join(resultsBeside(site.sandbox.cache), await keyOf(recipe, targets[0], site));
  return { command, recipe, targets, folder };
}

/** Undefined where `setup` has to run here. A command's result is a failure that it would only repeat. */
async function copyResult(withCheckout: WithCheckout, command: string, options: Options) {
  const { repo, targets: [first, ...others] = [], transcript, signal } = options;
  const usual = repo.into ?? repo.defaultBranch;
  const wanted = await wantedAt(options, command, [
    first ?? usual,
    ...others,
    usual,
    repo.defaultBranch,
  ]);
  if (!wanted) return;
  const { folder, recipe } = wanted;

  let found = await findResult(folder, options);
  while (!found && making.has(folder)) {
    await unlessAborted(making.get(folder) ?? Promise.resolve(), signal);
    found = await findResult(folder, options);
  }
  if (!found) {
    const run = makeOnTarget(withCheckout, wanted, options).finally(() => making.delete(folder));
    making.set(
      folder,
      run.catch(() => undefined),
    );
    const failure = await run;
    if (failure) return failure;
    found = await findResult(folder, options);
  }
  if (!found?.made) return;

  const { id, made } = found;
  const { gitConfig, output } = await restore(folder, { id, made }, options);
  transcript.notice(
    `Copied what setup made on ${wanted.targets[0]}, at ${made.commit.slice(0, 12)}.`,
  );
  const settings = gitConfig.map((pair) => `git config -- ${pair.map(shellWord).join(' ')}`);
  return { output, redo: [...settings, recipe.redo].filter(Boolean).join(' && ') };
}

/** One that fits this place, or the note that none can be kept. */
async function findResult(folder: string, site: Site) {
  const result = readResult(folder);
  const isUsable = !result?.made || (await fits(result.made, site));
  // It may have been made while this looked at the one before.
  if (readResult(folder)?.id !== result?.id) return findResult(folder, site);
  return isUsable ? result : undefined;
}

/** Makes the result, if the target has the same inputs. Gives a failure that ran into a limit. */
async function makeOnTarget(withCheckout: WithCheckout, wanted: Wanted, asker: Options) {
  const { command, targets, folder } = wanted;
  const { runner, repo, transcript, signal } = asker;
  const head = await resolveRevision(runner, repo, [...new Set(targets)], { signal });
  if (!head) return;
  const { commit } = head;
  const attempt = [folder, commit, readResult(folder)?.id].join(' ');
  if (notGiven.has(attempt)) return;

  const name = token(`setup ${folder}`);
  const cut = { repo, commit, targets: [targets[0]], base: commit };
  const job = {
    id: name,
    aggregate: aggregates.project(runner.project ?? ''),
    signal,
    logger: runner.logger,
  };
  const result = await withCheckout(runner, { name, cut }, job, async (workspace, place) => {
    // The asker's own caches, so that what `setup` leaves in them is there for each copy.
    const verifying = basename(asker.sandbox.cache) === 'verify';
    const network = { notice: (text: string) => transcript.notice(text) };
    const sandbox = await openSandbox(runner, place, { workspace, repo, network, verifying });
    const { path: cwd, copied } = workspace;
    const options = { ...asker, sandbox, cwd, copied, home: place.home, signal: place.signal };
    const own = await wantedAt(options, command, targets);
    if (own?.folder !== folder || (await findResult(folder, options))) return;
    transcript.notice(
      `Running setup on ${targets[0]}, at ${commit.slice(0, 12)}, to keep its result.`,
    );
    return make({ recipe: own.recipe, folder, commit, firstPort: place.firstPort }, options);
  }).catch((error: unknown) => {
    if (!signal.aborted) notGiven.set(attempt, true);
    throw error;
  });

  if (result?.passed) return void (await trimResults(runner));
  notGiven.set(attempt, true);
  // On the same commit, it would only take as long again to run into that limit.
  const metLimit = result?.isOverrun || result?.cause?.kind === 'timeout';
  return metLimit && asker.commit === commit ? result : undefined;
}
