import { describeWith, startBloom, startWaiting, WAITING_ENV } from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, startChromium } from './fixtures/browser.ts';

// Bloom and the browser are real. The model is the fake one, and the engineer the simulator.

describeWith('chromium', "Home's list", (chromium) => {
  it('takes every kind of answer, and leaves out an archived project', async () => {
    const bloom = await startBloom({ env: WAITING_ENV });
    const { asked, clearTheWay, expectAllHeeded } = await startWaiting(bloom);
    const { page, errors, button, sees } = await (
      await startChromium(chromium)
    )(bloom.server().url);
    const cards = page.locator('article.question.open');
    const card = (text) => cards.filter({ hasText: text });
    await page.goto((await bloom.api('/api/sign-in-links', {})).url);

    await page.getByLabel('Your answer').fill('80');
    await button('Answer').click();
    await asked('sign_off');
    await button('Approve B').waitFor();
    await sees('0 tasks at work');
    await checkScreen(page, 'home-answers');
    await button('Ask for changes').click();
    await page.getByLabel('What should change?').fill('Show the total');
    await button('Send back').click();
    await asked('sign_off');
    await button('Approve B').click();

    await button('Retry with advice', card('payment key')).click();
    await page.getByLabel('What should the agent know?').fill('Use the test key');
    await button('Retry').click();
    await sees('This needs no answer', card('pay.js'));
    expect(await card('pay.js').locator('button, textarea').count()).toBe(0);
    clearTheWay();
    await expectAllHeeded();
    await sees('No open questions');

    const home = page.url();
    const [shop] = (await bloom.api('/api/projects')).items;
    await page.goto(new URL(`/p/${shop.id}/settings/memory`, home).href);
    const memory = page.getByRole('region', { name: /^Memory of/ });
    const lesson = (text) => memory.getByRole('listitem').filter({ hasText: text });
    await button('Accept', lesson('Use the test key')).click();
    await sees('Lesson', lesson('Use the test key'));
    await page.getByLabel('New lesson').fill('Use cents');
    await button('Add lesson').click();
    await sees('Added by the owner', lesson('Use cents'));
    await checkScreen(page, 'memory');
    await button('Remove', lesson('Show the total')).click();
    await button('Remove', page.getByRole('dialog')).click();
    await lesson('Show the total').waitFor({ state: 'detached' });
    // This Bloom has no sign-in provider and no bot, so it offers neither a member nor a link.
    await page.getByRole('link', { name: 'Members' }).click();
    await sees('Nobody else can sign in');
    await page.getByRole('link', { name: 'Account' }).click();
    await sees('This Bloom has no bot');
    expect(await button('Link a chat app').count()).toBe(0);
    await page.goto(home);

    const start = (name) => bloom.api('/api/projects', { message: 'A notes app', name });
    const [unwanted, shelved] = [await start('unwanted'), await start('shelved')];
    await expect.poll(() => cards.count()).toBe(2);

    // The second of two clicks finds the same card, though the first has dealt with it.
    const extra = await start('extra');
    await button('Approve', card('extra')).click({ trial: true });
    const places = () =>
      page.locator('article.question').evaluateAll((all) => all.map((each) => each.offsetTop));
    const before = await places();
    await button('Approve', card('shelved')).dblclick();
    await page.locator('article.settled').filter({ hasText: 'shelved' }).waitFor();
    expect((await places()).slice(0, 3)).toEqual(before);
    expect((await bloom.api(`/api/projects/${extra.id}`)).prd).toBeNull();
    await bloom.api(`/api/projects/${extra.id}/archive`, {});
    await bloom.api(`/api/projects/${shelved.id}/archive`, {});
    await expect.poll(() => cards.count()).toBe(1);
    await button('Decline', card('unwanted')).click();
    await sees('No open questions');
    await expect.poll(() => page.getByRole('img', { name: /open question/ }).count()).toBe(0);
    expect((await bloom.api(`/api/projects/${unwanted.id}`)).status).toBe('idle');

    await button('New project').click();
    await page.getByLabel('What do you want built?').fill('Correct the greeting');
    await page.getByLabel('It is a small fix').check();
    await button('Start project').click();
    await page.waitForURL('**/p/*/chat');
    const fix = page.url().split('/').at(-2);
    expect((await bloom.api(`/api/projects/${fix}/workflow`)).graph.name).toContain('quick');
    expect(errors).toEqual([]);
  });
});
