import { appendTranscript, connectLog } from '@bloom/event-log';
import { describeWith, startBloom, startNats, testLogger } from '@bloom/testing';
import pLimit from 'p-limit';
import { expect, it, onTestFinished } from 'vitest';
import { checkScreen, startChromium } from './fixtures/browser.ts';

const TASKS = 500;
const ROWS = 10_000;
/** Smooth means that the page holds what is in view, and not what there is. */
const FEW = 100;

const tasks = Array.from({ length: TASKS }, (_, n) => ({
  id: `t${n}`,
  title: `Survey harbour ${n}`,
  dependsOn: n === 0 ? [] : [...new Set([n >> 1, Math.max(0, n - 20)])].map((m) => `t${m}`),
}));

describeWith('chromium', 'the dashboard of a local Bloom with no model', (chromium) => {
  it('says what to set up, and shows 500 tasks and 10,000 rows a few at a time', async () => {
    const nats = await startNats();
    const bloom = await startBloom({
      env: {
        BLOOM_NATS_URL: nats.url,
        BLOOM_SECRET_KEY: 'ab'.repeat(32),
        BLOOM_ENGINEER: 'external',
      },
    });
    const { url } = bloom.server();
    const post = bloom.api;
    const { page, errors, button, card, sees } = await (await startChromium(chromium))(url);

    await page.goto(url);
    await sees('bloom open');
    await page.goto((await post('/api/sign-in-links', {})).url);
    await sees('No model is set up');
    await checkScreen(page, 'first-visit');

    const { id } = await post('/api/projects', {
      planFile: `${bloom.cwd}/tasks.yaml`,
      name: 'coast',
    });
    await post(`/api/projects/${id}/plan`, { tasks });
    await post(`/api/projects/${id}/tasks/t7/block`, { reason: 'The chart is missing' });
    await sees('The chart is missing');
    await page.getByRole('link', { name: /^coast.*0 of 500 tasks/ }).click();
    await sees('The chart is missing', page.getByRole('group', { name: 'Needs you' }));
    expect(await page.locator('.task-card').count()).toBeLessThan(FEW);
    await button('Graph').click();
    await sees('Critical path: 30 tasks left');
    await page.getByRole('button', { name: /^Survey harbour 0 .*critical/ }).waitFor();
    await checkScreen(page, 'large-graph');
    await button('All 500').click();
    await page.getByRole('button', { name: /^Survey harbour 0 .*critical/ }).waitFor();
    expect(await page.locator('.box-node').count()).toBeLessThan(FEW);

    const log = await connectLog({ url: nats.url, name: 'surveyor', logger: testLogger() });
    onTestFinished(() => log.close());
    const print = (text) =>
      appendTranscript(
        log,
        { project: id, task: 't499' },
        { time: new Date().toISOString(), source: 'surveyor', kind: 'output', text },
      );
    // All at once, the last would wait past the client's deadline.
    await pLimit(50).map(Array(ROWS - 1).keys(), (n) => print(`Sounding ${n}`));

    // By keyboard alone.
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Search' }).waitFor();
    await page.keyboard.type('harbour 499');
    await page.getByRole('option', { name: /harbour 499/, selected: true }).waitFor();
    await checkScreen(page, 'search');
    await page.keyboard.press('Enter');
    await button('Transcript').press('Enter');
    await sees(/Sounding 99\d\d/);
    await print('The last sounding');
    await sees('The last sounding');
    expect(await page.locator('.transcript-entry').count()).toBeLessThan(FEW);
    expect(await page.getByText(/^Sounding 0$/m).count()).toBe(0);

    await button('Cancel task').click();
    await button('Cancel task', page.getByRole('dialog', { name: 'Cancel this task?' })).click();
    await sees('Cancelled', page.getByRole('dialog'));
    const cancelled = page.getByRole('group', { name: 'Cancelled', includeHidden: true });
    await cancelled.getByText('Survey harbour 499').waitFor();
    expect(await page.locator('[data-column=Done] .task-card').count()).toBe(0);
    await button('Retry').click();
    await sees('To do', page.getByRole('dialog'));

    await page.goto(`${url}/p/${id}/workflow`);
    await sees('This project has no lifecycle');

    // What the notice advises is enough.
    await page.getByRole('link', { name: 'Home' }).click();
    await page.locator('.notice').getByRole('link', { name: 'Credentials' }).click();
    await sees('None is stored', card('Stored credentials'));
    await page.getByLabel('Name').fill('ANTHROPIC_API_KEY');
    await page.getByLabel('Value').fill('a-key-that-is-never-used');
    await button('Store').click();
    await sees('For the model', card('Stored credentials'));
    await page.getByRole('link', { name: 'Home' }).click();
    await sees('Needs you');
    await page.getByText('No model is set up').waitFor({ state: 'detached' });
    expect(errors).toEqual([]);

    await page.goto(`${url}/p/nosuchproject/chat`);
    await sees('There is nothing here');
    expect((await fetch(`${url}/static/..%2F..%2Fbloom.js`)).ok).toBe(false);
  }, 900_000);
});
