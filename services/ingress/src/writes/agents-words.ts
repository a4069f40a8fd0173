import { type AgentGrant, credentialsOf } from '@bloom/access';
import { JobFailure } from '@bloom/contracts';
import { targetOf, findWorkspace, workplaceOf } from '@bloom/domain';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Secrets } from '@bloom/sandbox';
import { projectNow } from '../panes/sites.ts';
import { knownSecrets } from './pasted-secrets.ts';

/** The fields in which an agent writes freely. The others name things, and must stay as they are. */
const PROSE = new Set([
  'text',
  'prompt',
  'summary',
  'reason',
  'why',
  'choices',
  'agent',
  'name',
  'title',
  'url',
]);

async function secretsOf(context: ServiceContext, { project, job }: AgentGrant): Promise<Secrets> {
  const [variables, { state }] = await Promise.all([
    credentialsOf(context, project),
    projectNow(context.log, project),
  ]);
  const secrets = knownSecrets(context, variables);
  const workspace = findWorkspace(state, workplaceOf(state, job).workspace ?? '');
  const repo = workspace && targetOf(state, workspace)?.repo;
  if (workspace?.place && repo) await secrets.addWorkspace(workspace.place, repo);
  return secrets;
}

/** An agent's notes and questions go to the log without passing the runner, which redacts the rest. */
export async function withoutSecrets(context: ServiceContext, agent: AgentGrant, body: unknown) {
  const { redact } = await secretsOf(context, agent).catch((cause: unknown) => {
    if (cause instanceof HttpProblem) throw cause;
    if (cause instanceof JobFailure) throw new HttpProblem(409, cause.message);
    throw new HttpProblem(503, 'The write could not be checked. Send it again.', { cause });
  });
  const clean = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(clean) : typeof value === 'string' ? redact(value) : value;
  const fields: [string, unknown][] = Object.entries(body as object);
  return Object.fromEntries(
    fields.map(([name, value]) => [name, PROSE.has(name) ? clean(value) : value]),
  );
}
