import {
  bloomHome,
  describeWith,
  inTerminal,
  makeRepo,
  startBloom,
  startWaiting,
  WAITING_ENV,
} from '@bloom/testing';
import { expect, it } from 'vitest';

const env = { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' };

it('waits through a restart; and with nobody to ask, shows the question and exits 3', async () => {
  const bloom = bloomHome({ env });
  const { path } = await makeRepo({ 'README.md': '# Shop\n' });
  const waiting = bloom.run(['new', 'add CSV export', '--repo', path, '--yes', '--wait', '--json']);
  let progress = '';
  waiting.stderr.on('data', (text) => (progress += text));
  await expect.poll(() => progress).toContain('Simulated:');
  process.kill(bloom.server().pid, 'SIGKILL');
  await expect.poll(() => progress).toContain('waiting for it');
  await bloom.ok(['up', '--detach']);

  const { exitCode, stdout } = await waiting;
  expect(progress).toContain('Bloom is back.');
  expect([exitCode, JSON.parse(stdout).status]).toEqual([0, 'done']);

  const unattended = await bloom.run(['new', 'add PDF export', '--repo', path, '--wait']);
  const [question] = await bloom.json(['questions']);
  expect(unattended.exitCode).toBe(3);
  expect(unattended.stderr).toContain(`bloom answer ${question.id} `);
});

describeWith('tmux', 'at a terminal', () => {
  it('asks again after a question, takes advice and a study, and asks for no to-do', async () => {
    const bloom = await startBloom({ env: WAITING_ENV });
    const { asked, clearTheWay, expectAllHeeded } = await startWaiting(bloom);
    await asked('budget');
    const { tmux, screen } = await inTerminal(bloom, 'status', 'shop', '--wait');
    const replies = {
      'your answer': ['80'],
      'one of the choices, or retry: your advice': ['retry: Use the test key'],
      'yes, A, B, no, or what to change': ['Why two studies?', 'Show the total', 'B'],
    };
    const prompts = async () => [...(await screen()).matchAll(/^\((.*)\) >/gm)];
    for (let given = 0; given < 5; given++) {
      await expect.poll(prompts, { interval: 200 }).toHaveLength(given + 1);
      await tmux('send-keys', replies[(await prompts())[given][1]].shift(), 'Enter');
    }
    await expect.poll(screen, { interval: 200 }).toMatch(/To do:[^]*pay\.js[^]*needs no answer/);
    clearTheWay();
    await expect.poll(screen, { interval: 200 }).toMatch(/exit 0$/);

    await expectAllHeeded();
    expect(await prompts()).toHaveLength(5);
    const text = await screen();
    expect(text).toMatch(/Answering “Why two studies\?”[^]*> Show the total/);
    // Once for each revision, though the first was asked twice.
    expect(text.match(/^│ # Design the cart/gm)).toHaveLength(2);
  });

  it('ends when the PRD is declined', async () => {
    const { tmux, screen } = await inTerminal(bloomHome({ env }), 'new', 'a recipe box');
    await expect.poll(screen, { interval: 200 }).toMatch(/what to change\) >$/);
    await tmux('send-keys', 'no', 'Enter');
    await expect.poll(screen, { interval: 200 }).toMatch(/is idle\. It was declined[^]*exit 3$/);
  });

  it('shows the documents, asks inline, and leaves one board behind', async () => {
    const { tmux, screen } = await inTerminal(bloomHome({ env }), 'new', 'a recipe box');

    let answered = 0;
    async function agreeToAll() {
      const text = await screen();
      const prompts = text.match(/^\(.*\) >/gm)?.length ?? 0;
      if (prompts > answered) await tmux('send-keys', 'yes', 'Enter');
      answered = prompts;
      return text;
    }
    await expect.poll(agreeToAll, { interval: 200, timeout: 100_000 }).toMatch(/exit \d$/);

    const text = await screen();
    expect(text).toMatch(/^│ .*R1/m);
    expect(text.match(/\(yes, (feature, )?no, or what to change\) > yes/g)).toHaveLength(2);
    expect(text.match(/ of \d+ tasks done · /g)).toHaveLength(1);
    expect(text).toMatch(/exit 0$/);
  });
});
