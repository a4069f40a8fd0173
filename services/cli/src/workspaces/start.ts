import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isOnlyRepos, projectOfRepo, type ProjectView, slug } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';
import {
  type Client,
  connect,
  findProject,
  NoProjectError,
  type Request,
} from '../client/index.ts';
import { seekConsent } from '../running/consent.ts';
import { chooseRepo } from '../running/repo-option.ts';
import { CliError, print, warn } from '../terminal/index.ts';
import { OpenWorkspace } from './open.ts';
import { printTurn } from './talk.ts';

type StartOptions = NonNullable<Request<'startWorkspace'>['body']> & { wait?: boolean };

export async function start(named: string, prompt: string | undefined, options: StartOptions) {
  const { wait, ...given } = options;
  // A project that exists has its own default, and `bloom config` shows this shell's.
  const wanted = { ...given, agent: given.agent ?? readEnvironment().BLOOM_ENGINEER };
  const client = await connect();
  await seekConsent(client);
  const { id } = await findProject(client, { project: named }).catch((error: unknown) => {
    if (!(error instanceof NoProjectError)) throw error;
    if (existsSync(named)) return findOrAddRepo(client, named, wanted.agent);
    throw named.includes('/') ? new CliError(`There is no repo at ${resolve(named)}.`) : error;
  });
  const { workspace } = await client.call('startWorkspace', { id, body: { ...wanted, prompt } });
  const opened = new OpenWorkspace(client, await client.call('getWorkspace', { id, workspace }));
  const { name, path, branch, sessions } = await opened.ready();
  if (wait && prompt && sessions[0]) await printTurn(opened, sessions[0].id);
  const simulated = sessions[0]?.simulated ? ' Its agent is simulated.' : '';
  print(opened.view, `${name} (${workspace}) is at ${path}, on ${branch}.${simulated}`);
}

/** A project may be no more than a repo. The first workspace in one makes it. */
async function findOrAddRepo(client: Client, path: string, agent?: string): Promise<ProjectView> {
  const env = readEnvironment();
  const where = { name: slug(path), cwd: process.cwd(), env };
  const { setUp, repo, warnings: ofConfig } = await chooseRepo({ repo: path }, where);
  ofConfig.forEach(warn);
  const projects = await client.all('listProjects', {});
  const known = projectOfRepo(projects, repo);
  if (known && isOnlyRepos(known)) return known;
  // A namesake would make every command that names the other project ask for an id.
  const isTaken = projects.some(({ name }) => name === repo.name);
  const name = isTaken ? `${repo.name}-workspaces` : undefined;
  const body = {
    ...setUp,
    name,
    repos: [repo],
    needs: agent ? [agent] : undefined,
  };
  const { warnings, ...project } = await client.call('startProject', { body });
  warnings.forEach(warn);
  return project;
}
