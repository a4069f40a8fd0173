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

/** The runner as one project's job sees it. Credentials are read for each job, as they change. */
export async function runnerFor(runner: Runner, whose: Whose | undefined): Promise<Runner> {
  if (whose === undefined) return runner;
  const [paying, variables, owner] = await Promise.all([
    environmentFor(runner, whose),
    variablesOf(runner, whose),
    typeof whose === 'string' ? ownerOf(runner.log, whose) : whose.account,
  ]);
  const isOperators = (owner ?? LOCAL_OWNER) === LOCAL_OWNER;
  // This process may not have been told that accounts are on.
  const mustConfine = paying.BLOOM_SANDBOX === 'auto' && !isOperators;
  const env: Environment = mustConfine ? { ...paying, BLOOM_SANDBOX: 'required' } : paying;
  return {
    ...runner,
    env,
    variables,
    isOperators,
    // Where a grant names the same variable, the stored value wins.
    host: { ...runner.host, env: { ...runner.host.env, ...variables } },
    ...(env !== runner.env && { engineer: (program) => engineerFor(program, env) }),
  };
}
