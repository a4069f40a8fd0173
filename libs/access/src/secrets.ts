import { randomBytes, timingSafeEqual } from 'node:crypto';
import { token } from '@bloom/contracts';

export const newSecret = () => randomBytes(32).toString('hex');

/** A secret is 256 random bits, so a plain hash leaves nothing to guess. */
export const hashOf = (secret: string) => token(secret, 64);

/** Takes the same time wherever the two differ, and whatever their lengths. */
export const sameSecret = (one: string, other: string) =>
  timingSafeEqual(Buffer.from(hashOf(one)), Buffer.from(hashOf(other)));
