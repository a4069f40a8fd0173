import { isOperator } from '@bloom/access';
import {
  type Command,
  type Failure,
  GITHUB_WEBHOOK_PATH,
  type HostInput,
  JobFailure,
  type ProjectView,
  RefusalError,
  type RepoSource,
  type RouteResponse,
  type Routes,
  token,
} from '@bloom/contracts';
import { ANY_HOST, askHost } from '@bloom/event-log';
import { HttpProblem, refusalProblem } from '@bloom/http';
import type { Environment } from '@bloom/settings';
import type { z } from 'zod';
import { read } from '../reads.ts';
import { submit } from '../writes/submit.ts';
import { accountOf, type Write } from '../writes/write.ts';

/** Making the labels takes some twenty writes, one after another. */
const CONNECT_MS = 120_000;

/** None is a 5xx, which clients take for Bloom's own absence and wait out. */
const STATUS: Partial<Record<Failure['kind'], number>> = { limit: 429, environment: 424 };

function webhookOf(env: Environment): HostInput<'ConnectGitHub'>['webhook'] {
  const secret = env.BLOOM_GITHUB_WEBHOOK_SECRET?.trim();
  if (!env.BLOOM_PUBLIC_URL || !secret) return null;
  return { url: env.BLOOM_PUBLIC_URL.replace(/\/+$/, '') + GITHUB_WEBHOOK_PATH, secret };
}

/** Has git-worker check the repo on GitHub, read its rules, and make its labels and webhook. */
async function prepare(
  write: Write<unknown>,
  repo: Pick<HostInput<'ConnectGitHub'>, 'name' | 'branch' | 'path'>,
) {
  const { name } = repo;
  const { caller, env, log, params } = write;
  // A repo's webhook can be pointed elsewhere, so the server's secret goes only into the operator's.
  const offersWebhook = env.BLOOM_PUBLIC_URL !== undefined && isOperator(caller);
  const webhook = offersWebhook ? webhookOf(env) : null;
  const input = { ...repo, webhook, account: accountOf(write), project: params.id };
  const { binding, warnings } = await askHost(
    log,
    ANY_HOST,
    'ConnectGitHub',
    input,
    CONNECT_MS,
  ).catch((cause: unknown) => {
    if (cause instanceof RefusalError) throw refusalProblem(cause);
    if (cause instanceof JobFailure) {
      throw new HttpProblem(STATUS[cause.failure.kind] ?? 409, cause.message);
    }
    // git-worker's own errors come as plain ones, and silence as one of NATS's kinds.
    if (cause instanceof Error && cause.constructor === Error) {
      throw new HttpProblem(500, `${name} could not be connected. ${cause.message}`, { cause });
    }
    throw new HttpProblem(503, `git-worker did not connect ${name}. Is it running?`, { cause });
  });
  if (offersWebhook && !webhook) {
    warnings.push('BLOOM_GITHUB_WEBHOOK_SECRET is unset, so Bloom made no webhook, and polls.');
  }
  return { binding, warnings };
}

const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** The project would refuse it too, but only after the other repo had been given labels. */
function refuseAnother({ name: repo, github }: ProjectView['repos'][number], name: string): void {
  if (!github || isSameName(github.name, name)) return;
  throw new HttpProblem(409, `${repo} is connected to ${github.name}, which has its issues.`);
}

function repoOf({ name: project, repos }: ProjectView, wanted: string | undefined) {
  const [found, another] = repos.filter(({ name }) => name === (wanted ?? name));
  if (found && !another) return found;
  const names = repos.map(({ name }) => name).join(', ');
  if (another) throw new HttpProblem(422, `Say which repo of ${project}, with --repo: ${names}.`);
  if (names) throw new HttpProblem(404, `${project} has no repo "${wanted}". It has ${names}.`);
  throw new HttpProblem(409, `${project} has no open repo yet. \`bloom status\` says why.`);
}

export async function connectGitHub(
  write: Write<z.infer<Routes['connectGitHub']['body']>>,
): Promise<RouteResponse<'connectGitHub'>> {
  const { body, env, params } = write;
  const project = await read(write, 'getProject', params);
  const repo = repoOf(project, body.repo);
  refuseAnother(repo, body.name);
  const branch = repo.target;
  const { binding, warnings } = await prepare(write, { name: body.name, branch, path: repo.path });
  if (!repo.github && project.taskCounts.done > 0) {
    warnings.push(
      `Tasks now start from GitHub's ${branch}, and connecting pushes no code. If GitHub lacks ` +
        `the tasks that are done already, push ${branch} there from ${repo.path}.`,
    );
  }
  const data = { repo: repo.name, binding };
  const { position } = await submit(write, { type: 'ConnectGitHub', data });
  return { position, ...data, branch, pollSeconds: env.BLOOM_SCHEDULER_INTERVAL_SECONDS, warnings };
}

/**
 * Prepares each repo that names one on GitHub. It comes before the project hears of the repo, or
 * work that was meant for a pull request could be merged locally.
 */
export async function bindingsFor(write: Write<unknown>, repos: RepoSource[], of?: ProjectView) {
  const bindings: Command<'ConnectGitHub'>['data'][] = [];
  const warnings: string[] = [];
  for (const { name: repo, github, into, path } of repos) {
    if (github === undefined) continue;
    const known = of?.repos.find(({ name }) => name === repo);
    if (known) refuseAnother(known, github);
    try {
      const prepared = await prepare(write, {
        name: github,
        branch: into,
        path: known?.path ?? path,
      });
      bindings.push({ repo, binding: prepared.binding });
      warnings.push(...prepared.warnings);
    } catch (error) {
      if (!known?.github || !(error instanceof HttpProblem)) throw error;
      bindings.push({ repo, binding: known.github });
      warnings.push(`The rules of ${github} are as they were last read. ${error.message}`);
    }
  }
  return { bindings, warnings };
}

/** Sends `Configure`, and connects the repos in it that name one on GitHub. */
export async function configureConnected(
  write: Write<unknown>,
  project: ProjectView,
  data: Command<'Configure'>['data'],
) {
  const { bindings, warnings } = await bindingsFor(write, data.repos, project);
  let { position } = await submit(write, { type: 'Configure', data });
  for (const binding of bindings) {
    const key = `${write.key}-${token(binding.repo, 8)}`;
    ({ position } = await submit({ ...write, key }, { type: 'ConnectGitHub', data: binding }));
  }
  return { position, warnings };
}
