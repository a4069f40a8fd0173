import { join } from 'node:path';
import {
  describeWith,
  makeRepo,
  scriptProductOwner,
  startBloom,
  startMessagesServer,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { checkScreen, startChromium } from './fixtures/browser.ts';

// Bloom, git and the browser are real. The reviewer's model is scripted, and the agent is a shell script.

const RATES = Array.from({ length: 60 }, (_, n) => `export const rate${n + 1} = ${n + 1};\n`).join(
  '',
);

/** It asks first, then writes 300 files of 67 lines, and then does as the review says. */
const AGENT = `prompt=$(cat)
case "$prompt" in
*'Use cents'*)
  printf '%s\\n' "$prompt" > prompt.txt
  sed -i.old 's/rate30 = 0.3/rate30 = 3000/' src/tax.js && rm src/tax.js.old ;;
*'The answer: To even'*'The answer: Euros'*)
  sed -i.old 's/rate30 = 30/rate30 = 0.3/' src/tax.js && rm src/tax.js.old
  echo 'export {};' > client.gen.js
  mkdir -p tables
  for n in $(seq 100 397); do seq -f "row $n %g" 67 > tables/$n.txt; done ;;
*)
  bloom ask coder 'Round which way?' --type choice --choices Up,Down
  bloom ask coder 'Which currency?' --type choice --choices Euros,Pounds ;;
esac`;

/** Smooth means that the page holds what is in view, and not what there is. */
const FEW = 150;

async function answerTogether({ page, button }) {
  const question = (n) => page.getByRole('group', { name: `Question ${n}` });
  await question(2).getByLabel('Euros').check();
  await question(1).getByLabel('Other').check();
  await page.getByLabel('Your answer').fill('To even');
  await page.reload();
  await button('Send 2 answers').waitFor();
  await checkScreen(page, 'home-together');
  await button('Send 2 answers').click();
}

async function readTheDiff({ page, button, sees, diff }) {
  await sees('0 of 300 files viewed');
  await sees('+19,968');
  expect(await diff.getByRole('listitem').count()).toBeLessThan(FEW);
  expect(await button('client.gen.js', diff).count()).toBe(0);

  // The finding follows its line, in which only the number is marked.
  const finding = diff
    .getByRole('listitem')
    .filter({ has: page.getByRole('group', { name: 'Finding' }) });
  const line = finding.locator('xpath=preceding-sibling::li[1]');
  await expect.poll(() => line.locator('.word').allInnerTexts()).toEqual(['0.3']);
  await sees('export', line.locator('.hljs-keyword'));
  await button('Show more lines above, in src/tax.js').click();
  await sees('rate7 =', diff);
  await checkScreen(page, 'review');

  await page.getByLabel('Search the diff').fill('row 397 66');
  await sees('1 found');
  await page.keyboard.press('Enter');
  await sees('row 397 66', diff.locator('mark'));
  await button('client.gen.js', diff).and(page.locator('[aria-expanded=false]')).waitFor();
  await page.waitForURL(/file=tables%2F397\.txt/);
  await page.reload();
  await button('Comment on line 1 of tables/397.txt').waitFor();
  await page.getByLabel('Search the diff').fill('');
  await page.waitForURL((url) => !url.searchParams.has('find'));
}

async function comment({ page, button, sees, diff }) {
  await page
    .getByRole('list', { name: 'Files' })
    .getByRole('button', { name: /tax\.js/ })
    .click();
  await button('Comment on removed line 30 of src/tax.js').click();
  await page.keyboard.type('Why was <b>this</b> wrong?');
  await page.keyboard.press('Escape');

  // By keyboard: mark this file as viewed, and comment on the second line of the next.
  await page.keyboard.press('v');
  await sees('1 of 300 files viewed');
  for (const key of ['j', 'j', 'c']) await page.keyboard.press(key);
  await page.getByRole('textbox', { name: 'Comment on tables/100.txt:2' }).fill('Use cents');
  await page.reload();
  await sees('1 of 300 files viewed');
  await page
    .getByRole('list', { name: 'Files' })
    .getByRole('button', { name: /tax\.js/ })
    .click();
  await button('Side by side').click();
  await sees('Why was <b>this</b> wrong?', diff);
  await checkScreen(page, 'review-split');
  await button('Send review (2)').click();
  await sees('The task is queued again');
  await checkScreen(page, 'review-send');
  await button('Send').click();
}

describeWith('chromium', 'the review page', (chromium) => {
  it('takes comments on the lines of 300 files to the agent, and shows what it then changed', async () => {
    const owner = scriptProductOwner({
      review: ({ diff }) =>
        diff.includes('rate30 = 0.3') && 'src/tax.js:30 is a share, and the rest are not.',
    });
    const model = await startMessagesServer(owner);
    const bloom = await startBloom({
      env: { ANTHROPIC_API_KEY: 'sk-ant-test-key', ANTHROPIC_BASE_URL: model.url },
    });
    const repo = makeRepo({
      'src/tax.js': RATES,
      '.gitattributes': '*.gen.js linguist-generated\n',
    });
    const window = await (await startChromium(chromium))(bloom.server().url);
    const { page, errors, button, sees } = window;
    const story = { ...window, diff: page.getByRole('group', { name: 'Diff', exact: true }) };
    await page.goto((await bloom.api('/api/sign-in-links', {})).url);

    const { id } = await bloom.api('/api/projects', {
      name: 'shop',
      planFile: join(bloom.cwd, 'tasks.yaml'),
      repos: [{ name: 'shop', path: repo.path, verify: 'true' }],
      settings: {
        ...{ merge: 'manual', maxReviewRounds: 1, defaultAgent: 'coder' },
        agents: { coder: { kind: 'command', argv: ['sh', '-c', AGENT] } },
      },
    });
    const api = (path, body?) => bloom.api(`/api/projects/${id}${path}`, body);
    await expect.poll(async () => (await api('')).repos).toHaveLength(1);
    const tasks = [
      { id: 'tax', title: 'Add tax', repo: 'shop', acceptanceCriteria: ['It is taxed'] },
      { id: 'print', title: 'Print invoices', doneBy: 'person', dependsOn: ['tax'] },
    ];
    await api('/plan', { tasks });
    await api('/resume', {});
    await answerTogether(story);

    // What would destroy something asks first, and says what depends on it.
    await button('Cancel the task').click();
    await sees('1 task cannot start without it: “Print invoices”.');
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: 'Review the changes' }).click();
    await readTheDiff(story);
    await comment(story);

    await page.getByLabel('Since I last looked (2)').check();
    await sees('No longer in the change: 1 line that you saw.');
    await sees('0 of 301 files viewed');
    await button('Comment on line 30 of src/tax.js, which is new to you').waitFor();
    await sees('You, sent');

    // A comment that was never sent is not approved over unawares.
    await button('Approve').waitFor();
    await button('Comment on src/tax.js').click();
    await page.keyboard.type('Is this right?');
    await page.keyboard.press('Escape');
    await checkScreen(page, 'review-since');
    await button('Approve').click();
    await sees('1 comment that you have not sent');
    await button('Approve', page.getByRole('dialog')).click();
    await expect.poll(async () => (await api('/tasks/tax')).status).toBe('done');
    expect(repo.read('prompt.txt')).toContain(
      [
        'On src/tax.js:30 (a removed line):\n```\nexport const rate30 = 30;\n```\nWhy was <b>this</b> wrong?',
        'On tables/100.txt:2:\n```\nrow 100 2\n```\nUse cents',
      ].join('\n\n'),
    );

    await page.getByLabel('What to review').selectOption('The whole change');
    await sees('0 of 301 files viewed');
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Search' }).fill('go to home');
    await page.keyboard.press('Enter');
    const finished = page.getByRole('region', { name: 'Finished since you last looked' });
    await finished.getByRole('link', { name: 'Add tax' }).waitFor();
    await checkScreen(page, 'home-finished');
    await button('Mark as seen').click();
    await finished.waitFor({ state: 'detached' });
    expect(errors).toEqual([]);
  }, 900_000);
});
