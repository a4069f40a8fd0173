import { describeWith, PNG, startDesigning, startFigma } from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, startChromium } from './fixtures/browser.ts';

// Bloom and the browser are real. The model is the fake one, and Figma a stand-in.

describeWith('chromium', "a design task's studies", (chromium) => {
  it('are compared side by side, revised, and one is chosen', { timeout: 400_000 }, async () => {
    const figma = await startFigma({ Key: { '1:2': PNG } });
    const env = {
      ...figma.env,
      BLOOM_CLIENT_APPROVAL_KINDS: 'design',
      BLOOM_DESIGN_SURFACES: 'ux_preview,asset_render',
      BLOOM_BLENDER: 'no-such-blender',
    };
    const link = 'https://www.figma.com/design/Key/Shop?node-id=1-2';
    const { url, id, task, get, post, read } = await startDesigning(env, link);
    const { page, errors, button, card, sees } = await (await startChromium(chromium))(url);
    const drawn = (name) => () => page.getByAltText(name).evaluate((img) => img.naturalWidth > 0);

    await page.goto((await post('/api/sign-in-links', {})).url);
    await button('New project').waitFor();
    await page.goto(`${url}/p/${id}/details?task=look`);
    const drawer = page.getByRole('dialog');
    await button('Ask for changes', drawer).click();
    await drawer.getByLabel('What should change?').fill('Show the <b>total</b>');
    await button('Send back', drawer).click();
    await sees('Show the <b>total</b>', card('Studies'));
    await sees(/^Blender: .*set BLOOM_BLENDER/, drawer);
    for (const name of ['Wireframe of study A', 'Wireframe of study B', 'Frame 1:2']) {
      await expect.poll(drawn(name)).toBe(true);
    }
    await button('Choose B').waitFor();
    await checkScreen(page, 'studies');

    await button('Choose B').click();
    await sees('Chosen', card('Studies'));
    const headings = await card('Studies').locator('thead th').allTextContents();
    expect(headings).toEqual(['A: One columnRecommended', 'B: List and detailChosen']);
    await button('Choose A').waitFor({ state: 'detached' });
    expect((await read()).design.chosen).toBe('B');
    expect(errors).toEqual([]);

    const wireframe = await get(`${task}/wireframes/B`);
    expect(wireframe.headers.get('content-security-policy')).toContain('sandbox');
    expect(await wireframe.text()).toContain('List and detail, revised');
    expect((await get(`${task}/pictures/${'0'.repeat(64)}`)).status).toBe(404);
  });
});
