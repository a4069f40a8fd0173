import {
  Aggregate,
  type Commit,
  type Envelope,
  readEnvelope,
  type Retried,
} from '@bloom/contracts';
import { fateOf, rules } from '@bloom/domain';
import {
  Aggregates,
  type EventLog,
  historyOf,
  type Letter,
  messageOf,
  nextCommit,
  PermanentError,
  permanently,
  relayAgain,
  request,
} from '@bloom/event-log';

/** Under the week for which claims and keys are remembered, and so make a repeat harmless. */
const REMEMBERED_MS = 6 * 24 * 3600_000;

/** `replaced`: it died again, and a new letter holds it. */
type Result = Omit<Retried, 'id'> & { replaced?: true };

interface Retry {
  log: EventLog;
  letter: Letter;
  aggregate: string;
  history: Commit[];
}

const obsolete = (detail: string): Result => ({ outcome: 'obsolete', detail });
const wasFailed = ({ history }: Retry, job: string) =>
  history.some(({ key }) => key === `${job}:dead`);

/** Each way has a key or an id that comes from the letter, so retrying it twice does no more than once. */
export async function retry(log: EventLog, letter: Letter, intervalMs: number): Promise<Result> {
  const { kind, time, job } = letter.about;
  const aggregate = Aggregate.safeParse(letter.about.aggregate).data;
  if (!aggregate) {
    const detail = 'It does not say whom it is for, or has gone with its project. Drop it.';
    return { outcome: 'failed', detail };
  }
  try {
    const history = await historyOf(log, aggregate);
    const deletion = history.findLast(({ events }) =>
      events.some(({ type }) => type === 'ProjectDeleted'),
    );
    const isOwn = kind === 'commit' && deletion?.position === letter.position;
    if (deletion && deletion.time > time && !isOwn)
      return obsolete('Its project has been deleted since.');

    const about = { log, letter, aggregate, history };
    if (kind === 'commit') return await retryCommit(about, intervalMs);
    if (kind === 'command') return await retryCommand(about);
    return await retryJob(about, job ?? '');
  } catch (error) {
    if (!(error instanceof PermanentError)) throw error;
    return { outcome: 'failed', detail: `It still cannot be handled: ${messageOf(error)}` };
  }
}

async function retryCommand(about: Retry): Promise<Result> {
  const envelope = permanently(() => readEnvelope(JSON.parse(about.letter.text)));
  const { command, key } = envelope;
  // From the log, as the state forgets a key after a week.
  const earlier = about.history.find((commit) => commit.key === key);
  if (earlier) return obsolete(`It has taken effect since, at position ${earlier.position}.`);
  if (command.type === 'ReportResult' && wasFailed(about, command.data.job)) {
    return retryJob(about, command.data.job);
  }
  return decide(about.log, envelope, ({ position }) => `It took effect, at position ${position}.`);
}

async function retryJob({ log, letter, aggregate, history }: Retry, job: string): Promise<Result> {
  const fate = fateOf(
    history.flatMap(({ events }) => events),
    job,
  );
  if (!fate) return obsolete('Nothing in the log asks for this job.');
  if (fate.outlived) return obsolete(fate.outlived);
  const envelope: Envelope = {
    key: `${job}:retry-${letter.about.id}`,
    aggregate,
    actor: { kind: 'service', id: 'upkeep' },
    command: { type: 'RetryJob', data: { job, purpose: fate.purpose } },
  };
  const result = await decide(log, envelope, ({ events }) => {
    const jobs = events.flatMap(({ type, data }) =>
      type === 'JobRequested' ? `${data.type} (job ${data.job})` : [],
    );
    return jobs.length > 0
      ? `Its failure is set aside, and Bloom has asked for ${jobs.join(', ')}.`
      : 'Its failure is set aside. Nothing has started yet: `bloom status` says what the work waits for.';
  });
  return result.outcome === 'refused' ? obsolete(result.detail) : result;
}

async function retryCommit(about: Retry, intervalMs: number): Promise<Result> {
  const { log, letter, history } = about;
  const commit = history.find(({ position }) => position === letter.position);
  if (!commit) return obsolete('Its commit is no longer in the log.');
  const events = commit.events.filter((_, index) => (letter.event ?? index) === index);
  const failed = events.flatMap(({ type, data }) =>
    type === 'JobRequested' && wasFailed(about, data.job) ? data.job : [],
  );
  const results = [];
  for (const job of failed) results.push(await retryJob(about, job));
  const result = results.find(({ outcome }) => outcome !== 'obsolete') ?? results[0];
  if (result) return result;

  if (letter.event === undefined && Date.now() - Date.parse(commit.time) > REMEMBERED_MS) {
    const detail =
      'Part of it may have been done, too long ago for a repeat to be noticed. Drop it.';
    return { outcome: 'refused', detail };
  }
  const effects = await relayAgain(log, new Aggregates(log, rules), {
    commit,
    only: letter.event,
    intervalMs,
  });
  if (effects === 0) return obsolete('Its events ask for nothing now.');
  return { outcome: 'retried', detail: 'What its events ask for has been sent on.' };
}

async function decide(
  log: EventLog,
  envelope: Envelope,
  describe: (commit: Commit) => string,
): Promise<Result> {
  const outcome = await request(log, envelope);
  if ('refusal' in outcome) return { outcome: 'refused', detail: outcome.refusal.message };
  if ('error' in outcome) {
    const detail = `It died again, and is kept as a new dead letter: ${outcome.error}`;
    return { outcome: 'failed', detail, replaced: true };
  }
  const commit = await nextCommit(log, envelope.aggregate, outcome.position - 1);
  if (commit?.key !== envelope.key) return obsolete('It was decided, and changed nothing.');
  return { outcome: 'retried', detail: describe(commit) };
}
