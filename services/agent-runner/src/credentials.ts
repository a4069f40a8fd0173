import { modelKeyOf, ownerOf, variablesOf, type Whose } from '@bloom/access';
import { engineerFor } from '@bloom/agents';
import { LOCAL_OWNER, splitAggregate } from '@bloom/contracts';
import type { JobContext, ServiceContext } from '@bloom/event-log';
import type { Environment } from '@bloom/settings';
import type { Runner } from './runner.ts';

/** A merge queue's job has none, unless its input names one. */
export function projectOf({ aggregate }: Pick<JobContext, 'aggregate'>): string | undefined {
  const { kind, id } = splitAggregate(aggregate);
  return kind === 'project' ? id : undefined;
}

/** The server's settings, with the owner's stored model key in place of its key and its sign-in. */
export async function environmentFor(
  context: Pick<ServiceContext, 'env' | 'log'>,
  whose: Whose | undefined,
): Promise<Environment> {
  const key = whose && (await modelKeyOf(context, whose));
  if (!key) return context.env;
  return { ...context.env, BLOOM_LLM_API_KEY: key, ANTHROPIC_API_KEY: key, isOwnersKey: true };
}

/** The runner as it may act for one project, with none of that project's credentials. */
export async function runnerOf(runner: Runner, whose: Whose | undefined): Promise<Runner> {
  if (whose === undefined) return runner;
  const project = typeof whose === 'string' ? whose : whose.project;
  const owner = typeof whose === 'string' ? await ownerOf(runner.log, whose) : whose.account;
  const isOperators = (owner ?? LOCAL_OWNER) === LOCAL_OWNER;
  // This process may not have been told that accounts are on.
  const mustConfine = runner.env.BLOOM_SANDBOX === 'auto' && !isOperators;
  const env: Environment = mustConfine ? { ...runner.env, BLOOM_SANDBOX: 'required' } : runner.env;
  return { ...runner, env, project, isOperators };
}

/** The runner as one project's job sees it. Credentials are read for each job, as they change. */
export async function runnerFor(shared: Runner, whose: Whose | undefined): Promise<Runner> {
  if (whose === undefined) return shared;
  const runner = await runnerOf(shared, whose);
  const [env, variables] = await Promise.all([
    environmentFor(runner, whose),
    variablesOf(runner, whose),
  ]);
  return {
    ...runner,
    env,
    variables,
    // Where a grant names the same variable, the stored value wins.
    host: { ...runner.host, env: { ...runner.host.env, ...variables } },
    ...(env !== shared.env && { engineer: (program) => engineerFor(program, env) }),
  };
}
