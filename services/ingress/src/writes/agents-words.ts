import { modelKeyOf, variablesOf } from '@bloom/access';
import { JobFailure } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { redactor, secretsIn } from '@bloom/sandbox';

/** The fields in which an agent writes freely. The others name things, and must stay as they are. */
const PROSE = new Set(['text', 'summary', 'reason', 'choices', 'agent', 'name', 'title', 'url']);

/** An agent's notes and questions go to the log without passing the runner, which redacts the rest. */
export async function withoutSecrets(context: ServiceContext, project: string, body: unknown) {
  const [variables, modelKey] = await Promise.all([
    variablesOf(context, project),
    modelKeyOf(context, project),
  ]).catch((cause: unknown) => {
    if (cause instanceof JobFailure) throw new HttpProblem(409, cause.message);
    throw new HttpProblem(503, 'The write could not be checked. Send it again.', { cause });
  });
  const known = [...Object.values(variables), ...secretsIn(variables), ...secretsIn(context.env)];
  const redact = redactor([modelKey, ...known]);
  const clean = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(clean) : typeof value === 'string' ? redact(value) : value;
  const fields: [string, unknown][] = Object.entries(body as object);
  return Object.fromEntries(
    fields.map(([name, value]) => [name, PROSE.has(name) ? clean(value) : value]),
  );
}
