import { aggregates, TesterBrief } from '@bloom/contracts';
import {
  drainMsOf,
  announcePresence,
  type Running,
  runWorker,
  serveHost,
  type ServiceContext,
  together,
} from '@bloom/event-log';
import { runChecks } from './acceptance/run-checks.ts';
import { runTester } from './acceptance/tester-turn.ts';
import { archiveWorkspace, removeWorkspace } from './archiving/remove.ts';
import { Preflights } from './checks/preflights.ts';
import { runSetup } from './checks/run-setup.ts';
import { Verifier } from './checks/verifier.ts';
import { projectOf, runnerFor, runnerOf } from './credentials.ts';
import { clearLeftovers } from './leftovers.ts';
import { servePanes } from './panes/serve.ts';
import { serveExplanations } from './product-owner/explain-requests.ts';
import { modelHandlers } from './product-owner/handlers.ts';
import { readiness } from './readiness.ts';
import { openRunner } from './runner.ts';
import { correlationsOf } from './runtime/correlations.ts';
import { runtimeReadiness } from './runtime/readiness.ts';
import { keepTrimming } from './setup/trimming.ts';
import { showStudies } from './surfaces/show-studies.ts';
import { observeAgents } from './turns/observing.ts';
import { runTurn } from './turns/run-turn.ts';

export { BROWSER_MODULE } from './installation.ts';
export { endAbandonedProcesses } from './leftovers.ts';

const MODEL_CALLS_AT_ONCE = 16;
const REMOVALS_AT_ONCE = 4;
const SURFACES_AT_ONCE = 2;

/** Turns and checks take minutes, and resume after a restart, so a stop hardly waits for them. */
const LONG_JOB_DRAIN_MS = 250;

export async function start(context: ServiceContext): Promise<Running> {
  const { env, log, logger } = context;
  const runner = await openRunner(context);
  await clearLeftovers(runner);
  const problem = (await runner.sandboxSupport())?.problem;
  if (problem) logger.warn({ problem, mode: env.BLOOM_SANDBOX }, 'There is no sandbox');

  const verifier = new Verifier(runner);
  const preflights = new Preflights(runner);
  const explanations = serveExplanations(runner);
  const host = env.BLOOM_HOST_ID;
  const worker = {
    service: 'agent-runner',
    host,
    deadLetterAt: env.BLOOM_JOB_MAX_ATTEMPTS,
    disk: env,
    drainMs: drainMsOf(env),
  } as const;
  const presence = env.BLOOM_SEVERAL_HOSTS
    ? [await announcePresence(log, host, worker.service)]
    : [];
  const workers = await Promise.all([
    runWorker(log, {
      ...worker,
      queue: 'turn',
      concurrency: env.BLOOM_AGENT_SLOTS,
      drainMs: drainMsOf(env, LONG_JOB_DRAIN_MS),
      handlers: {
        async RunTurn({ place, brief, ...input }, job) {
          const own = await runnerFor(runner, projectOf(job));
          if (place.kind !== 'checkout') return runTurn(own, { ...input, place, brief }, job);
          return runTester(own, { ...input, place, brief: TesterBrief.parse(brief) }, job);
        },
      },
    }),
    runWorker(log, {
      ...worker,
      queue: 'check',
      concurrency: env.BLOOM_VERIFY_SLOTS,
      drainMs: drainMsOf(env, LONG_JOB_DRAIN_MS),
      handlers: {
        RunSetup: async (input, job) =>
          runSetup(await runnerFor(runner, projectOf(job)), input, job),
        RunChecks: async (input, job) =>
          runChecks(await runnerFor(runner, projectOf(job)), input, job),
        Verify: (input, job) => verifier.verify(input, job),
      },
    }),
    runWorker(log, {
      ...worker,
      queue: 'host',
      concurrency: REMOVALS_AT_ONCE,
      handlers: {
        RemoveWorkspace: async (input, job) =>
          removeWorkspace(await runnerOf(runner, projectOf(job)), input, job),
        ArchiveWorkspace: async (input, job) =>
          archiveWorkspace(await runnerOf(runner, projectOf(job)), input, job),
      },
    }),
    runWorker(log, {
      ...worker,
      queue: 'model',
      concurrency: MODEL_CALLS_AT_ONCE,
      handlers: modelHandlers(runner),
    }),
    runWorker(log, {
      ...worker,
      queue: 'surface',
      concurrency: SURFACES_AT_ONCE,
      drainMs: drainMsOf(env, LONG_JOB_DRAIN_MS),
      handlers: { ShowStudies: (input, job) => showStudies(runner, input, job) },
    }),
    serveHost(log, host, {
      Readiness: (input) => readiness(runner, input),
      Preflight: (input) => preflights.ask(input),
      ...explanations.handlers,
      RuntimeReadiness: () => runtimeReadiness(context),
      RuntimeCalls: ({ project }) => correlationsOf(log, aggregates.project(project)),
    }),
    servePanes(runner),
    Promise.resolve(observeAgents(env.BLOOM_AGENT_SLOTS)),
  ]);
  return together([...presence, ...workers, preflights, explanations, keepTrimming(runner)]);
}
