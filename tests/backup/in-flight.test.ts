import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  bloomHome,
  builtBloom,
  describeWith,
  jobOf,
  repoAt,
  scratchFolder,
  scriptProductOwner,
  startMessagesServer,
  startTelegram,
} from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { landedTasks } from '../e2e/fixtures/history.ts';
import { linesOf, recording } from './fixtures/recordings.ts';

const { folder, backupFile, events, projects } = recording('0.1.0-26a9f0d');
const MOUNTED = fileURLToPath(new URL('fixtures/mounted-bloom.js', import.meta.url));

/** A deadline for a story that hangs. All of them run at once, so each may take as long as all. */
const timeout = 240_000;

/** The recorded Bloom, running at the paths that its log knows, beside its owner's folders. */
async function startRestored(env) {
  const work = scratchFolder();
  await execa('tar', ['--no-same-owner', '-xzf', join(folder, 'work.tar.gz'), '-C', work]);
  // The turns and the checks that were running wait for this file.
  repoAt(work).write({ 'desk/open': '' });
  const mounts = { MOUNTED_PROGRAM: builtBloom(), MOUNTED_WORK: work };
  const bloom = bloomHome({ program: MOUNTED, env: { ...env, ...mounts } });
  await bloom.ok(['restore', backupFile]);
  await bloom.ok(['up', '--detach']);

  function project(name) {
    const then = projects.find((each) => each.name === name);
    const read = (part = '') => bloom.api(`/api/projects/${then.id}${part}`);
    const poll = (read) => expect.poll(read, { message: name, interval: 250, timeout });
    const repo = repoAt(then.repos[0]?.path.replace('/srv/work', work) ?? work);
    return {
      ...{ then, read, poll, repo },
      /** Answers the question that was open at the backup, under the id that it had. */
      answer(purpose, text, task = null) {
        const { id } = then.questions.find(
          (each) => each.status === 'open' && each.purpose === purpose && each.task === task,
        );
        return bloom.ok(['answer', id, text]);
      },
      asks: (words) =>
        poll(async () => (await read('/questions')).items.map(({ text }) => text)).toEqual([
          expect.stringMatching(words),
        ]),
      /** Waits for the end, by which each of these tasks is on `main` once, as Bloom says. */
      async lands(...tasks) {
        await poll(read).toMatchObject({ status: 'done' });
        const landed = landedTasks(repo, then.id);
        expect(Object.keys(landed).sort(), name).toEqual(tasks.sort());
        const { items } = await read('/tasks');
        const claimed = items.flatMap(({ id, commit }) => (commit ? [[id, commit]] : []));
        expect(Object.fromEntries(claimed), name).toEqual(landed);
      },
    };
  }
  return { bloom, work, project };
}

/** What was left unfinished in each project, and how its owner sees it through. */
const stories = {
  async 'in-turn'({ repo, lands, read }, { bloom, work }) {
    const cwd = join(work, 'in-turn');
    await bloom.ok(['run'], { cwd });
    await lands('first', 'slow', 'last');
    // The first line was written, and not committed, before the backup.
    expect([repo.read('first.txt'), repo.read('waited.txt')]).toEqual(['work\n', 'work\nwork\n']);
    expect(await read('/tasks/slow')).toMatchObject({ attempts: 1 });
    const file = repoAt(cwd).read('tasks.yaml');
    expect(file).toContain('# The owner wrote this line.');
    expect(parse(file).tasks.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  },

  'in-verify': ({ lands }) => lands('only'),

  async 'in-merge'({ repo, lands }) {
    await lands('left', 'right');
    expect([repo.read('left.txt'), repo.read('right.txt')]).toEqual(['work\n', 'work\n']);
  },

  'in-call': ({ asks }) => asks(/PRD/),

  async 'own-graph'({ answer, asks, lands, then, read }, { bloom }) {
    await answer('lifecycle', 'yes');
    await asks(/^Is this fit to announce\?/);
    await bloom.ok(['approve', then.id]);
    await lands('groundwork', 'main-case', 'bad-input', 'tests', 'docs');
    expect((await read('/workflow')).path.slice(-2)).toEqual(['sign_off', 'report']);
  },

  async invoices({ answer, lands, repo, read, poll }) {
    await answer('proposal', 'yes');
    await poll(async () => (await read('/tasks')).items).toHaveLength(3);
    await lands('totals', 'date', 'vat');
    expect(repo.read('PRD.md')).toContain('Invoices show VAT');
    expect((await read('/decisions')).items).toMatchObject([
      { title: 'Count in whole pence', status: 'accepted' },
    ]);
  },

  async red({ answer, lands, repo }, { work }) {
    // The repo's `verify` fails for want of this file.
    repoAt(work).write({ 'desk/green': '' });
    await answer('red_base', 'retry');
    await lands('parked');
    expect(repo.read('parked.txt')).toBe('work\n');
  },

  async stalled({ answer, lands }) {
    await answer('sign_off', 'yes', 'held');
    await answer('checkpoint', 'yes', 'gate');
    await answer('stuck', 'cancel', 'hopeless');
    await lands('held');
  },

  async design({ answer, lands, repo, then }) {
    await answer('sign_off', 'B', 'checkout');
    await lands('build');
    expect(repo.read(`simulated/${then.id}/build.md`)).toContain('Study B');
  },

  async 'by-hand'({ answer, read, poll }, { bloom }) {
    await answer('session_permission', 'allow');
    for (const [name, line] of [
      ['asking', 'Add a discount'],
      ['working', '+work\n+work'],
    ]) {
      const find = async () => (await read('/workspaces')).items.find((it) => it.name === name);
      await poll(find).toMatchObject({
        status: 'ready',
        sessions: [{ status: 'idle', ending: null }],
      });
      expect((await bloom.json(['workspace', 'diff', name])).patch).toContain(line);
    }
    await bloom.ok(['workspace', 'merge', 'working', '--wait']);
  },

  async recipes({ asks }, { telegram }) {
    const group = telegram.person('11', '-100500');
    await group.command('status');
    await group.next(/^recipes\nStatus/);
    // This button was sent before the backup.
    const phone = telegram.person('11');
    const question = await phone.next(/^recipes[^]*approve this PRD/);
    await phone.press(question, 'Approve');
    await asks(/plan/);
    for (const chat of [phone, group]) await chat.next(/^recipes[^]*plan\?/);
    await expect.poll(() => question.buttons).toEqual([]);
  },
};

describeWith('bwrap', 'the work that was in flight in a released Bloom', () => {
  it('finishes, and what had finished is not done again', { timeout: 2 * timeout }, async () => {
    const model = await startMessagesServer(scriptProductOwner());
    const telegram = await startTelegram();
    const sent = linesOf(join(folder, 'telegram.jsonl'));
    for (const message of sent) telegram.post(message);
    const restored = await startRestored({
      ...telegram.env,
      BLOOM_TELEGRAM_ALLOWED_USERS: '11',
      ANTHROPIC_API_KEY: 'sk-ant-test-key',
      ANTHROPIC_BASE_URL: model.url,
    });
    const { bloom, project } = restored;

    await Promise.all(
      Object.entries(stories).map(([name, story]) =>
        story(project(name), { ...restored, telegram }),
      ),
    );

    const now = await bloom.events();
    const recorded = new Set(events.map(({ id }) => id));
    const added = now.filter(({ id }) => !recorded.has(id));
    expect(added.filter(({ type }) => type === 'JobFailed')).toEqual([]);
    expect(await bloom.json(['dead-letters'])).toEqual([]);
    const buttonsOf = (messages) =>
      messages.flatMap(({ offered }) => offered ?? []).map(({ value }) => value);
    const offered = buttonsOf(telegram.messages.slice(sent.length));
    expect(offered).not.toEqual([]);
    expect(offered.filter((value) => buttonsOf(sent).includes(value))).toEqual([]);
    expect(model.requests.filter((request) => jobOf(request) === 'WritePrd')).toHaveLength(1);
    for (const name of ['ledger', 'mended', 'pushing']) {
      const { then, read } = project(name);
      const progress = ({ id, status, attempts, commit }) => [id, status, attempts, commit];
      expect((await read('/tasks')).items.map(progress), name).toEqual(then.tasks.map(progress));
    }
  });
});
