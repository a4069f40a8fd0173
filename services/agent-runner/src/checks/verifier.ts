import { JobFailure, type JobInput, token, Verification } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { resolveRevision, type Revision } from '../git/revisions.ts';
import { Transcript } from '../output/transcript.ts';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';
import { runChecks, type Verdict } from './checkout.ts';

type Input = JobInput<'Verify'>;
type Proof = Verdict & { remembered: boolean };

const Pass = Verification.pick({ outcome: true });

/** Git's own name for "no object". */
const NOTHING = '0'.repeat(40);
const EMPTY = { outcome: 'empty', remembered: false, output: '', baseRed: false } as const;

/** Proves trees, and runs as little as it can: nothing that has passed, and nothing twice at once. */
export class Verifier {
  readonly #running = new Map<string, Promise<Proof>>();

  constructor(private readonly runner: Runner) {}

  async verify(input: Input, job: JobContext): Promise<Verification> {
    const { repo, subject } = input;
    // Only a branch can have moved on GitHub; a commit is here already.
    const aggregate = subject.kind === 'base' ? job.aggregate : undefined;
    const resolve = (...names: string[]) =>
      resolveRevision(this.runner, repo, names, { signal: job.signal, aggregate });

    if (subject.kind === 'base') {
      const base = await resolve(subject.branch, subject.base);
      const { commit, tree } = base ?? { commit: NOTHING, tree: NOTHING };
      if (!base || base.empty) return { commit, tree, ...EMPTY };
      return { commit, tree, ...(await this.#prove(input, base, job)), baseRed: false };
    }

    const revision = await resolve(subject.commit);
    if (!revision) {
      const message = `${repo.name} no longer has commit ${subject.commit}, so it cannot be verified.`;
      throw new JobFailure({ kind: 'setup', message });
    }
    const { commit, tree } = revision;
    const proof = await this.#prove(input, revision, job);
    const base = proof.outcome === 'failed' && subject.base ? await resolve(subject.base) : null;
    // With no code in the base there is nothing to be red: the change is what must pass.
    if (!base || base.empty) return { commit, tree, ...proof, baseRed: false };
    const ofBase = base.tree === tree ? proof : await this.#prove(input, base, job);
    if (proof.failedIn === 'setup' && ofBase.remembered) await this.#requireSetup(input, base, job);
    return { commit, tree, ...proof, baseRed: ofBase.outcome === 'failed' };
  }

  /** When `setup` now fails on a tree where it has passed, the network is at fault and no change is. */
  async #requireSetup(input: Input, passed: Revision, job: JobContext): Promise<void> {
    const checks = { ...input.checks, verify: '', retries: 0 };
    const { failedIn, output } = await runChecks(
      this.runner,
      { ...input, checks },
      passed.commit,
      job,
    );
    if (!failedIn) return;
    const message = `The setup of ${input.repo.name} now fails on code where it has passed before.\n${output}`;
    throw new JobFailure({ kind: 'environment', message });
  }

  async #prove(input: Input, revision: Revision, job: JobContext): Promise<Proof> {
    const { repo, checks } = input;
    const key = token(JSON.stringify([repo.path, revision.tree, checks.setup, checks.verify]), 40);
    for (let other; (other = this.#running.get(key));) {
      // If that job is cancelled, this one runs the checks after all.
      const proof = await unlessAborted(
        other.catch(() => null),
        job.signal,
      );
      if (proof) return this.#borrow(input, job, proof);
    }
    const proving = this.#recallOrRun(key, input, revision, job).finally(() =>
      this.#running.delete(key),
    );
    this.#running.set(key, proving);
    return proving;
  }

  async #recallOrRun(
    key: string,
    input: Input,
    { commit }: Revision,
    job: JobContext,
  ): Promise<Proof> {
    const passes = await this.runner.log.bucket('verified');
    const pass = await passes.get(key);
    if (pass?.operation === 'PUT') {
      return this.#borrow(input, job, { ...Pass.parse(pass.json()), output: '' });
    }
    const verdict = await runChecks(this.runner, input, commit, job);
    if (verdict.outcome !== 'failed') await passes.put(key, JSON.stringify(Pass.parse(verdict)));
    return { ...verdict, remembered: false };
  }

  /** Takes another run's verdict, and tells the task's transcript why it shows no run. */
  async #borrow({ task }: Input, job: JobContext, verdict: Verdict): Promise<Proof> {
    const { outcome, output } = verdict;
    const remembered = outcome !== 'failed';
    const alreadyRedacted = (text: string) => text;
    const transcript = new Transcript(
      this.runner.log,
      job,
      { task, source: 'verify' },
      alreadyRedacted,
    );
    transcript.notice(
      `This tree has ${remembered ? 'already passed' : 'just failed'} these checks.`,
    );
    if (output) transcript.say({ kind: 'output', text: output });
    await transcript.close();
    return { ...verdict, remembered };
  }
}
