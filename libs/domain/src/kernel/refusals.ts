import type { Refusal } from '@bloom/contracts';

/** What a command's handler gives: a refusal, or nothing. */
export type Verdict = Refusal | void;

export const refuse = (code: Refusal['code'], message: string): Refusal => ({ code, message });
