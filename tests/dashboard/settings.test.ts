import { describeWith, makeRepo, startBloom, startIdentityProvider } from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, DESK, PHONE, startChromium } from './fixtures/browser.ts';

// Bloom and the browser are real. The project is a repo alone, so no model or agent runs.

const SECRET = 'a-value-that-never-comes-back';

async function signIn({ page }, email) {
  await page.getByRole('link', { name: /^Continue with/ }).click();
  await page.getByRole('button').filter({ hasText: email }).click();
}

const openQuestion = (page, text) => page.locator('.question.open').filter({ hasText: text });

describeWith('chromium', 'Settings, Credentials and Account', (chromium) => {
  it('change a project, share it and close it', async () => {
    const provider = await startIdentityProvider();
    const bloom = await startBloom({ env: { ...provider.env, BLOOM_ENGINEER: 'simulator' } });
    const { url } = bloom.server();
    const repos = [{ name: 'tides', path: makeRepo().path }];
    const { id } = await bloom.api('/api/projects', { repos });
    await bloom.ok([
      'ask',
      'scout',
      'a chart',
      '--project',
      id,
      '--type',
      'choice',
      '--choices',
      'a,b',
    ]);
    const openWindow = await startChromium(chromium);
    const window = await openWindow(url);
    const { page, errors, button, card, sees } = window;
    const visit = (tab) => page.goto(`${url}/p/${id}/${tab}`);
    await page.goto((await bloom.api('/api/sign-in-links', {})).url);

    await visit('credentials');
    await page.getByLabel('Name').fill('TIDE_KEY');
    await page.getByLabel('Value').fill(SECRET);
    await button('Store').click();
    await sees('TIDE_KEY', card('Stored credentials'));
    await expect.poll(() => page.getByLabel('Value').inputValue()).toBe('');
    await checkScreen(page, 'credentials');

    await visit('settings');
    const save = async (name, values) => {
      for (const [label, value] of Object.entries(values))
        await card(name).getByLabel(label).fill(value);
      await button('Save', card(name)).click();
      await sees('Saved', card(name));
    };
    await save('Budget', { 'US dollars': '75' });
    await save('Quiet hours', { From: '22:00', Until: '07:00' });
    await save('Agents', { 'Agents at once': '2' });
    await card('Reviewers').getByRole('checkbox', { name: 'Security' }).check();
    await save('Reviewers', {});
    await card('Delivery').getByLabel('Work lands').selectOption('feature');
    await save('Delivery', {});
    await save('Notifications', { 'between digests': '8' });
    await save(`Repo: ${repos[0].name}`, { 'Verify command': 'true' });
    await sees('of $75.00', page.locator('.top-bar'));
    const stored = await page.evaluate(
      `fetch('/api/projects/${id}/settings').then((r) => r.json())`,
    );
    expect(stored).toMatchObject({
      settings: {
        quietHours: '22:00-07:00',
        maxAgents: 2,
        deliver: 'feature',
        digestHours: 8,
        specialists: [{ role: 'security' }],
      },
      repos: [{ verify: 'true' }],
    });
    await page.getByLabel('Email address').fill('bob@example.test');
    await page.getByLabel('Role', { exact: true }).selectOption('viewer');
    await button('Add member').click();
    await sees('bob@example.test', card('Members'));
    await checkScreen(page, 'settings');
    await page.setViewportSize(PHONE);
    const lastTab = page.getByRole('link', { name: 'Settings', exact: true });
    await expect.poll(async () => (await lastTab.boundingBox()).x).toBeLessThan(PHONE.width - 40);
    await page.setViewportSize(DESK);

    const viewer = await openWindow(url);
    await viewer.page.goto(`${url}/p/${id}/chat`);
    await signIn(viewer, 'bob@example.test');
    await viewer.sees('You are a viewer');
    await openQuestion(viewer.page, 'a chart').waitFor();
    expect(await viewer.page.getByRole('log').getByRole('button').count()).toBe(0);
    await card('Members')
      .getByLabel(/^Role of /)
      .selectOption('member');
    await viewer.button('A', openQuestion(viewer.page, 'a chart')).waitFor();

    await button('Archive').click();
    await button('Archive', page.getByRole('dialog')).click();
    await sees('Archived (1)');
    await button('Resume').waitFor();

    // A member is offered nothing that Bloom would refuse or overrule.
    await viewer.page.goto(`${url}/p/${id}/settings`);
    await viewer.sees(/^In \w/, viewer.card('Quiet hours'));
    await viewer.sees('Archived', viewer.page.locator('.top-bar'));
    expect(await viewer.button('Resume').count()).toBe(0);
    expect(await viewer.page.getByLabel('Time zone').count()).toBe(0);
    expect(viewer.errors).toEqual([]);
    await viewer.page.close();

    await button('Delete').click();
    await page.getByLabel('Type tides to confirm').fill('tides');
    await page.keyboard.press('Enter');
    await sees('What shall we build?');

    await page.getByRole('link', { name: 'Account' }).click();
    await button('Link a chat app').click();
    await sees(/^\/link \S+$/);
    await page.getByLabel('Token name').fill('laptop');
    await button('Make a token').click();
    const authorization = `Bearer ${await card('API tokens').locator('code').innerText()}`;
    const tokenStatus = async () =>
      (await fetch(`${url}/api/me`, { headers: { authorization } })).status;
    expect(await tokenStatus()).toBe(200);
    await checkScreen(page, 'account');
    await button('Revoke').click();
    await button('Revoke', page.getByRole('dialog')).click();
    await expect.poll(tokenStatus).toBe(401);
    await button('Sign out').click();
    await sees('Sign in to Bloom');
    expect(errors).toEqual([]);
  });
});
