import {
  aggregates,
  JobFailure,
  type JobInput,
  termsOf,
  token,
  Verification,
} from '@bloom/contracts';
import { putBlob } from '@bloom/event-log';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { projectOf } from '../credentials.ts';
import { resolveRevision, type Revision } from '../git/revisions.ts';
import { listed } from '../output/listed.ts';
import { Transcript } from '../output/transcript.ts';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';
import { type CheckContext, runVerify, type Verdict } from './checkout.ts';
import { failedTrial, type Restoration, restoreTests, withTestsOf } from './edited-tests.ts';
import { withWholeLog } from './whole-log.ts';

type Input = JobInput<'Verify'> & { afresh?: boolean };
type Proof = Verdict & { remembered: boolean };

const Pass = Verification.pick({ outcome: true }).extend({ printed: z.string().optional() });

/** Git's own name for "no object". */
const NOTHING = '0'.repeat(40);
const EMPTY = { outcome: 'empty', remembered: false, output: '' } as const;

/**
 * Proves trees. A change whose tree has passed is not run again. A base always is, since what it
 * tells is whether the machine still works: a database may have stopped since its last pass.
 */
export class Verifier {
  readonly #running = new Map<string, Promise<Proof>>();
  /** A base that has just failed under a change. Its project asks about it next, and need not wait again. */
  readonly #justFailed = new LRUCache<string, Proof>({ max: 8, ttl: 60_000 });

  constructor(private readonly runner: Runner) {}

  async verify(input: Input, job: CheckContext): Promise<Verification> {
    const { log, ...found } = await (input.subject.kind === 'base'
      ? this.#verifyBase(input, input.subject, job)
      : this.#verifyChange(input, input.subject, job));
    const project = input.project ?? projectOf(job);
    const output = await withWholeLog(this.runner, { output: found.output, log }, job, project);
    // Only a task's reviewers read this. Storing it for other runs would slow every later read of the log.
    const text = input.task !== undefined && 'printed' in found && found.printed;
    const printed = text ? await putBlob(this.runner.log, job.aggregate, text) : undefined;
    return Verification.parse({ baseRed: false, ...found, output, printed, terms: termsOf(input) });
  }

  async #verifyBase(
    input: Input,
    { branch, base }: { branch: string; base: string },
    job: CheckContext,
  ) {
    // Only a branch can have moved on GitHub; a commit is here already.
    const fetching = { signal: job.signal, aggregate: projectOf(job) && job.aggregate };
    const revision = await resolveRevision(this.runner, input.repo, [branch, base], fetching);
    const { commit, tree } = revision ?? { commit: NOTHING, tree: NOTHING };
    if (!revision || revision.empty) return { commit, tree, ...EMPTY, log: undefined };

    const key = this.#keyOf(input, revision);
    const known = this.#justFailed.get(key + job.aggregate);
    this.#justFailed.delete(key + job.aggregate);
    return { commit, tree, ...(known ?? (await this.#run(input, revision, job))) };
  }

  async #verifyChange(
    given: Input,
    offered: Extract<Input['subject'], { kind: 'commit' }>,
    job: CheckContext,
  ) {
    const own = await this.#revision(given, offered.commit, job);
    const restoration = await restoreTests(this.runner, given, job);
    const subject = { ...offered, base: restoration?.base ?? offered.base };
    const input = { ...given, subject };
    const isMerged = restoration && restoration.commit !== own.commit;
    const revision = isMerged ? await this.#revision(input, restoration.commit, job) : own;
    const { commit, tree } = revision;
    if (revision.empty && subject.onlyDocuments) return { commit, tree, ...EMPTY, log: undefined };

    // A remembered pass would not show what a run makes.
    const proof = await (input.lookFor
      ? this.#run(input, revision, job)
      : this.#prove(input, revision, job));
    const base =
      proof.outcome === 'failed' && subject.base
        ? await resolveRevision(this.runner, input.repo, [subject.base], { signal: job.signal })
        : null;
    // A copy of the base's `setup` would not show that the registry is down.
    const ofBase = { ...input, afresh: proof.cause?.step === 'setup' };
    // A base with no code cannot be at fault, so the failure is the change's.
    const baseRed =
      base && !base.empty && (base.tree === tree || (await this.#failsToo(ofBase, base, job)));
    const editedTests = restoration && (await this.#tryBaseTests(input, restoration, proof, job));
    const onBase =
      subject.failsFirst && subject.base && proof.outcome !== 'failed'
        ? await this.#tryOnBase(input, { fix: commit, base: subject.base }, job)
        : undefined;
    return { commit, tree, ...proof, baseRed: Boolean(baseRed), editedTests, onBase };
  }

  /** Runs the tests of a bug's fix on the code from before it, where they should fail. */
  async #tryOnBase(input: Input, { fix, base }: { fix: string; base: string }, job: CheckContext) {
    const { files, count, trials } = await withTestsOf(
      this.runner,
      input,
      { commit: base, base: fix },
      job,
    );
    // The last trial has the tests' helpers too, without which they could fail for no bug at all.
    const commit = trials.at(-1)?.[0];
    if (!commit) return { files, count };
    await this.#tell(
      input,
      job,
      `Now without the fix, but with ${listed(files)}. This should fail.`,
    );
    const proof = await this.#prove(input, await this.#revision(input, commit, job), job);
    // A `setup` that fails has run no test.
    if (proof.outcome !== 'failed' || proof.cause?.step === 'setup') return { files, count };
    const project = input.project ?? projectOf(job);
    return { files, count, failure: await withWholeLog(this.runner, proof, job, project) };
  }

  /** Work that fails its own tests is not tried with the base's. */
  async #tryBaseTests(input: Input, restoration: Restoration, own: Proof, job: CheckContext) {
    const { files, count } = restoration;
    if (count === 0) return;
    if (own.outcome === 'failed') return { files, count };

    await this.#tell(
      input,
      job,
      `It changes ${listed(files)}, so it is verified again with what its base has there.`,
    );
    const failed = await failedTrial(restoration, async (commit) => {
      const proof = await this.#prove(input, await this.#revision(input, commit, job), job);
      return proof.outcome === 'failed' ? proof : undefined;
    });
    const project = input.project ?? projectOf(job);
    const failure = failed && (await withWholeLog(this.runner, failed, job, project));
    return { files, count, failure };
  }

  async #revision({ repo }: Input, commit: string, { signal }: CheckContext): Promise<Revision> {
    const revision = await resolveRevision(this.runner, repo, [commit], { signal });
    if (revision) return revision;
    const message = `${repo.name} no longer has commit ${commit}, so it cannot be verified.`;
    throw new JobFailure({ kind: 'setup', message });
  }

  async #prove(input: Input, revision: Revision, job: CheckContext): Promise<Proof> {
    const pass = await this.#passOf(input, revision);
    return pass ? this.#borrow(input, job, pass) : this.#run(input, revision, job);
  }

  async #failsToo(input: Input, base: Revision, job: CheckContext): Promise<boolean> {
    const hasPassed = await this.#passOf(input, base);
    // A run that is under way may have begun before whatever broke, so only its failure counts.
    const proof = await this.#run(input, base, job, { onlyFailure: true });
    if (proof.outcome !== 'failed') return false;
    if (hasPassed && proof.cause?.step === 'setup') {
      // Most often the network, which comes back by itself.
      const message = `The setup of ${input.repo.name} now fails on code where it has passed before.\n${proof.output}`;
      throw new JobFailure({ kind: 'environment', message });
    }
    const project = input.project ?? projectOf(job) ?? '';
    this.#justFailed.set(this.#keyOf(input, base) + aggregates.project(project), proof);
    return true;
  }

  /** A pass with one toolchain says nothing of another. */
  #keyOf({ repo, checks }: Input, { tree }: Revision): string {
    const { searchPath, variables } = this.runner.host;
    const toolchain = [searchPath, Object.entries(variables).sort(), repo.grants, repo.copy];
    return token(JSON.stringify([repo.path, tree, checks.setup, checks.verify, toolchain]), 40);
  }

  async #passOf(input: Input, revision: Revision): Promise<Verdict | undefined> {
    const pass = await (await this.runner.log.bucket('verified')).get(this.#keyOf(input, revision));
    return pass?.operation === 'PUT' ? { ...Pass.parse(pass.json()), output: '' } : undefined;
  }

  /** Runs the checks, unless the same ones are running on the same tree. */
  async #run(input: Input, revision: Revision, job: CheckContext, { onlyFailure = false } = {}) {
    const key = this.#keyOf(input, revision);
    for (let other, waited = false; (other = this.#running.get(key)); waited = true) {
      // If that job is cancelled, this one runs the checks after all.
      const proof = await unlessAborted(
        other.catch(() => null),
        job.signal,
      );
      const counts = proof && (proof.outcome === 'failed' || !onlyFailure || waited);
      if (counts) return this.#borrow(input, job, proof);
    }
    const proving = (async (): Promise<Proof> => {
      const verdict = await runVerify(this.runner, input, revision.commit, job);
      if (verdict.outcome !== 'failed') {
        await (
          await this.runner.log.bucket('verified')
        ).put(key, JSON.stringify(Pass.parse(verdict)));
      }
      return { ...verdict, remembered: false };
    })().finally(() => this.#running.delete(key));
    this.#running.set(key, proving);
    return proving;
  }

  /** Takes another run's verdict, and tells the task's transcript why it shows no run. */
  async #borrow(input: Input, job: CheckContext, verdict: Verdict): Promise<Proof> {
    const { outcome, output } = verdict;
    const remembered = outcome !== 'failed';
    const notice = `This tree has ${remembered ? 'already passed' : 'just failed'} these checks.`;
    await this.#tell(input, job, notice, output);
    return { ...verdict, remembered };
  }

  async #tell({ task }: Input, job: CheckContext, notice: string, output = ''): Promise<void> {
    const alreadyRedacted = (text: string) => text;
    const transcript = new Transcript(
      this.runner.log,
      job,
      { task, source: 'verify' },
      alreadyRedacted,
    );
    transcript.notice(notice);
    if (output) transcript.say({ kind: 'output', text: output });
    await transcript.close();
  }
}
