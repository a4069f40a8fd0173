import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  describeWith,
  IMAGES,
  jobOf,
  makeRepo,
  readConversation,
  scriptProductOwner,
  startBloom,
  startMessagesServer,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { call, timeout } from '../agents/fixtures/project.ts';
import { checkScreen, startChromium } from './fixtures/browser.ts';

// Bloom, Chromium and git are real. The model is a script, and the engineer is the simulator.

const TAX = Array.from({ length: 80 }, (_, n) => `export const rate${n + 1} = 0.2;\n`).join('');
const read = call('read_file', { path: 'src/tax.js', from: 1, to: 80 });
const search = call(
  'search',
  { pattern: 'rate7\\b', path: 'src' },
  { text: 'Who uses the rates?' },
);
const LOOKS = {
  WritePrd: [read, search],
  Converse: [call('history', { path: 'src/tax.js' })],
  DraftFile: [read],
  ReviewChange: [read],
  ReviewAsSpecialist: [search],
};

describeWith('chromium', 'what the roles read', (chromium) => {
  it('is shown as it happens and afterwards, in a terminal and a page', { timeout }, async () => {
    let letWrite;
    const mayWrite = new Promise((resolve) => (letWrite = resolve));
    const owner = scriptProductOwner({ verify: 'true' });
    const model = await startMessagesServer(async (request) => {
      const look = LOOKS[jobOf(request)]?.[readConversation(request).results.length];
      if (!look && jobOf(request) === 'WritePrd') await mayWrite;
      return look ?? owner(request);
    });
    const bloom = await startBloom({
      env: {
        ANTHROPIC_API_KEY: 'sk-ant-test-key',
        ANTHROPIC_BASE_URL: model.url,
        BLOOM_ENGINEER: 'simulator',
      },
    });
    writeFileSync(join(bloom.home, 'config.yaml'), 'specialists: [security]\n');
    const repo = makeRepo({ 'src/tax.js': TAX });
    const building = bloom.ok(['new', 'Add tax', '--repo', repo.path, '--yes', '--wait']);

    const { page, errors, button, sees } = await (
      await startChromium(chromium)
    )(bloom.server().url);
    await page.goto((await bloom.api('/api/sign-in-links', {})).url);
    await page
      .getByRole('link', { name: /add-tax/ })
      .first()
      .waitFor();
    const [{ id }] = (await bloom.api('/api/projects')).items;
    await page.goto(`${bloom.server().url}/p/${id}/chat`);
    const following = bloom.ok(['logs', '--project', id, '--follow', '--json']);
    const step = (text) => page.locator('.fold > summary').filter({ hasText: text });
    await sees('Looking at the code · 2 steps');
    await step('Searched for "rate7\\b" in src').waitFor();

    letWrite();
    expect((await building).stderr).toMatch(/ {2}reading src\/tax\.js 1–80\n[^]*searching for/);
    expect((await following).stdout).toContain('rate80');
    await page.reload();
    await page.getByText('Looked at the code · 2 steps').click();
    expect(await page.getByText('rate80').count()).toBe(0);
    await step('Read src/tax.js 1–80').click();
    await sees('rate80');
    await checkScreen(page, 'looked');

    const { stderr } = await bloom.ok(['say', id, 'Who wrote the rates?']);
    expect(stderr.match(/^ {2}\w+ing .*/gm)).toEqual(['  reading the history of src/tax.js']);
    const { stdout } = await bloom.ok(['logs']);
    expect(stdout).toMatch(/› Read src\/tax\.js 1–80\n +\(\d+ lines, shown by --json\)/);
    expect(stdout).not.toContain('rate80');
    expect((await bloom.ok(['logs', 'only'])).stdout).toMatch(/── reviewer .*\n[^]*› Read src/);

    await page.goto(`${bloom.server().url}/p/${id}/details?task=only`);
    await button('Transcript').click();
    await step('Read src/tax.js 1–80').waitFor();
    await page.getByLabel('Whose entries').selectOption('security specialist');
    await page.reload();
    await button('Transcript').click();
    await step('Searched for').click();
    await sees('export const rate7 =');
    expect(await step('Read src').count()).toBe(0);
    await checkScreen(page, 'one-role');
    expect(errors).toEqual([]);

    mkdirSync(join(repo.path, 'designs'));
    writeFileSync(join(repo.path, 'designs/home.png'), IMAGES.png);
    const refined = await bloom.ok(['refine', '-m', 'Follow the mock-up'], { cwd: repo.path });
    expect(refined.stderr).toContain('  reading src/tax.js 1–80');
    expect(JSON.stringify(model.requests.at(-1))).toContain(IMAGES.png.toString('base64'));
  });
});
