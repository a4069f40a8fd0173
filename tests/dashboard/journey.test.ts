import { describeWith, startBloom, startIdentityProvider } from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, startChromium } from './fixtures/browser.ts';
import {
  followTheHistory,
  readTheDecisions,
  readThePrd,
  readTheWorkflow,
} from './fixtures/looking-back.ts';

// Bloom and the browser are real. The model is the fake one, and the engineer the simulator.

const IDEA = 'A tide table <img src=x onerror=alert(1)> for whom?';
const HOSTILE = [
  '<script>document.title = "run"</script>',
  '[a link](javascript:alert(1)) ![a chart](https://elsewhere.invalid/pixel.png) **bold** &amp;',
].join('\n\n');

async function signIn({ page }, email) {
  await page.getByRole('link', { name: /^Continue with/ }).click();
  await page.getByRole('button').filter({ hasText: email }).click();
}

const openQuestion = (page, text) => page.locator('.question.open').filter({ hasText: text });

async function planTheProject(window) {
  const { page, button, sees } = window;
  await button('New project').click();
  await page.getByLabel('What do you want built?').fill(IDEA);
  await page.getByLabel('Name').fill('tides');
  await checkScreen(page, 'new-project');
  await button('Start project').click();
  await page.waitForURL('**/p/*/chat');
  await sees(IDEA);
  await sees('Simulated: fake model');

  await page.getByLabel('Your answer').fill('Sailors');
  await button('Answer').click();
  await button('Ask for changes', openQuestion(page, 'approve this PRD')).click();
  await page.getByLabel('What should change?').fill('Use metres instead of feet');
  await button('Send back').click();
  await openQuestion(page, 'R6').waitFor();
  await page.getByRole('link', { name: /tides.*1 open question/ }).waitFor();
  await checkScreen(page, 'chat');
  await button('Approve').click();
  return page.url().split('/').at(-2);
}

/** The decision and the plan are asked about one after the other, in either order. */
async function approveFromHome({ page, button, sees }) {
  await page.getByRole('link', { name: /^Home/ }).click();
  await page.locator('.question.open').first().waitFor();
  await checkScreen(page, 'home');
  const approve = (text) => button('Approve', openQuestion(page, text)).click();
  const otherWay = button('Approve, and land as one change');
  await Promise.all([
    otherWay.waitFor().then(() => approve(/approve this plan/)),
    approve(/^Decision/),
  ]);
  await sees('No open questions');
}

async function readATask({ page, button, sees, card }) {
  await card('Tasks').getByRole('link').first().click();
  const task = page.getByRole('dialog');
  await sees('Acceptance criteria', task);
  await checkScreen(page, 'task');
  const parts = {
    Transcript: 'simulator',
    Verify: /^Verifying \w+ in a clean checkout/,
    Reviews: 'Approved',
  };
  for (const [part, text] of Object.entries(parts)) {
    await button(part, task).click();
    await sees(text, task);
    await checkScreen(page, `task-${part}`);
  }
  await page.keyboard.press('Escape');
  await task.waitFor({ state: 'hidden' });
}

describeWith('chromium', 'the dashboard', (chromium) => {
  it('takes a project from a sign-in to merged code, across a restart', async () => {
    const provider = await startIdentityProvider();
    const simulated = { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' };
    const bloom = await startBloom({ env: { ...provider.env, ...simulated } });
    const { url } = bloom.server();
    const openWindow = await startChromium(chromium);
    const window = await openWindow(url);
    const { page, errors, button, card, sees } = window;

    const served = await page.goto(url);
    expect(served.headers()['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
    await signIn(window, 'mallory@elsewhere.test');
    await sees('not on this Bloom’s allow-list');
    await checkScreen(page, 'sign-in');
    await signIn(window, 'olga@example.test');
    await sees('What shall we build?');

    const id = await planTheProject(window);
    const visit = (tab) => page.goto(`${url}/p/${id}/${tab}`);
    await approveFromHome(window);

    const project = { bloom, id, visit };
    await followTheHistory(window, project);
    await readTheDecisions(window, project);
    await readTheWorkflow(window, project);

    await visit('chat');
    await page
      .getByLabel('Message')
      .fill('Add a view of the week, and use yards instead of metres');
    await page.keyboard.press('Enter');
    await button('Approve', openQuestion(page, 'Change of plan')).click();
    // Leaving the page any sooner could cut the answer off.
    await openQuestion(page, 'Change of plan').waitFor({ state: 'detached' });
    await readThePrd(window, project);
    await visit('details');
    await sees('7 of 7', page.getByRole('navigation', { name: 'Bloom' }));
    await checkScreen(page, 'details');
    await readATask(window);
    await page.getByRole('link', { name: 'Review it' }).click();
    await sees(/\.md$/, page.getByRole('group', { name: 'Diff', exact: true }));
    await checkScreen(page, 'whole-change');
    await page.goBack();
    await button('Graph').click();
    await page
      .getByRole('button', { name: /Done · critical/ })
      .first()
      .waitFor();

    // A question from another channel arrives live, and its markup stays text.
    await visit('chat');
    await bloom.ok([
      'ask',
      'scout',
      HOSTILE,
      '--project',
      id,
      '--type',
      'choice',
      '--choices',
      'a,b',
    ]);
    const hostile = openQuestion(page, '<script>document.title');
    await sees('bold', hostile.locator('strong'));
    await sees('asked by scout', hostile);
    expect(await hostile.locator('script, img, [href^=javascript]').count()).toBe(0);
    await expect(page.evaluate("document.body.innerHTML = '<b>x</b>'")).rejects.toThrow(
      'TrustedHTML',
    );
    expect(errors.splice(0).filter((error) => !error.includes('TrustedHTML'))).toEqual([]);

    await visit('settings');
    await page.getByPlaceholder(/ \(from the plan\)$/).waitFor();
    await visit('settings/closing');
    await button('Revert the project').click();
    await button('Revert the project', page.getByRole('dialog')).click();
    await sees('This project is reverted', card('Revert'));
    await sees('· 0 of 7', page.getByRole('navigation', { name: 'Bloom' }));
    expect((await bloom.json(['diff', id])).repos).toMatchObject([{ patches: [], lost: [] }]);

    expect(errors).toEqual([]);
  }, 900_000);
});
