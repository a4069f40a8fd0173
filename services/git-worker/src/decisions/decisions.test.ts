import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { renderRecord } from '@bloom/decisions';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';
import { DOCUMENT_BRANCHES } from '../repository/branches.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { placeDecision } from './placing.ts';

const draft = (title, approval = title, more = {}) => ({
  title,
  status: 'accepted',
  date: '2026-03-01',
  context: 'Why.',
  decision: 'What.',
  alternatives: '',
  consequences: '',
  affects: { paths: [], requirements: [] },
  supersedes: [],
  motivates: [],
  derivesFrom: { project: 'shop01', approval, by: 'owner' },
  ...more,
});

const decision = (record, moves = []) => ({ kind: 'decision', record, moves });
const byHand = (title) => `# 1. ${title}\r\n\r\n## Status\r\n\r\nAccepted\r\n`;

const OLD = 'docs/decisions/0001-old.md';
const edited = `\uFEFF${renderRecord(draft('Old'))}\n<!-- status: accepted -->\n`.replaceAll(
  '\n',
  '\r\n',
);

describe('Reading decisions', () => {
  it('finds them as a repo opens, and afterwards reports only what has changed', async () => {
    const { owner, open, run, repo, reports } = makeProject({
      '.adr-dir': 'design/adr\n',
      'design/adr/0003-queue.md': byHand('Use a queue'),
      'docs/adr/0002-junk.md': '\0\u00ff---\n{{{',
      'docs/adr/0004-huge.md': byHand('Huge').padEnd(200_000),
      'docs/adr/0005-folder.md/inside.md': byHand('Inside'),
      [OLD]: edited,
    });
    const { decisions } = await open({ path: owner.path });
    expect(decisions.records).toMatchObject([
      { id: '0001', format: 'bloom', ...draft('Old'), consequences: '<!-- status: accepted -->' },
      { id: '0003', format: 'adr-tools', title: 'Use a queue' },
    ]);

    const look = (known, branch = 'main') => run('ReadDecisions', { repo, branch, known });
    owner.commit({ 'code.js': '1' });
    owner.write({ 'docs/adr/0006-uncommitted.md': byHand('Not yet') });
    await look(decisions.digest);
    await look(decisions.digest, 'not-made-yet');
    expect(reports).toEqual([]);

    owner.git('rm', '-r', '--quiet', 'docs/adr');
    owner.commit({ [OLD]: null, '.adr-dir': '../outside' });
    await look(decisions.digest);
    await look('');
    const shelf = { digest: '', records: [] };
    expect(reports).toEqual([
      { type: 'NoteDecisions', data: { repo: 'shop', known: decisions.digest, shelf } },
    ]);
  });

  it('names each file that it passes over, with the cause, but no template or README', async () => {
    const { owner, open, run, repo, reports } = makeProject({
      'docs/adr/0000-template.md': '',
      'docs/adr/README.md': 'Decisions\n',
      'docs/adr/0001-untitled.md': '## Status\n\nAccepted\n',
      'docs/adr/0002-notes.md': '# Notes\n',
      'docs/adr/0003-huge.md': byHand('Huge').padEnd(200_000),
      'docs/adr/0004-folder.md/inside.md': byHand('Inside'),
      'docs/adr/2024-05-01-dated.md': byHand('Dated'),
    });
    const causes = (shelf) => shelf.passedOver.map(({ path, cause }) => `${path} ${cause}`);
    const { decisions } = await open({ path: owner.path });
    expect(causes(decisions)).toEqual(
      [/0001.* no title/, /0002.* no "Status"/, /0003.* over 128 KB/, /dated.* its date/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );

    symlinkSync('README.md', join(owner.path, 'docs/adr/0005-link.md'));
    owner.git('add', '.');
    owner.git('commit', '-m', 'Add a link');
    await run('ReadDecisions', { repo, branch: 'main', known: decisions.digest });
    expect(causes(reports[0].data.shelf)).toContainEqual(expect.stringMatching(/0005.* a link/));
  });
});

describe('Landing a decision', () => {
  it('gives two at once different numbers, above any that is taken, and lands each once', async () => {
    const { owner, change, build, land } = makeProject({ 'doc/adr/0007-unreadable.md': '' });
    const changes = ['Use SQLite', 'Use tabs'].map((title) =>
      change(title, decision(draft(title))),
    );
    const last = await land(...changes);
    const paths = ['docs/decisions/0008-use-sqlite.md', 'docs/decisions/0009-use-tabs.md'];
    expect(owner.read(paths[1])).toBe(renderRecord(draft('Use tabs')));

    owner.commit({ [paths[1]]: `${owner.read(paths[1])}\nA note.\n` });
    const again = change('offered-again', decision(draft('Another title', 'Use tabs')));
    expect((await build(changes[0], again)).entries).toMatchObject([
      { outcome: 'landed', path: paths[0] },
      { outcome: 'landed', path: paths[1], commit: last },
    ]);
  });

  it("changes one word of the record that it supersedes, and nothing of a person's", async () => {
    const theirs = 'docs/adr/0002-theirs.md';
    const { owner, change, land } = makeProject({ [OLD]: edited, [theirs]: byHand('Theirs') });
    const moves = [OLD, theirs, 'docs/decisions/0009-gone.md'].map((path) => ({
      path,
      to: 'superseded',
    }));
    await land(change('new', decision(draft('New'), moves)));
    expect(owner.read(OLD)).toBe(edited.replace('accepted', 'superseded'));
    expect(owner.git('diff', '--name-status', 'HEAD^')).toBe(
      `M\t${OLD}\nA\tdocs/decisions/0003-new.md`,
    );
  });

  it('makes an allowed move once, and refuses any other', async () => {
    const { change, build, land } = makeProject({ [OLD]: edited });
    const move = (to) => change(to, decision(null, [{ path: OLD, to }]));
    expect((await build(move('proposed'), move('deprecated'))).entries).toMatchObject([
      { outcome: 'conflict', files: [OLD] },
      { outcome: 'built', path: OLD },
    ]);
    const commit = await land(move('deprecated'));
    expect((await build(move('deprecated'), move('superseded'))).entries).toMatchObject([
      { outcome: 'landed', path: OLD, commit },
      { outcome: 'conflict', files: [OLD] },
    ]);
  });

  it('passes the numbers in open pull requests, and keeps its own when built again', async () => {
    const { owner, repo, change, work } = makeProject();
    const open = work('open', { 'docs/decisions/0001-open.md': renderRecord(draft('Open')) });
    const branch = ownRefs.gitHubBranch('acme/shop', `${DOCUMENT_BRANCHES}open`);
    owner.git('update-ref', branch, open.content.head);

    const repository = await Repository.open(owner.path);
    const connected = change('c', null, { repo: { ...repo, github: { name: 'acme/shop' } } });
    const pathOf = async (title) =>
      (await placeDecision(repository, 'main', connected, decision(draft(title)))).path;
    expect(await pathOf('Next')).toBe('docs/decisions/0002-next.md');
    expect(await pathOf('Open')).toBe('docs/decisions/0001-open.md');
    owner.commit({ 'docs/decisions/0001-first.md': byHand('First') });
    expect(await pathOf('Open')).toBe('docs/decisions/0002-open.md');
  });
});
