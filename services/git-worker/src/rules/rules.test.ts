import { describe, expect, it, vi } from 'vitest';
import { repoAt } from '@bloom/testing';
import { makeProject, refusal } from '../fixtures/worker.ts';

describe("the owner's ignore patterns", () => {
  const seen = (agent) => {
    agent.write({ 'debug.log': '', 'keep.log': '', 'notes.txt': '', 'work.js': '' });
    return agent.git('ls-files', '--others', '--exclude-standard').split('\n');
  };

  it.each([
    ['by default', '.config/git/ignore', () => undefined],
    [
      'by XDG_CONFIG_HOME',
      'xdg/git/ignore',
      ({ home }) => vi.stubEnv('XDG_CONFIG_HOME', `${home}/xdg`),
    ],
    [
      'by core.excludesFile',
      'my ignore',
      ({ owner }) => owner.git('config', 'core.excludesFile', '~/my ignore'),
    ],
  ])('hold in a workspace, where they are found %s', async (_, file, arrange) => {
    const project = makeProject();
    vi.stubEnv('XDG_CONFIG_HOME', undefined);
    arrange(project);
    repoAt(project.home).write({ [file]: '\uFEFF*.log\r\n# Logs' });
    project.owner.write({ '.git/info/exclude': 'notes.txt\n!keep.log' });
    expect(seen(await project.cut())).toEqual(['keep.log', 'work.js']);
  });

  it("are not another account's", async () => {
    const { owner, home, cut } = makeProject();
    repoAt(home).write({ ignore: '*.log\n' });
    owner.git('config', 'core.excludesFile', '~/ignore');
    owner.git('config', 'bloom.guest', 'true');
    expect(seen(await cut())).toContain('debug.log');
  });

  it('are refused past their limit', async () => {
    const { owner, cut } = makeProject();
    owner.write({ '.git/info/exclude': 'some/path\n'.repeat(11_000) });
    await expect(cut()).rejects.toMatchObject(refusal('setup', /100 kB/));
  });
});

describe('subjects', () => {
  const document = { kind: 'document', path: 'PRD.md', text: 'Goals\n' };

  it("follow people's commits, for work, documents and reverts", async () => {
    const { owner, work, change, land } = makeProject();
    for (const name of 'uvwxyz') owner.commit({ [name]: '' }, `fix: mend ${name}`);
    const commit = await land(work('c1', { d: '' }, { task: 'd', subject: 'Add the export' }));
    const title = 'A shop that sells whatever its owner likes, to anyone, anywhere';
    await land(change('c2', document, { subject: `Record the PRD: ${title}` }));
    const undo = { task: 'undo', subject: 'Revert "Add the export"' };
    await land(change('c3', { kind: 'revert', commit }, undo));

    expect(owner.git('log', '--first-parent', '-3', '--format=%s').split('\n')).toEqual([
      'revert: add the export',
      'docs: record the PRD: A shop that sells whatever its owner likes, to…',
      'feat: add the export',
    ]);
    expect(owner.git('log', '-1', '--format=%b', 'main^').replace('\n', ' ')).toContain(title);
  });

  it.each([
    ['commitlint.config.js', "export default { extends: ['@commitlint/config-conventional'] };"],
    ['package.json', '{ "commitlint": { "extends": "@commitlint/config-angular" } }'],
  ])("follow commitlint's preset in %s, with no history", async (file, text) => {
    const { owner, change, land } = makeProject({ [file]: text });
    await land(change('c1', document, { subject: 'Record a decision: Use SQLite' }));
    expect(owner.git('log', '-1', '--format=%s')).toBe('docs: record a decision: Use SQLite');
  });
});
