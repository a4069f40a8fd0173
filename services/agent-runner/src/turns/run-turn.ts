import { isSession, threadName } from '@bloom/agents';
import { type JobInput, token, type TurnResult } from '@bloom/contracts';
import { type JobContext, messageOf, reworded } from '@bloom/event-log';
import { type Redact, Secrets } from '@bloom/sandbox';
import { Transcript } from '../output/transcript.ts';
import { reportIfGone } from '../places/gone.ts';
import type { Joining } from '../places/networks.ts';
import { guardFolder, readableParts } from '../places/project-folder.ts';
import { openSandbox, type Site } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { Watchdog } from '../watchdog.ts';
import { runAgent, type TurnContext } from './agent.ts';
import { endingOf, keepEndingForRetry, takeUpKeptEnding } from './endings.ts';
import { UsageReports } from './usage-reports.ts';
import { TurnMemory } from './memory.ts';
import { STOPPED, takeUpPrompt } from './session-turn.ts';
import { turnInWorkspace } from './workspace-turn.ts';

type Input = JobInput<'RunTurn'>;

/** The command line that the `bloom` on an agent's PATH gives `bloom ask --wait`. */
const ASKS_AND_WAITS = /\/bloom\.js (--\S+ )*ask (.* )?--wait( |$)/s;

type Held = Pick<TurnContext, 'runner' | 'input' | 'job' | 'place'>;
type Lasting = Exclude<Input['place'], { kind: 'checkout' }>;

/** A task's turn, or a session's. */
export function runTurn(
  runner: Runner,
  input: Input & { place: Lasting },
  job: JobContext,
): Promise<TurnResult> {
  // Tasks share their project's folder, and each has its own HOME and session there.
  const name =
    input.place.kind === 'workspace'
      ? input.place.workspace.id
      : `folder_${token(`${job.aggregate} ${threadName(input.brief)}`)}`;

  return runner.places.hold(name, job.signal, async (place) => {
    if (input.place.kind === 'workspace') await reportIfGone(input.place, job);
    return turnAt({ runner, input, job, place }, await siteOf(runner, input), take);
  });
}

/** Opens all that a turn works with, for as long as `work` runs. */
export async function turnAt(
  held: Held,
  site: Site,
  work: (context: TurnContext) => Promise<TurnResult>,
): Promise<TurnResult> {
  const { input, job, place } = held;
  await job.report(`start-${job.epoch}`, { type: 'ReportStart', data: { job: job.id } });
  const context = await openTurn(held, site);
  const { memory, secrets, transcript, usageReports, watchdog } = context;
  try {
    const result = await work(context);
    if (result.outcome === 'failed') transcript.notice(result.summary);
    return { ...result, session: memory.sessionOf(input.agent?.name)?.id };
  } catch (error) {
    keepEndingForRetry(context);
    const cutOff = `The turn was cut off. ${messageOf(place.signal.reason ?? error)}`;
    transcript.notice(isSession(input.brief) && place.signal.aborted ? STOPPED : cutOff);
    throw redacted(error, secrets.redact);
  } finally {
    watchdog.stop();
    await Promise.all([usageReports.close(), transcript.close()]);
  }
}

async function take(context: TurnContext): Promise<TurnResult> {
  const { place, permission, brief } = context.input;
  takeUpKeptEnding(context);
  if (isSession(brief)) await takeUpPrompt(context, brief.prompt);
  if (place.kind === 'workspace') return turnInWorkspace(context, place);
  const start = { conflicts: [], permission };
  return { ...(await endingOf(context, (agent) => runAgent(context, agent, start))), work: null };
}

async function siteOf(
  { env }: Runner,
  { place, projectFolder }: Input & { place: Lasting },
): Promise<Site> {
  if (place.kind === 'folder') {
    return { ...place, readOnly: [...place.readOnly, ...(await guardFolder(place.path, env))] };
  }
  return {
    ...place,
    plan: projectFolder ? await readableParts(projectFolder, place.repo, env) : [],
  };
}

async function openTurn({ runner, input, job, place }: Held, site: Site): Promise<TurnContext> {
  const { agent, attempt, timeoutMinutes, stallMinutes } = input;
  const task = threadName(input.brief);
  const secrets = new Secrets(runner);
  if ('workspace' in site && site.repo) await secrets.addWorkspace(site.workspace, site.repo);
  const speaker = { task, source: agent?.name ?? 'bloom', attempt };
  const transcript = new Transcript(runner.log, job, speaker, secrets.redact);
  const network: Joining | undefined = agent
    ? {
        hosts: [
          ...(('grants' in agent.program && agent.program.grants?.network) || []),
          ...((input.place.kind === 'folder' && input.place.hosts) || []),
        ],
        shows: isSession(input.brief) ? 'person' : 'task',
        notice: (text) => transcript.notice(text),
      }
    : undefined;
  const runsOnlyBlooms = !agent || agent.program.kind === 'simulator';
  const sandbox = await openSandbox(runner, place, {
    ...site,
    network,
    runsOnlyBlooms,
  });
  const openCalls = new Set<string | undefined>();
  let isAsking = false;
  const waitsForPerson = () => {
    // Listing processes takes a moment, so the watchdog has the answer at its next tick.
    sandbox.commands().then(
      (commands) => (isAsking = commands.some((command) => ASKS_AND_WAITS.test(command))),
      () => undefined,
    );
    return openCalls.size > 0 || isAsking;
  };
  return {
    runner,
    job,
    input,
    place,
    cwd: 'workspace' in site ? site.workspace.path : site.path,
    workspace: 'workspace' in site ? site.workspace : undefined,
    sandbox,
    secrets,
    openCalls,
    memory: new TurnMemory(place, isSession(input.brief) ? input.brief.session : undefined),
    transcript,
    usageReports: new UsageReports(job, task),
    watchdog: new Watchdog({ timeoutMinutes, stallMinutes, waitsForPerson, sandbox }),
  };
}

/** An error can quote an agent, and goes to the log. Its cause is left behind for that reason. */
function redacted(error: unknown, redact: Redact): Error {
  return Object.assign(
    reworded(error, redact(messageOf(error))),
    error instanceof Error && { stack: redact(error.stack ?? '') },
  );
}
