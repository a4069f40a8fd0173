import { type Code, MAX_TOOL_CHARACTERS, type Reading, token, type Trial } from '@bloom/contracts';
import type { LimitFunction } from 'p-limit';
import { type Checkout, type CheckContext, inCheckout, setUp } from '../checks/checkout.ts';
import { execute } from '../checks/command.ts';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';

const COMMAND_MINUTES = 10;
const OUTPUT_CHARACTERS = MAX_TOOL_CHARACTERS / 2;

interface Order {
  code: Code & Required<Pick<Code, 'change'>>;
  trial: Trial;
  /** Where `setup`'s output and the sandbox's notices go. */
  speaker: { task: string; source: string };
  /** Shared by all reviews on this host, so that their commands do not swamp it. */
  slots: LimitFunction;
}

/** Only a review of a change that may be run has both `code.change` and `trial`. */
type Offer = Omit<Order, 'code' | 'trial'> & { code?: Code; trial?: Trial };

/** A reviewer's commands, in one throwaway checkout. It is cut, and set up, only if there is one. */
export class ReviewersCheckout {
  #opening: Promise<{ checkout: Checkout; setupFailure: string }> | undefined;
  #held: Promise<unknown> = Promise.resolve();
  readonly #ending = new AbortController();
  readonly #job: CheckContext;

  /** A model's commands run only in a sandbox, whatever the owner allows their agents. */
  static async offer(runner: Runner, { code, trial, ...rest }: Offer, job: CheckContext) {
    const change = code?.change;
    if (!trial || !change || !(await runner.sandboxSupport())?.available) return;
    return new ReviewersCheckout(runner, { code: { ...code, change }, trial, ...rest }, job);
  }

  private constructor(
    private readonly runner: Runner,
    private readonly order: Order,
    job: CheckContext,
  ) {
    this.#job = { ...job, signal: AbortSignal.any([job.signal, this.#ending.signal]) };
  }

  run(command: string): Promise<Reading> {
    const running = this.order.slots(async () => {
      this.#job.signal.throwIfAborted();
      const isFirst = !this.#opening;
      const { checkout, setupFailure } = await (this.#opening ??= this.#open());
      const { status, excerpt, ending } = await this.#execute(command, checkout);
      const text = [isFirst && setupFailure, excerpt.text, `[The command ${ending}.]`];
      return { text: text.filter(Boolean).join('\n'), isError: status !== 0 };
    });
    return unlessAborted(running, this.#job.signal);
  }

  /** Ends whatever still runs, and removes the checkout. */
  async close(): Promise<void> {
    this.#ending.abort();
    await this.#held;
  }

  async #execute(command: string, { sandbox, redact, signal }: Checkout) {
    const ports = await this.runner.sharedPorts.use(sandbox, 'check', signal);
    const limits = { timeoutMinutes: COMMAND_MINUTES, keep: OUTPUT_CHARACTERS };
    return execute(command, { sandbox, redact, signal, ...limits }).finally(() => ports.end());
  }

  #open() {
    const { code, trial, speaker } = this.order;
    const { repo, branch, change } = code;
    const cut = { repo, commit: change.head, base: change.base, targets: [branch] };
    // Its caches are the agents': what a model's command puts in one must not reach `verify`.
    const site = { name: token(`${this.#job.id} review`), cut, speaker, verifying: false };
    return new Promise<{ checkout: Checkout; setupFailure: string }>((resolve, reject) => {
      this.#held = inCheckout(this.runner, site, this.#job, async (checkout) => {
        const { setup, timeoutMinutes } = trial;
        const options = { ...checkout, checks: { setup }, timeoutMinutes };
        const result = setup ? await setUp(setup, options) : undefined;
        const failed = result?.passed === false;
        resolve({
          checkout,
          setupFailure: failed ? `[\`setup\` failed first:\n${result.output}]` : '',
        });
        await unlessAborted(new Promise(() => undefined), checkout.signal);
      }).catch(reject);
    });
  }
}
