import {
  describeWith,
  makeRepo,
  startBloom,
  startIdentityProvider,
  startTelegram,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, DESK, PHONE, startChromium } from './fixtures/browser.ts';

// Bloom and the browser are real. The project is a repo alone, so no model or agent runs.

const SECRET = 'a-value-that-never-comes-back';

/** The browser reports each refused request, so a step that brings some about takes them out. */
function forgive({ errors }, pattern) {
  errors.splice(0, Infinity, ...errors.filter((error) => !pattern.test(error)));
}

const openSection = ({ page }, name) =>
  page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name }).click();

async function confirm({ page, button }, name) {
  // A form takes no second write until the page shows the first.
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  await button(name).click();
  await button(name, page.getByRole('dialog')).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

async function submit({ card, button }, name, values = {}) {
  for (const [label, value] of Object.entries(values))
    await card(name).getByLabel(label).fill(value);
  await button('Save', card(name)).click();
}

async function save(window, name, values) {
  await submit(window, name, values);
  await window.sees(/^\s*Saved$/, window.card(name));
}

async function expectRefused(window, name, values, words) {
  await submit(window, name, values);
  await window.sees(words, window.card(name).getByRole('alert'));
  expect(await window.card(name).getByText('Saved', { exact: true }).count()).toBe(0);
  forgive(window, /status of (400|422)/);
}

async function storeACredential(window) {
  const { page, button, card, sees } = window;
  await page.getByLabel('Name').fill('TIDE_KEY');
  await page.getByLabel('Value').fill(SECRET);
  expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(
    SECRET,
  );
  await page.reload();
  expect(await page.getByLabel('Name').inputValue()).toBe('TIDE_KEY');
  await page.getByLabel('Value').fill(SECRET);
  await button('Store').click();
  await sees('TIDE_KEY', card('Stored credentials'));
  await expect.poll(() => page.getByLabel('Value').inputValue()).toBe('');
  await checkScreen(page, 'credentials');

  await page.getByLabel('Name').fill('TIDE_KEY');
  await page.getByLabel('Value').fill('another-value');
  await confirm(window, 'Replace');
}

async function changeEachSection(window) {
  const { page, card, sees } = window;
  await card('Repo: tides').getByLabel('Verify command').fill('true');
  await openSection(window, 'Grants');
  await page.waitForURL('**/settings/grants');
  await card('Grants of tides').getByLabel('Hosts').fill('api.example.com, localhost');
  await page.reload();
  await expectRefused(window, 'Grants of tides', {}, /^Hosts: Entry 2: Give the port too/);
  await checkScreen(page, 'settings-grants');
  await save(window, 'Grants of tides', {
    Hosts: '*.example.com\n\nlocalhost:5432 ',
    'Paths to read': '~/a, b',
  });
  await openSection(window, 'General');
  await save(window, 'Repo: tides');
  await checkScreen(page, 'settings');

  await openSection(window, 'Budget');
  await expectRefused(
    window,
    'Budget',
    { 'US dollars': '1e15' },
    'Budget, in US dollars: Give at most 1,000,000.',
  );
  await card('Budget').getByLabel('US dollars').fill('0');
  await confirm(window, 'Save');
  await sees(/^\s*Saved$/, card('Budget'));
  await save(window, 'Budget', { 'US dollars': '75' });
  await sees('of $75.00', page.locator('.top-bar'));

  await openSection(window, 'Review and delivery');
  expect(await page.getByPlaceholder('GitHub login').count()).toBe(0);
  await page.getByLabel('Security').selectOption('person');
  await page.getByLabel('QA').selectOption('model');
  const login = 'GitHub login for Security';
  await expectRefused(window, 'Reviewers', { [login]: '@' }, /^Specialists: Give a GitHub login/);
  await save(window, 'Reviewers', { [login]: ' @octocat' });
  await page.getByLabel('Work lands').selectOption('feature');
  await save(window, 'Delivery');
  await checkScreen(page, 'settings-review');

  await openSection(window, 'Notifications');
  await save(window, 'Quiet hours', { From: '22:00', Until: '07:00' });
  await save(window, 'Notifications', { 'between digests': '8' });
  await checkScreen(page, 'settings-notifications');

  await page.setViewportSize(PHONE);
  const lastTab = page.getByRole('link', { name: 'Settings', exact: true });
  await expect.poll(async () => (await lastTab.boundingBox()).x).toBeLessThan(PHONE.width - 40);
  await page.setViewportSize(DESK);
}

/** `second` hears no events, as a tab that is cut off. */
async function saveInTwoTabs(first, second) {
  const [agents, attempts, limit] = ['Agents at once', 'Attempts at a task', 'Time limit'];
  await openSection(first, 'Agents');
  await second.page.getByLabel(attempts).fill('5');
  await save(first, 'Agents', { [agents]: '2' });
  await save(second, 'Agents');
  await expect.poll(() => first.page.getByLabel(attempts).inputValue()).toBe('5');

  await save(first, 'Agents', { [limit]: '10' });
  await first.page.getByLabel(limit).fill('15');
  await submit(second, 'Agents', { [limit]: '20' });
  await second.sees('was changed elsewhere while you edited it. It is now: 10');
  await checkScreen(second.page, 'settings-conflict');
  await second.button('Keep mine').click();
  await save(second, 'Agents');
  await first.sees('It is now: 20');
  expect(await first.button('Save').isDisabled()).toBe(true);
  await first.button('Use that').click();
  forgive(second, /status of 409/);
  expect(second.errors).toEqual([]);
}

async function makeTokens(window, url) {
  const { page, button, card, sees } = window;
  const tokens = card('API tokens');
  const statusOf = async (token) =>
    (await fetch(`${url}/api/me`, { headers: { authorization: `Bearer ${token}` } })).status;
  const keys = [];
  await page.route('**/api/tokens', async (route) => {
    if (route.request().method() !== 'POST') return route.continue();
    // Bloom makes the first token, and its answer is lost.
    if (keys.push(route.request().headers()['idempotency-key']) > 1) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await page.getByLabel('Token name').fill('laptop');
  await button('Make a token').evaluate((twice) => [twice.click(), twice.click()]);
  const token = await tokens.locator('code').innerText();
  await sees(/^No use is recorded · expires in (89|90) days$/, tokens);
  expect(keys).toEqual([keys[0], keys[0]]);
  forgive(window, /ERR_FAILED/);
  expect(await statusOf(token)).toBe(200);
  await checkScreen(page, 'account');

  await page.reload();
  await sees(/^Last used /, tokens);
  await confirm(window, 'Revoke');
  expect(await statusOf(token)).toBe(401);
}

describeWith('chromium', 'Settings, Credentials and Account', (chromium) => {
  it('change a project, share it and close it', async () => {
    const [provider, telegram] = await Promise.all([startIdentityProvider(), startTelegram()]);
    const simulated = { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' };
    const env = { ...provider.env, ...telegram.env, ...simulated };
    const bloom = await startBloom({ env });
    const { url } = bloom.server();
    const { id } = await bloom.api('/api/projects', {
      repos: [{ name: 'tides', path: makeRepo().path }],
    });
    const api = (path, ...rest) => bloom.api(`/api/projects/${id}${path}`, ...rest);
    await bloom.ok([
      'ask',
      'scout',
      'Which chart?',
      '--project',
      id,
      '--type',
      'choice',
      '--choices',
      'a,b',
    ]);
    const openWindow = await startChromium(chromium);
    const enter = async ({ page }, tab) =>
      page.goto((await bloom.api('/api/sign-in-links', { next: `/p/${id}/${tab}` })).url);
    const owner = await openWindow(url);
    const { page, button, card, sees } = owner;

    await enter(owner, 'credentials');
    await storeACredential(owner);
    await page.getByRole('link', { name: 'Settings', exact: true }).click();
    await changeEachSection(owner);

    const second = await openWindow(url);
    await second.page.route('**/api/events?*', () => undefined);
    await enter(second, 'settings/agents');
    await saveInTwoTabs(owner, second);
    await second.page.close();
    expect(await api('/settings')).toMatchObject({
      settings: {
        quietHours: '22:00-07:00',
        maxAgents: 2,
        maxAttempts: 5,
        taskTimeoutMinutes: 20,
        deliver: 'feature',
        digestHours: 8,
        specialists: [{ role: 'security', login: 'octocat' }, { role: 'qa' }],
      },
      repos: [
        {
          verify: 'true',
          grants: {
            network: ['*.example.com', 'localhost:5432'],
            read: [expect.stringMatching(/^\/.*\/a, b$/)],
          },
        },
      ],
    });

    async function addBob(role) {
      await page.getByLabel('Email address').fill('bob@example.test');
      await page.getByLabel('Role', { exact: true }).selectOption(role);
      await button('Add member').click();
      await sees('bob@example.test', card('Members'));
      await expect.poll(() => page.getByLabel('Email address').inputValue()).toBe('');
    }
    await openSection(owner, 'Members');
    await addBob('viewer');
    await checkScreen(page, 'settings-members');
    const bob = await openWindow(url);
    await bob.page.goto(`${url}/p/${id}/chat`);
    await bob.page.getByRole('link', { name: /^Continue with/ }).click();
    await bob.page.getByRole('button').filter({ hasText: 'bob@example.test' }).click();
    await bob.sees('You are a viewer');
    await bob.sees('Which chart?');
    expect(await bob.page.getByRole('log').getByRole('button').count()).toBe(0);
    await page.getByLabel(/^Role of /).selectOption('member');
    await bob.button('A').waitFor();

    // A member is offered nothing that Bloom would refuse.
    await bob.page.getByLabel('Message').fill('Delete this project');
    await bob.page.keyboard.press('Enter');
    await bob.button('Decline').waitFor();
    expect(await bob.button('Approve').count()).toBe(0);
    await bob.button('Decline').click();
    await bob.sees('Answered: no');
    await bob.page.getByRole('link', { name: 'Settings', exact: true }).click();
    const sections = bob.page.getByRole('navigation', { name: 'Sections' }).getByRole('link');
    await sections.first().waitFor();
    const titles = await sections.allInnerTexts();
    expect(titles).toEqual([
      'General',
      'Grants',
      'Agents',
      'Review and delivery',
      'Budget',
      'Notifications',
      'Members',
    ]);
    for (const title of titles) {
      await openSection(bob, title);
      await sections.and(bob.page.locator('[aria-current]')).filter({ hasText: title }).waitFor();
      await bob.page.locator('.settings').locator('.facts, .rows').first().waitFor();
      expect(
        await bob.page.locator('.settings').locator('button, input, select, textarea').count(),
        title,
      ).toBe(0);
    }

    async function expectBobToLoseIt() {
      await bob.sees('There is nothing here');
      await expect.poll(() => bob.page.getByText('tides').count()).toBe(0);
    }
    await confirm(owner, 'Remove');
    await expectBobToLoseIt();
    await addBob('member');
    await bob.card('Members').waitFor();

    await openSection(owner, 'Revert, archive, delete');
    await sees('there is nothing to revert', card('Revert'));
    expect(await button('Revert the project').count()).toBe(0);
    await confirm(owner, 'Archive');
    await button('Resume').waitFor();
    await bob.sees('Archived', bob.page.locator('.top-bar'));
    expect(await bob.button('Resume').count()).toBe(0);
    await button('Delete').click();
    await sees('for 1 other member too');
    await page.getByLabel('Type tides to confirm').fill('tides');
    await page.keyboard.press('Enter');
    await sees('What shall we build?');
    await expectBobToLoseIt();
    for (const window of [owner, bob]) forgive(window, /status of 404/);
    expect(bob.errors).toEqual([]);
    await bob.page.close();

    await page.getByRole('link', { name: 'Account' }).click();
    const login = (text) => ({ 'GitHub login': text });
    await expectRefused(owner, 'Profile', login('a b'), /^GitHub login: Give a GitHub login/);
    await save(owner, 'Profile', login('olga'));
    await button('Link a chat app').click();
    await sees(/^\/link \S+$/);
    await makeTokens(owner, url);
    await button('Sign out everywhere').click();
    await button('Sign out everywhere', page.getByRole('dialog')).click();
    await sees('Sign in to Bloom');
    expect(owner.errors).toEqual([]);
  }, 600_000);
});
