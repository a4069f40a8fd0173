import { readFileSync } from 'node:fs';
import { describeWith, makeRepo, startBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, startChromium } from './fixtures/browser.ts';

// Bloom, its runs of the check and the browser are real. The model is the fake one, and both
// agents are shell scripts.

const MARKUP = '<img src=x onerror=alert(1)> **no totals row**';

const CHECK = `#!/bin/sh
base64 -d < shot.base64 > "$BLOOM_EVIDENCE/orders.png"
test -f totals.txt || { echo '${MARKUP}'; exit 1; }
cp totals.txt "$BLOOM_EVIDENCE/totals.csv"
`;

const TESTER = `echo 'Trying the export.'
bloom check add R1 totals.sh
bloom check skip R2 'It needs a printer.'
cat closing.md
`;

const CLOSING = [
  '```summary\nRun **export**.\n```',
  '```caveats\n- Only small orders were tried.\n```',
].join('\n');

const CONFIG = {
  repos: [{ name: 'shop', path: '.' }],
  agents: {
    builder: { command: ['sh', '-c', 'echo x >> "$BLOOM_TASK_ID.txt"; echo total,3 > totals.txt'] },
    prober: { command: ['sh', '-c', TESTER] },
  },
  default_agent: 'builder',
  tester: 'prober',
};

describeWith('chromium', "a project's report", (chromium) => {
  it('shows the evidence of a requirement as it fails, and as its fix proves it', async () => {
    const bloom = await startBloom({ env: { BLOOM_LLM_PROVIDER: 'fake' } });
    const { url } = bloom.server();
    const { page, errors, button, card, sees } = await (await startChromium(chromium))(url);
    await page.goto((await bloom.api('/api/sign-in-links', {})).url);
    await sees('What shall we build?');
    const repo = makeRepo({
      'bloom.config.yaml': JSON.stringify(CONFIG),
      'shot.base64': (await page.screenshot()).toString('base64'),
      'totals.sh': CHECK,
      'closing.md': CLOSING,
    });
    const start = ['new', 'Export orders', '--name', 'orders', '--repo', '.', '--yes', '--wait'];
    const { id } = await bloom.json(start, { cwd: repo.path });

    // A project that is done says how much of it is proven, and opens on its report.
    const link = page
      .getByRole('navigation', { name: 'Bloom' })
      .getByRole('link', { name: /orders/ });
    await sees(/^1 of \d requirements proven, \d unproven$/, link);
    await checkScreen(page, 'report-home');
    await link.click();
    const [R1, R2] = ['R1', 'R2'].map((name) => page.getByRole('listitem', { name, exact: true }));
    await sees(/^ ?Proven$/, R1);
    await sees(/^ ?Unproven$/, R2);
    await sees('It needs a printer.', R2);
    await sees('Only small orders were tried.', card('Caveats'));
    await sees('export', card('How to try it').locator('strong'));
    expect(await R1.locator('pre').count()).toBe(0);

    // When a person breaks it and runs the checks, the failure's output is open, and is text.
    repo.commit({ 'totals.txt': null }, 'Tidy up');
    await button('Run the checks').click();
    await sees(/^ ?Failed$/, R1);
    await sees(MARKUP, R1.getByRole('group', { name: 'Now: the output of totals.sh' }));
    await button('Go on with advice', card('Needs you')).waitFor();
    await checkScreen(page, 'report-failed');

    await button('Go on with advice').click();
    await page.getByLabel('What should the agent know?').fill('Put the file back');
    await button('Go on').click();
    await sees(/^It failed until fix-r1 had merged/, R1);
    await sees(/^ ?Proven$/, R1);
    expect(
      (await bloom.events(id)).find(({ type }) => type === 'FailureDecided').data,
    ).toMatchObject({
      choice: 'mend',
      advice: 'Put the file back',
    });

    const widths = () => R1.locator('img').evaluateAll((all) => all.map((img) => img.naturalWidth));
    await expect.poll(widths).toEqual([1280, 1280]);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      R1.getByRole('link', { name: 'totals.csv' }).click(),
    ]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual([
      'totals.csv',
      'total,3\n',
    ]);
    await R1.getByText('Read the check, by prober').press('Enter');
    await sees('#!/bin/sh', R1);
    await card('The tester').getByText('Its transcript').click();
    await card('The tester').getByRole('group', { name: 'Transcript' }).press('Home');
    await sees('Trying the export.', card('The tester'));
    await checkScreen(page, 'report-proven');

    await page.getByRole('link', { name: 'Details', exact: true }).first().click();
    await sees(/^ ?Proven$/, card('Requirement coverage'));
    await sees('totals.sh', card('Requirement coverage'));
    await card('Requirement coverage').getByRole('link', { name: 'See the evidence' }).click();

    // When it breaks again, the owner can let it go.
    repo.commit({ 'totals.txt': null }, 'Drop the totals');
    await button('Run the checks').click();
    await button('Retire', card('Needs you')).click();
    await button('Retire', page.getByRole('dialog')).click();
    await sees('The owner retired its checks.', R1);
    await sees(/^ ?Unproven$/, R1);

    await page.getByRole('link', { name: 'Settings', exact: true }).click();
    await page
      .getByRole('navigation', { name: 'Sections' })
      .getByRole('link', { name: 'Agents' })
      .click();
    await card('Agents').getByLabel('Tester').selectOption('');
    await card('Agents').getByLabel('Rounds of fixes').fill('5');
    await button('Save', card('Agents')).click();
    await sees('Saved', card('Agents'));
    const { settings } = await bloom.api(`/api/projects/${id}/settings`);
    expect([settings.tester, settings.maxAcceptanceRounds]).toEqual([undefined, 5]);
    expect(errors).toEqual([]);
  });
});
