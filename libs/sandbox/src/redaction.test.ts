import { expect, it } from 'vitest';
import { redactor, secretsIn, variablesIn } from './redaction.ts';

it('blanks out a secret as text, JSON, a URL or base64 spells it', () => {
  const secret = 'stand "in"/key';
  const spellings = [secret, 'stand \\"in\\"/key', 'stand%20%22in%22%2Fkey', 'c3RhbmQgImluIi9rZXk'];
  expect(redactor([secret])(spellings.join(' | '))).toBe(Array(4).fill('[redacted]').join(' | '));
});

it('leaves nothing of secrets that overlap, or of one that is printed a line at a time', () => {
  expect(redactor(['abcdefgh', 'efghijkl'])('<abcdefghijkl>')).toBe('<[redacted]>');
  expect(redactor(['first line\r\nsecond line'])('> second line')).toBe('> [redacted]');
});

it('knows common tokens and private keys by their look', () => {
  const filler = 'A'.repeat(24);
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${filler}\n-----END RSA PRIVATE KEY-----`;
  const tokens = ['sk-ant-', 'ghp_', 'github_pat_', 'xoxb-'].map((prefix) => prefix + filler);
  for (const secret of [...tokens, key]) expect(redactor([])(`(${secret})`)).toBe('([redacted])');
});

it('leaves ordinary words and numbers alone', () => {
  const text = 'production build on localhost:3000 is true';
  expect(redactor(['production', 'localhost', '3000', 'true', '', undefined])(text)).toBe(text);
});

it('takes secrets from variables by their names, and from URLs', () => {
  const env = {
    NPM_TOKEN: 'one',
    AWS_SECRET_ACCESS_KEY: 'two',
    DATABASE_URL: 'postgres://shop:three@db/shop',
    REMOTE: 'ssh://git@example.com/shop',
    KEYBOARD: 'dvorak',
  };
  expect(secretsIn(env)).toEqual(['one', 'two', 'three']);
});

it.each(['\n', '\r\n', '\r'])('reads a .env file whose lines end in %j', (end) => {
  const text = ['\uFEFFA=first-value', '# note', 'export B="second value" # why', ''].join(end);
  expect(variablesIn(text)).toEqual({ A: 'first-value', B: 'second value' });
  const redact = redactor(Object.values(variablesIn(text)));
  expect(redact('first-value, second value, note')).toBe('[redacted], [redacted], note');
});
