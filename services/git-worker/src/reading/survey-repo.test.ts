import fc from 'fast-check';
import { expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';
import { describeLayout } from './layout.ts';

const survey = ({ run, repo }, more = {}) =>
  run('SurveyRepo', { repo: { ...repo, ...more }, branch: 'not-yet' });

it('quotes what is committed, names what is not, and holds no secret', async () => {
  const project = makeProject({
    'README.md': 'Shop\r\nUse postgres://app:hunter2hunter2@db/shop\r\n',
    'package.json': '{"name":"shop"}',
    '.env': 'KEY=committed-by-mistake',
    'src/index.js': 'code',
  });
  project.owner.write({ 'README.md': 'A draft', 'notes/idea.txt': 'Later' });
  const { text, uncommitted } = await survey(project);

  expect(text).toContain('## File README.md\n\nShop\nUse postgres://[redacted]@db/shop');
  expect(text).toContain('{"name":"shop"}');
  expect(text).toContain('src/index.js');
  expect(text).toContain('## Recent commits\n\nStart the project\n');
  expect(text).not.toMatch(/hunter2|committed-by-mistake|A draft/);
  expect(uncommitted).toEqual(['README.md', 'notes/idea.txt']);
});

it('names the ignored files that workspaces get, and the env files that they do not', async () => {
  const project = makeProject({ '.gitignore': '.env*\n' });
  project.owner.write({ '.env': 'A=1', '.env.staging': 'A=2' });
  expect((await survey(project)).copies).toEqual({
    ...{ copied: ['.env'], copiedCount: 1 },
    ...{ withheld: ['.env.staging'], withheldCount: 1 },
  });
});

it('reads one part of a monorepo, and the conventions above it', async () => {
  const project = makeProject({
    'CLAUDE.md': 'House rules',
    'apps/web/README.md': 'The site',
    'apps/web-admin/README.md': 'The back office',
  });
  const { text } = await survey(project, { subfolder: './apps/web/' });
  expect(text).toMatch(/Layout of apps\/web \(1 files?\).*The site.*House rules/s);
  expect(text).not.toMatch(/web-admin|back office/);
});

it('stays within its bounds, and says what it left out', async () => {
  const many = (count, name, text) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), text]));
  const project = makeProject({
    'README.md': 'x'.repeat(2_000_000),
    ...many(20, (n) => `.github/workflows/${n}.yml`, 'step '.repeat(4000)),
    ...many(400, (n) => `src/${n}.js`, ''),
  });
  project.owner.write(many(60, (n) => `draft-${n}`, ''));
  const { text, uncommitted, uncommittedCount } = await survey(project);

  expect(text.length).toBeLessThan(65_000);
  expect(text).toMatch(/src\/ \(400 files\).*too large to show.*more characters.*more such files/s);
  expect([uncommitted.length, uncommittedCount]).toEqual([50, 60]);
});

it('says so of a repo with no commit', async () => {
  expect((await survey(makeProject({}))).text).toBe('The repo has no files yet.');
});

it('outlines any tree in at most 300 lines and 15,000 characters, and a note', () => {
  const part = fc.stringMatching(/^[a-c]{1,2}(x{150})?$/);
  const path = fc
    .tuple(fc.array(part, { maxLength: 6 }), fc.nat())
    .map((each) => each.flat().join('/'));
  const paths = fc.uniqueArray(path, { maxLength: 700, size: 'max' });
  const bounded = fc.property(paths, (all) => {
    const layout = describeLayout(all.sort(), '', { lines: 300, characters: 15_000 }).replace(
      /\n\[\d+ more entries]$/,
      '',
    );
    expect(layout.length).toBeLessThanOrEqual(15_000);
    expect(layout.split('\n').length).toBeLessThanOrEqual(300);
  });
  fc.assert(bounded, { seed: 1, numRuns: 15 });
});
