import { JobFailure, type JobResult, type Picture } from '@bloom/contracts';

export const MAX_PICTURE_BYTES = 10_000_000;

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

export const isPng = (bytes: Buffer) => bytes.subarray(0, 8).equals(PNG_SIGNATURE);

/** Never `limit` or `credential`: those would stop the project's model. */
export const surfaceFailure = (kind: 'setup' | 'environment', message: string) =>
  new JobFailure({ kind, message });

/** What a surface has shown so far. One part that fails does not take the others with it. */
export class Showing {
  readonly pictures: Picture[] = [];
  readonly notes: string[] = [];
  readonly #failures: JobFailure[] = [];

  async attempt(part: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof JobFailure)) throw error;
      this.#failures.push(error);
      this.notes.push(`${part}: ${error.message}`);
    }
  }

  /** Throws if something failed and there is no picture. */
  result(): JobResult<'ShowStudies'> {
    const note = this.notes.join(' ');
    const [first] = this.#failures;
    if (first && this.pictures.length === 0) {
      throw new JobFailure({ ...first.failure, message: note });
    }
    return { pictures: this.pictures, note };
  }
}
