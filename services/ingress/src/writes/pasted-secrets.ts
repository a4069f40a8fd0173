import { credentialsOf, type Whose } from '@bloom/access';
import { aggregates, type Repo } from '@bloom/contracts';
import { type ProjectState, repoOf } from '@bloom/domain';
import { askHost, type ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { type Host, redactor, Secrets, surveyHost } from '@bloom/sandbox';
import { stateNow } from '../states.ts';

/** As long as the shortest secret that is looked for. Most messages have none, and cost no request. */
const LONG_WORD = /\S{16}/;
const ANSWER_MS = 5000;

let host: Host | undefined;

export const knownSecrets = (
  { env }: Pick<ServiceContext, 'env'>,
  variables?: Record<string, string>,
) => new Secrets({ env, host: (host ??= surveyHost()), variables });

const byShape = redactor([]);

/** By their shape, or as one of Bloom's own. A short value is not looked for: a member could guess it so. */
export function withoutPastedSecrets(text: string, known: Secrets): string {
  return known.isIn(text) ? known.redact(text) : byShape(text);
}

export const PASTED_SECRET =
  'That holds a key or a token, which the log would keep for ever, so Bloom did not take it. ' +
  "The dashboard's Credentials page, or `bloom credential set`, stores one safely.";

/** Someone who is told that a token is missing may well paste it into the conversation. */
export async function refusePastedSecrets(
  context: ServiceContext,
  whose: Whose,
  body: unknown,
  repos: Repo[] = [],
): Promise<void> {
  const texts = textsOf(body);
  if (texts.length === 0) return;
  // A store that cannot be read must not keep its owner from answering the question about that.
  const known = knownSecrets(context, await credentialsOf(context, whose).catch(() => ({})));
  const isPasted =
    texts.some((text) => withoutPastedSecrets(text, known) !== text) ||
    (await isInEnvFiles(context, whose, repos, texts.join('\n')));
  if (isPasted) throw new HttpProblem(422, PASTED_SECRET);
}

/** Only git-worker reads a checkout. While it is away, the owner must still be able to talk. */
async function isInEnvFiles({ log }: ServiceContext, whose: Whose, given: Repo[], text: string) {
  if (!LONG_WORD.test(text)) return false;
  const project = typeof whose === 'string' ? whose : whose.project;
  const { state } = project ? await stateNow<ProjectState>(log, aggregates.project(project)) : {};
  const own = state?.repos.flatMap(({ source }) => repoOf(state, source.name) ?? []) ?? [];
  const asking = [...given, ...own]
    .filter(({ shared }) => !shared)
    .map((repo) =>
      askHost(log, repo.host, 'HoldsSecret', { repo, text }, ANSWER_MS).catch(() => null),
    );
  return (await Promise.all(asking)).some((answer) => answer?.holds);
}

function textsOf(body: unknown): string[] {
  const { text, message, prompt, value, why, document, answers } = (body ?? {}) as Record<
    string,
    unknown
  >;
  const own = [text, message, prompt, value, why].filter((words) => typeof words === 'string');
  return [...own, ...[document, answers].flat().filter(Boolean).flatMap(textsOf)];
}
