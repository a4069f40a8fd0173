import { expect, it } from 'vitest';
import { readIdea } from './idea.ts';

const GITHUB = [{ name: 'shop', github: 'acme/shop' }];
const URL = 'https://git.example.test/acme/shop.git';

it.each([
  ['add a till', undefined],
  ['--github acme/shop add a till', GITHUB],
  ['—github=https://github.com/acme/shop/\nadd a till', GITHUB],
  [`add a till –Repo ${URL}`, [{ name: 'shop', url: URL }]],
  ['--repo /srv/shop/ add a till', [{ name: 'shop', path: '/srv/shop/' }]],
])('reads the repo in %j', (words, repos) => {
  expect(readIdea(words)).toEqual({ idea: 'add a till', repos });
});

it('reads how to deliver, beside a repo', () => {
  expect(readIdea('--deliver Feature --github acme/shop add a till')).toEqual({
    idea: 'add a till',
    repos: GITHUB,
    deliver: 'feature',
  });
});

it('leaves an option that the idea is about', () => {
  const idea = 'add a --repo flag to the CLI';
  expect(readIdea(idea)).toEqual({ idea });
});

it.each([
  ['--repo acme/shop a till', /Give `--repo` a URL/],
  ['--repo --upload-pack=x a till', /Give `--repo` a URL/],
  ['--repo https://ada:word@git.example.test/a a till', /password/],
  ['--deliver soon a till', /`tasks` or `feature`/],
  ['--github shop a till', /acme\/shop/],
  [`--github acme/shop a till --repo ${URL}`, /once/],
])('refuses %j', (words, message) => {
  expect(() => readIdea(words)).toThrow(message);
});
