/** Two missed beats. A longer gap means that nobody could be heard, and says nothing of anyone. */
const LONGEST_GAP_MS = 9000;

/**
 * How long each voice has been silent while others were heard. An outage of NATS, or of every host,
 * so loses no host, and no two machines' clocks are compared.
 */
export class Silences {
  readonly #silentMs = new Map<string, number>();
  #lastHeard: number | undefined;

  hear(voice: string, now: number): void {
    const passed = Math.min(now - (this.#lastHeard ?? now), LONGEST_GAP_MS);
    for (const [other, silent] of this.#silentMs) this.#silentMs.set(other, silent + passed);
    this.#silentMs.set(voice, 0);
    this.#lastHeard = now;
  }

  longerThan(ms: number): string[] {
    return [...this.#silentMs].flatMap(([voice, silent]) => (silent > ms ? voice : []));
  }
}
