import { aggregates, type HostInput, type HostResult, LOCAL_OWNER } from '@bloom/contracts';
import { runnerFor } from '../credentials.ts';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';
import { inVenv, usualSetup, usualVerify, venvIn } from './usual-commands.ts';
import { Verifier } from './verifier.ts';

/** Well within what a client, or a proxy before it, waits for an answer. */
const ANSWER_MS = 20_000;
/** With no question for this long, whoever asked has gone. */
const ABANDONED_MS = 60_000;

type Input = HostInput<'Preflight'>;
type Result = HostResult<'Preflight'>;

interface Run {
  result: Promise<Result>;
  stop: AbortController;
  abandonment: NodeJS.Timeout;
}

/** The preflights of `bloom doctor --repo`, which belong to no project and so have no job. */
export class Preflights {
  readonly #runs = new Map<string, Run>();

  constructor(private readonly runner: Runner) {}

  async ask(input: Input): Promise<Result> {
    const run = this.#runs.get(input.id) ?? this.#begin(input);
    run.abandonment.refresh();
    const patience = AbortSignal.timeout(ANSWER_MS);
    return unlessAborted(run.result, patience).catch((error: unknown) => {
      if (error !== patience.reason) throw error;
      return null;
    });
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#runs.keys()].map((id) => this.#end(id)));
  }

  #begin(input: Input): Run {
    const stop = new AbortController();
    const abandonment = setTimeout(() => void this.#end(input.id), ABANDONED_MS);
    const run = { result: this.#run(input, stop.signal), stop, abandonment };
    this.#runs.set(input.id, run);
    return run;
  }

  async #end(id: string): Promise<void> {
    const run = this.#runs.get(id);
    this.#runs.delete(id);
    clearTimeout(run?.abandonment);
    run?.stop.abort(new Error('The preflight was stopped.'));
    await run?.result.catch(() => null);
  }

  async #run({ id, repo, checks: configured }: Input, signal: AbortSignal): Promise<Result> {
    const runner = await runnerFor(this.runner, { account: LOCAL_OWNER });
    // A repo with a verify of its own and no setup is tried as a project would run it.
    const usual = configured.verify ? {} : usualCommands(repo.path);
    const checks = {
      ...configured,
      setup: configured.setup ?? usual.setup,
      verify: configured.verify || (usual.verify ?? ''),
    };
    const subject = {
      kind: 'base',
      branch: repo.into ?? repo.defaultBranch,
      base: repo.defaultBranch,
    } as const;
    const job = {
      id,
      aggregate: aggregates.account(LOCAL_OWNER),
      signal,
      logger: runner.logger,
    };
    return {
      setup: checks.setup ?? null,
      verify: checks.verify || null,
      guessed: (['setup', 'verify'] as const).filter((step) => checks[step] && !configured[step]),
      sandboxed: (await runner.sandboxSupport())?.available ?? false,
      verification:
        checks.setup || checks.verify
          ? await new Verifier(runner).verify({ repo, subject, checks }, job)
          : null,
    };
  }
}

function usualCommands(checkout: string): { setup?: string; verify?: string } {
  const [venv, verify] = [venvIn(checkout), usualVerify(checkout)];
  const needsVenv = venv && verify?.startsWith('python');
  return {
    setup: usualSetup(checkout, checkout),
    verify: needsVenv && verify ? inVenv(venv, verify) : verify,
  };
}
