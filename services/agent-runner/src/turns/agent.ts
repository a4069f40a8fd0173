import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { issueAgentToken, revokeAgentToken } from '@bloom/access';
import {
  callsWorkspaceTool,
  isSession,
  isTask,
  isTester,
  type Launch,
  threadName,
  type Turn,
} from '@bloom/agents';
import {
  FROM_SANDBOX_HEADER,
  JobFailure,
  type JobInput,
  splitAggregate,
  takeBlocks,
  withBlocks,
  type Workspace,
} from '@bloom/contracts';
import {
  findAddress,
  type JobContext,
  messageOf,
  persist,
  requireRoom,
  throwIfFull,
} from '@bloom/event-log';
import { type Connection, type Sandbox, secretsIn, type Secrets } from '@bloom/sandbox';
import { homeLayout } from '@bloom/settings';
import { gitIdentity } from '../git/settings.ts';
import type { Transcript } from '../output/transcript.ts';
import { remove } from '../places/bin.ts';
import type { Place } from '../places/places.ts';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';
import type { Watchdog } from '../watchdog.ts';
import type { UsageReports } from './usage-reports.ts';
import type { Ending, TurnMemory } from './memory.ts';
import { tracedWork } from './observing.ts';

type Input = JobInput<'RunTurn'>;
export type Agent = NonNullable<Input['agent']>;

/** All that one run of a `RunTurn` job works with. */
export interface TurnContext {
  runner: Runner;
  job: JobContext;
  input: Input;
  place: Place;
  cwd: string;
  /** Unset in a project's folder. */
  workspace: Workspace | undefined;
  sandbox: Sandbox;
  memory: TurnMemory;
  secrets: Secrets;
  transcript: Transcript;
  usageReports: UsageReports;
  watchdog: Watchdog;
  /** Calls to the workspace's tools that have no result yet. Only the owner keeps one waiting. */
  openCalls: Set<string | undefined>;
}

/** How long an engineer whose processes are gone has to report its last model call. */
const LAST_WORDS_MS = 5000;

/**
 * Lets the agent work once. When this ends, however it ends, its token opens nothing and none of
 * its processes is left. Running out of time is an ending; being cancelled throws.
 */
export async function runAgent(
  context: TurnContext,
  agent: Agent,
  start: Pick<Turn, 'conflicts' | 'permission' | 'withPerson' | 'testing'>,
): Promise<Ending> {
  const { runner, job, place, sandbox, memory, transcript, watchdog } = context;
  const engineer = runner.engineer(agent.program);
  const problem = await engineer.problem();
  if (problem) throw new JobFailure({ kind: 'setup', message: problem });

  const network = sandbox.connection;
  if (!network) throw new Error('A turn with an agent is opened with a network.');
  const bloom = await admit(context, agent, network);
  const over = new AbortController();
  const signal = AbortSignal.any([place.signal, watchdog.signal, over.signal]);
  const folders = {
    kept: join(dirname(place.home), 'engineer'),
    // Not in the place, which a backup takes.
    scratch: join(homeLayout(runner.env.BLOOM_HOME).runner, 'turns', basename(place.folder)),
  };
  let working: Promise<Ending> | undefined;
  const ports = await runner.sharedPorts.use(sandbox, 'turn', signal);
  try {
    signal.throwIfAborted();
    await remove(folders.scratch);
    for (const path of Object.values(folders)) await mkdir(path, { recursive: true, mode: 0o700 });
    const given = turnFor(context, agent, bloom, signal);
    // An agent may sum up, and then call a tool or be woken by a command, and end with a few words.
    const blocks = {};
    const say: Turn['say'] = (entry) => {
      if (entry.kind === 'text') Object.assign(blocks, takeBlocks(entry.text).blocks);
      given.say(entry);
    };
    const turn = { ...given, say, folders, network, ...start };
    if (turn.interrupted) transcript.notice('Going on with a turn that was cut off.');
    memory.note({ underWay: true, ended: undefined, unjudged: undefined });
    working = tracedWork(engineer, agent, turn);
    const ending = await unlessAborted(working, signal);
    memory.note({ closedHosts: network.refusals.map(context.secrets.redact) });
    // With no room, a failure says nothing of the agent, and must cost it no attempt.
    if (ending.outcome === 'failed') await requireRoom(runner.env);
    // Nor is success believed on a full disk, where the agent's last writes may have been cut short.
    await throwIfFull(runner.env);
    const isSummedUp = ending.outcome === 'finished' && !isSession(turn.brief);
    return isSummedUp ? { ...ending, summary: withBlocks(ending.summary, blocks) } : ending;
  } catch (error) {
    if (place.signal.aborted || !watchdog.verdict) throw error;
    return { outcome: 'failed', summary: `The agent ${watchdog.verdict}, and was stopped.` };
  } finally {
    over.abort(new Error('The turn is over.'));
    context.openCalls.clear();
    // The domain refuses a finished job's token too, so an outage here must not fail the turn.
    const revoking = revokeAgentToken(runner.log, job.id, job.epoch).catch((error: unknown) =>
      job.logger.warn({ reason: messageOf(error) }, "Could not revoke an agent's token"),
    );
    await sandbox.endProcesses().finally(() => ports.end());
    await Promise.allSettled([
      revoking,
      place.isHeld() && remove(folders.scratch),
      working && unlessAborted(working, AbortSignal.timeout(LAST_WORDS_MS)),
    ]);
  }
}

async function admit(
  { runner, job, input, secrets }: TurnContext,
  agent: Agent,
  connection: Connection,
): Promise<Turn['bloom']> {
  // Services start in any order, and waiting for one is no failure of the turn.
  const ingress = await persist({ ...job, doing: 'begin a turn' }, async () => {
    const address = await findAddress(runner.log, 'ingress');
    if (address) return address;
    throw new Error('No ingress runs, so an agent could not reach Bloom.');
  });
  const project = splitAggregate(job.aggregate).id;
  const token = await issueAgentToken(runner.log, {
    project,
    agent: agent.name,
    task: threadName(input.brief),
    attempt: input.attempt,
    job: job.id,
    epoch: job.epoch,
  });
  secrets.add([token]);
  const { url } = ingress;
  const urlInside = connection.network.isOpen
    ? url
    : await connection.relay({
        to: url,
        headers: ({ headers }) => ({ ...headers, [FROM_SANDBOX_HEADER]: '1' }),
      });
  // The tools work the panes that a person has open, and nobody sits beside a task.
  const mcp = isSession(input.brief) ? `${urlInside}/mcp` : undefined;
  return { url, urlInside, token, project, mcp };
}

function turnFor(context: TurnContext, agent: Agent, bloom: Turn['bloom'], signal: AbortSignal) {
  const { input, place, cwd, sandbox, memory, secrets, transcript, usageReports, watchdog } =
    context;
  const { brief, attempt } = input;
  const { workspace } = context;
  const session = memory.sessionOf(agent.name);
  const variables = {
    ...gitIdentity(agent.name),
    BLOOM_URL: bloom.urlInside,
    BLOOM_TOKEN: bloom.token,
    BLOOM_PROJECT: bloom.project,
    BLOOM_ROLE: isTester(brief) ? 'tester' : 'engineer',
    ...(isSession(brief) && { BLOOM_SESSION: brief.session }),
    ...(isTask(brief) && { BLOOM_TASK_ID: brief.task.id }),
    BLOOM_ATTEMPT: String(attempt),
  };
  return {
    brief,
    skills: context.runner.skills.engineer.text,
    attempt,
    cwd,
    base: workspace && { commit: workspace.base, objects: workspace.objects },
    operatorsHome: context.runner.isOperators ? context.runner.host.ownerHome : undefined,
    projectFolder: input.projectFolder,
    home: place.home,
    variables: context.runner.host.env,
    session: session?.id,
    sessionUsd: session?.usd,
    interrupted: memory.known.underWay ?? false,
    // Whatever follows an answer belongs to this prompt, and not to the stopped one.
    stopped: memory.known.prompt?.afterStop && !input.permission,
    earlier: memory.known.earlier,
    closedHosts: memory.known.closedHosts?.filter((host) => !sandbox.grantedHosts.includes(host)),
    sandbox: { confined: sandbox.confined, writable: sandbox.writable, readOnly: sandbox.readOnly },
    bloom,
    signal,
    launch({ argv, env = {}, grants, ...rest }: Launch) {
      signal.throwIfAborted();
      secrets.add(secretsIn(env));
      secrets.addGranted(grants);
      return sandbox.launch({ argv, env: { ...variables, ...env }, grants, ...rest });
    },
    running: () => sandbox.running(),
    excuseSilence: (isBusy) => watchdog.excuseSilence(() => !signal.aborted && isBusy()),
    say(entry) {
      watchdog.noteLife();
      if (callsWorkspaceTool(entry)) context.openCalls.add(entry.call);
      if (entry.kind === 'tool_result') context.openCalls.delete(entry.call);
      // A session's transcript has the prompt as it was typed, and ends where it was stopped.
      if (isSession(brief) && (entry.kind === 'prompt' || place.signal.aborted)) return;
      transcript.say(entry.kind === 'tool_call' ? { ...entry, folder: cwd } : entry);
    },
    spend(usage) {
      watchdog.noteLife();
      usageReports.spend(usage);
    },
    rememberSession: (id, usd) => memory.note({ session: { agent: agent.name, id, usd } }),
  } satisfies Omit<Turn, 'conflicts' | 'permission' | 'network' | 'folders'>;
}
