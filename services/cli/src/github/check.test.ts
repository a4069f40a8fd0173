import { generateKeyPairSync } from 'node:crypto';
import { readEnvironment } from '@bloom/settings';
import { expect, it } from 'vitest';
import { checkGitHub } from './check.ts';

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
const TOKEN = { BLOOM_GITHUB_TOKEN: 'ghp_test' };
const app = (key) => ({ BLOOM_GITHUB_APP_ID: '7', BLOOM_GITHUB_PRIVATE_KEY: key });

it.each([
  ['plain git', 'ok', {}, []],
  ['No credential for acme/shop', 'warning', {}, ['acme/shop']],
  ['A token, for api.github.com, with polling', 'ok', TOKEN, []],
  ['App 7', 'ok', app(pem.replaceAll('\n', '\\n')), []],
  ['needs both', 'warning', app(''), []],
  ['not its path', 'warning', app('app.pem'), []],
  ['only polls', 'warning', { ...TOKEN, BLOOM_PUBLIC_URL: 'https://bloom.example.com' }, []],
])('says "%s"', (text, status, variables, wanted) => {
  expect(checkGitHub(readEnvironment(variables), wanted)).toEqual({
    status,
    detail: expect.stringContaining(text),
  });
});
