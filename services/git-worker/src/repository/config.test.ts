import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { bareCloneOf, makeProject, makeTripwire, refusal } from '../fixtures/worker.ts';

const HOOKS = [
  'post-checkout',
  'post-merge',
  'pre-push',
  'reference-transaction',
  'post-index-change',
];
const hooksIn = (folder, script) =>
  Object.fromEntries(HOOKS.map((name) => [`${folder}/${name}`, script]));

const settingsFor = (program) => ({
  'core.fsmonitor': program,
  'filter.tool.clean': program,
  'filter.tool.smudge': program,
  'merge.tool.driver': program,
  'diff.tool.textconv': program,
  'diff.tool.command': program,
  'diff.external': program,
  'gpg.program': program,
});

const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;

it("runs nothing that an agent wrote, in its workspace or landed in the owner's tree", async () => {
  const project = makeProject({ 'both.txt': lines(1, 6), 'data.tool': 'data' });
  const { owner, repo, run, cut, handIn, land, change, work, ask } = project;
  const tripwire = makeTripwire();
  owner.git('remote', 'add', 'origin', bareCloneOf(owner).path);

  const agent = await cut();
  const head = agent.commit({
    '.gitattributes': '* merge=tool diff=tool\n*.tool filter=tool\n',
    'tool.sh': tripwire.script,
    ...hooksIn('.husky', tripwire.script),
  });
  const handed = project.bundle(agent);
  const left = work('left', { 'both.txt': lines('one', 6) });
  const right = work('right', { 'both.txt': lines(1, 'six') });
  agent.write(hooksIn('.git/hooks', tripwire.script));
  for (const setting of Object.entries(settingsFor(tripwire.path))) agent.git('config', ...setting);
  // As projects really are set up: the owner's config points at scripts in the tree.
  const owners = { ...settingsFor('./tool.sh'), 'core.hooksPath': '.husky' };
  for (const setting of Object.entries(owners)) owner.git('config', ...setting);

  await run('ImportWork', { ...project.route, branch: agent.branch, work: handed, copied: [] });
  await land(change('tools', { kind: 'work', head }));
  utimesSync(join(owner.path, 'data.tool'), 1, 1);
  const commit = await land(left, right);
  await run('SurveyRepo', { repo, branch: 'main' });
  await run('CutWorkspace', { ...project.route, id: 'task', branch: agent.branch });
  const next = await cut('next');
  next.commit({ 'both.txt': 'next' });
  await handIn(next);
  await ask.CutCheckout({ id: 'verify', repo, commit });
  await run('PushBranch', { repo, branch: 'main' });
  await run('TidyBranches', { repo, workspace: 'task', branches: [agent.branch], target: 'main' });

  expect(tripwire.runs()).toBe('');
  expect(owner.read('both.txt')).toBe(lines('one', 'six'));
  owner.git('status');
  expect(tripwire.runs()).toContain('tool.sh');
});

it("runs no filter of the user's on a repo that it clones", async () => {
  const { owner, open, userConfig } = makeProject({
    '.gitattributes': '* filter=tool\n',
    'a.txt': 'a',
  });
  const tripwire = makeTripwire();
  owner.git('config', '--file', userConfig, 'filter.tool.smudge', tripwire.path);
  await open({ url: owner.path });
  expect(tripwire.runs()).toBe('');
});

it('leaves a file that needs a filter for the owner to check out', async () => {
  const { owner, run, work, prepare } = makeProject({
    '.gitattributes': '*.key filter=crypt\n',
  });
  const move = await prepare(work('a', { 'a.key': 'ciphertext' }));
  owner.git('config', 'filter.crypt.smudge', 'cat');
  await expect(run('AdvanceBranch', move)).rejects.toThrow(`git merge --ff-only ${move.to}`);
  owner.git('merge', '--ff-only', move.to);
  expect(await run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
});

it('refuses a repo whose config takes a program or a server from the tree', async () => {
  const { owner, open } = makeProject({ '.gitconfig': '[alias]\nco = checkout\n' });
  owner.git('config', 'include.path', '../.gitconfig');
  expect((await open({ path: owner.path })).path).toBe(owner.path);
  owner.write({ '.gitconfig': '[core]\nsshCommand = ./tool.sh\n' });
  await expect(open({ path: owner.path })).rejects.toMatchObject(
    refusal('setup', /sets core.sshcommand/),
  );
});
