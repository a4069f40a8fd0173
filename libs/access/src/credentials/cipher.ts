import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { z } from 'zod';

const CIPHER = 'aes-256-gcm';
const TAG = { authTagLength: 16 };

export const Sealed = z.object({
  key: z.string(),
  iv: z.string(),
  tag: z.string(),
  data: z.string(),
});
export type Sealed = z.infer<typeof Sealed>;

const derive = (key: string, purpose: string, bytes: number) =>
  Buffer.from(hkdfSync('sha256', key, '', `bloom ${purpose}`, bytes));
const idOf = (key: string) => derive(key, 'key id', 6).toString('hex');
const bytes = (base64: string) => Buffer.from(base64, 'base64');

/** `place` is bound in, so that a value copied to another store or name does not open. */
export function seal(key: string, place: string, value: string): Sealed {
  const iv = randomBytes(12);
  const cipher = createCipheriv(CIPHER, derive(key, 'credentials', 32), iv, TAG);
  cipher.setAAD(Buffer.from(place));
  const data = Buffer.concat([cipher.update(value), cipher.final()]).toString('base64');
  const tag = cipher.getAuthTag().toString('base64');
  return { key: idOf(key), iv: iv.toString('base64'), tag, data };
}

/** Null where none of the keys sealed it for this place. */
export function unseal(keys: string[], place: string, sealed: Sealed): string | null {
  const key = keys.find((each) => idOf(each) === sealed.key);
  if (!key) return null;
  try {
    const decipher = createDecipheriv(
      CIPHER,
      derive(key, 'credentials', 32),
      bytes(sealed.iv),
      TAG,
    );
    decipher.setAAD(Buffer.from(place)).setAuthTag(bytes(sealed.tag));
    return Buffer.concat([decipher.update(bytes(sealed.data)), decipher.final()]).toString();
  } catch {
    return null;
  }
}
