/** Lets readers wait for the next change to something, until `over` aborts. */
export class Changes {
  readonly #waiting = new Set<(changed: boolean) => void>();

  constructor(private readonly over: AbortSignal) {
    over.addEventListener('abort', () => this.#wake(false));
  }

  announce(): void {
    this.#wake(true);
  }

  /** Whether one came within the time. */
  within(ms: number): Promise<boolean> {
    if (this.over.aborted || ms <= 0) return Promise.resolve(false);
    return new Promise((resolve) => {
      const wake = (changed: boolean) => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve(changed);
      };
      const timer = setTimeout(wake, ms, false);
      this.#waiting.add(wake);
    });
  }

  #wake(changed: boolean): void {
    for (const wake of this.#waiting) wake(changed);
  }
}
