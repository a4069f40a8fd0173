import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type ExplanationView,
  type HostInput,
  JobFailure,
  modelFor,
  RefusalError,
  withStep,
} from '@bloom/contracts';
import { askHost, messageOf } from '@bloom/event-log';
import { openModel, tracedModel } from '@bloom/llm';
import { type Access, type Adviser, explainCode, fakeExplainer } from '@bloom/product-owner';
import { runnerFor } from '../credentials.ts';
import type { Runner } from '../runner.ts';
import { openAccess } from './access.ts';
import { ExplanationMeter } from './explain-meter.ts';

/** A shared repo is fetched first. */
const PIN_MS = 90_000;
/** The waits before a second and a third try, after trouble that passes. */
const RETRY_MS = [1000, 4000];

/** One question, from its first check to its answer. */
export class Explanation {
  readonly #stop = new AbortController();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #ended: Promise<void> = Promise.resolve();

  private constructor(private readonly state: ExplanationView) {}

  /** Throws whatever stands in the way before anything is paid for. */
  static async begin(shared: Runner, id: string, input: HostInput<'Explain'>) {
    const { account, project, question, repo, settings } = input;
    const choice = modelFor(settings, 'product-owner');
    if (!choice) {
      const remedy = '`bloom doctor` says how to set one up.';
      throw new RefusalError('conflict', `An answer needs a model. ${remedy}`);
    }
    const { provider } = choice;
    const meter = new ExplanationMeter(shared, { id, account, settings, provider });
    await meter.requireBudget();

    const runner = await runnerFor(shared, { account, project });
    const branch = repo.into ?? repo.defaultBranch;
    const { log, env } = runner;
    const { commit } = await askHost(log, env.BLOOM_HOST_ID, 'PinCode', { repo, branch }, PIN_MS);
    if (!commit) {
      const why = `${repo.name} has no commits, and Bloom reads only what is committed.`;
      throw new RefusalError('invalid', why);
    }
    const model =
      provider === 'fake'
        ? tracedModel(choice, fakeExplainer())
        : await openModel({ ...choice, provider }, env);

    const explanation = new Explanation({
      ...{ id, status: 'reading', repo: repo.name, branch, commit, model: choice },
      simulated: provider === 'fake' ? ['fake model'] : [],
      ...{ steps: [], answer: null, sources: [], problem: null, cost: meter.cost },
    });
    const { signal } = explanation.#stop;
    const code = { repo, branch, change: { base: commit, head: commit } };
    const access: Access = openAccess(runner, [code], {
      ...{ account, signal, requireBudget: () => meter.requireBudget() },
      record: (entry) => explanation.#record({ ...entry, text: access.redact(entry.text) }),
      tellOfLack(lacks) {
        const text = `${choice.model} takes no ${lacks}, and goes without.`;
        return Promise.resolve(access.record({ kind: 'notice', text }));
      },
    });
    const spend: Adviser['spend'] = (usage) => meter.spend(usage);
    const adviser = { model, access, skills: runner.skills, signal, spend };
    explanation.#ended = explanation.#answer(question, adviser);
    return explanation;
  }

  get isOver(): boolean {
    return this.state.status !== 'reading';
  }

  /** Waits for a step after the `seen` ones, or for the end, but no longer than `patienceMs`. */
  async read(seen: number, patienceMs = 0): Promise<ExplanationView> {
    if (patienceMs > 0 && !this.isOver && this.state.steps.length <= seen) {
      const signal = AbortSignal.timeout(patienceMs);
      await once(this.#changes, 'change', { signal }).catch(() => undefined);
    }
    return { ...this.state, steps: this.state.steps.slice(seen) };
  }

  /** Resolves once the last call is charged. */
  async stop(): Promise<void> {
    this.#stop.abort(new Error('It was stopped.'));
    await this.#ended;
  }

  #record(entry: Parameters<Access['record']>[0]): void {
    if (entry.kind !== 'tool_call' && entry.kind !== 'notice') return;
    const time = new Date().toISOString();
    this.state.steps.push(withStep({ ...entry, time, source: 'product-owner' }));
    this.#changes.emit('change');
  }

  async #answer(question: string, adviser: Adviser & { access: Access }): Promise<void> {
    const { signal, access } = adviser;
    const end = (ending: Partial<ExplanationView>) => void Object.assign(this.state, ending);
    for (let tries = 0; !this.isOver; tries++) {
      try {
        const { answer, sources } = await explainCode(question, adviser);
        end({ status: 'answered', answer: access.redact(answer), sources });
      } catch (error) {
        const [problem, wait] = [access.redact(messageOf(error)), RETRY_MS[tries]];
        if (signal.aborted) end({ status: 'stopped' });
        else if (!mayPass(error) || wait === undefined) end({ status: 'failed', problem });
        else {
          access.record({ kind: 'notice', text: `Trying again, after this: ${problem}` });
          await delay(wait, undefined, { signal }).catch(() => end({ status: 'stopped' }));
        }
      }
    }
    this.#changes.emit('change');
  }
}

/** As a job's queue would judge it. */
const mayPass = (error: unknown) =>
  error instanceof JobFailure
    ? error.failure.kind === 'environment'
    : !(error instanceof RefusalError);
