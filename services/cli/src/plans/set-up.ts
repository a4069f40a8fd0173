import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { mergeChoices, type ProjectView, type RepoSource, routes } from '@bloom/contracts';
import { type Config, setUpFor, textOrEmpty } from '@bloom/settings';
import type { z } from 'zod';
import type { Client } from '../client/index.ts';
import { CliError, UsageError } from '../terminal/index.ts';
import { type Memory, recall, remember } from './memory.ts';
import { documentsBeside, shown } from './place.ts';

type SetUp = NonNullable<Memory['setUp']>;
type Body = z.infer<typeof routes.configure.body>;

export interface Wanted {
  config: Config;
  repos: RepoSource[];
  /** What the plan file's `git:` block sets. Unset keeps what it last set. */
  git?: SetUp['settings'];
  /**
   * What is read anew: the config files and this shell's variables, only the files, or only the
   * model that the two choose. The rest stays as it was last sent.
   */
  renew?: 'all' | 'files' | 'model';
  /** Agents whose programs must be there. */
  needs?: Pick<Body, 'needs' | 'needsDefaultAgent'>;
  /** The owner vouches for a config that has appeared in the project's folder. */
  yes?: boolean;
}

/** Finds the plan file's project, or starts it, paused. */
export async function projectFor(
  client: Client,
  planFile: string,
  config: Config,
  { needsModel = false } = {},
) {
  const body = { planFile, needsModel, ...setUpFor(config), repos: [] };
  const { position: _, warnings: __, ...project } = await client.call('startProject', { body });
  return project;
}

/** Sends the settings, repos and CLAUDE.md where they have changed, and gives Bloom's warnings. */
export async function setUpProject(
  client: Client,
  project: ProjectView,
  planFile: string,
  { config, repos, git, renew, needs, yes }: Wanted,
): Promise<string[]> {
  const { setUp: last, root } = recall(planFile, project);
  if (last && config.root !== root && !yes) await refuseAgentsRoot(client, project, config);
  const { provider, model, shell, settings } = choicesFor(config, last, renew);
  const { pushToRemote, autoCleanupMerged } = git ?? last?.settings ?? {};

  // A task that has left the file may still have work in its repo.
  const earlier = (last?.repos ?? []).filter(
    ({ name, path = '' }) => existsSync(path) && !repos.some((repo) => repo.name === name),
  );
  const setUp = JSON.parse(
    JSON.stringify({
      provider,
      model,
      shell,
      settings: { ...settings, pushToRemote, autoCleanupMerged },
      repos: [...repos, ...earlier].sort((a, b) => (a.name < b.name ? -1 : 1)),
      guidance: readGuidance(planFile),
    }),
  ) as SetUp;
  if (!renew && isDeepStrictEqual(setUp, last)) return [];

  const { warnings } = await client.call('configure', {
    id: project.id,
    body: { ...setUp, ...needs, keepChanges: true },
  });
  remember(planFile, project, { setUp, root: config.root });
  return warnings;
}

function choicesFor(config: Config, last: SetUp | null, renew: Wanted['renew']): Partial<SetUp> {
  const fresh = { ...setUpFor(config), provider: config.provider, model: config.model };
  if (!last || renew === 'all') return fresh;
  if (renew === 'model') return { ...last, provider: fresh.provider, model: fresh.model };
  if (!renew) return last;

  const ofFiles = ({ shell }: Partial<SetUp>) => mergeChoices(shell?.own, shell?.root?.choices);
  const [before, now] = [ofFiles(last), ofFiles(fresh)];
  // What was sent and was not the files' choice came from a variable, as all of `settings` did.
  return {
    settings: last.settings,
    shell: fresh.shell,
    provider: last.provider === before.provider ? now.provider : last.provider,
    model: last.model === before.model ? now.model : last.model,
  };
}

/** A sandbox cannot protect a file that does not exist, and a config gives grants and commands. */
async function refuseAgentsRoot(client: Client, { id, folder }: ProjectView, { root }: Config) {
  if (root === null || root !== folder) return;
  const tasks = await client.all('listTasks', { id });
  if (!tasks.some(({ spec, attempts }) => spec.repo === undefined && attempts > 0)) return;
  throw new CliError(
    `A bloom.config.yaml has appeared in ${root}, where an agent has worked. Remove it or, if it is yours, run \`bloom run --yes\`.`,
  );
}

export function readGuidance(planFile: string): string {
  const file = documentsBeside(planFile).guidance;
  const text = textOrEmpty(file).replace(/^\uFEFF/, '');
  const limit = routes.configure.body.shape.guidance.unwrap().maxLength ?? Infinity;
  if (text.length <= limit) return text;
  throw new UsageError(
    `${shown(file)} is over the limit of ${limit.toLocaleString('en')} characters. Shorten it: every agent reads it.`,
  );
}
