import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, readConversation } from '@bloom/testing';
import { expect, it } from 'vitest';
import { call, eventually } from '../agents/fixtures/project.ts';
import { checkScreen } from './fixtures/browser.ts';
import { openDashboard, PICTURE, startWorkspace, typeInTerminal } from './fixtures/hands-on.ts';

// Bloom, Chromium, git, the shell and Claude Code are real. The model is a script.

const ROUNDING = {
  question: 'How should totals round?',
  header: 'Rounding',
  multiSelect: false,
  options: [
    { label: 'Half up', description: 'As a till does' },
    { label: 'Half even', description: 'As a bank does' },
  ],
};

/** Drops a file on `target`, or pastes it there. */
const giveFile = (target, how, { name, bytes }) =>
  target.evaluate(
    (element, { how, name, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      element.dispatchEvent(new (how === 'drop' ? DragEvent : ClipboardEvent)(how, options));
    },
    { how, name, bytes: [...bytes] },
  );

async function attachAndPermit(story) {
  const { page, button, sees, prompt, log, replies, model, standing } = story;
  await sees('Nothing has been said yet');
  await giveFile(prompt, 'drop', { name: 'rates.txt', bytes: Buffer.from('VAT is 20%\n') });
  await giveFile(prompt, 'paste', { name: 'image.png', bytes: PICTURE });
  const chips = page.getByRole('list', { name: 'Attachments' });
  await chips.getByText('rates.txt', { exact: true }).waitFor();
  await chips.getByRole('img', { name: 'image.png' }).waitFor();
  const rates = '.bloom/attachments/rates.txt';
  const { path: folder } = await story.workspace();
  expect(readFileSync(join(folder, '.bloom/attachments/image.png'))).toEqual(PICTURE);

  await page.getByLabel('Model').selectOption('sonnet');
  await page.getByLabel('Effort').selectOption('low');
  await eventually(async () => (await story.workspace()).sessions[0].effort).toBe('low');
  replies.push(
    call('Read', { file_path: join(folder, rates) }, { thinking: 'The rate is in the file.' }),
    call('Write', { file_path: join(folder, 'src/tax.js'), content: 'export const VAT = 0.2;\n' }),
    { text: 'The total now includes **VAT**. <img src=x>' },
  );
  await prompt.fill('Add tax to the total.');
  await prompt.press('Shift+Enter');
  await prompt.pressSequentially('Use this rate.');
  await prompt.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await checkScreen(page, 'composing');
  expect(await prompt.inputValue()).toBe('Add tax to the total.\nUse this rate.');
  await prompt.press('Enter');

  const rule = log.getByLabel('Rule');
  expect(await rule.inputValue()).toBe('Edit(src/tax.js)');
  expect(await page.getByRole('dialog').count()).toBe(0);
  expect(existsSync(join(folder, 'src/tax.js'))).toBe(false);
  expect(model.requests[0].model).toContain('sonnet');
  expect(readConversation(model.requests[0]).prompt).toContain(rates);
  await sees(rates, log);
  await log.locator('summary').filter({ hasText: /^Read/ }).click();
  await sees('VAT is 20%', log);
  await checkScreen(page, 'permission');
  await rule.selectOption('Edit(src/**)');
  expect(await log.getByText('"always" allows').count()).toBe(0);
  await button('Always allow in this session').click();
  await sees('The total now includes VAT. <img src=x>', log);
  await standing('Ready');
  expect((await story.workspace()).sessions[0].rules).toEqual(['Edit(src/**)']);
  expect(await log.innerText()).toMatch(
    /Add tax[^]*The rate is in the file[^]*Read[^]*Wrote[^]*Permission[^]*The total now/,
  );
}

async function removeTheRule({ page, button, sees, dialog, workspace }) {
  await button('1 rule').click();
  await sees('Edit(src/**)', dialog);
  await checkScreen(page, 'rules');
  await button('Remove Edit(src/**)').click();
  await sees('No rule is left', dialog);
  expect((await workspace()).sessions[0].rules).toEqual([]);
  await button('Close', dialog).click();
}

async function mentionAFileAndReadTheWork({ page, sees, prompt, log, ...story }) {
  const { path: folder } = await story.workspace();
  const file_path = join(folder, 'src/tax.js');
  const vat = 'export const VAT = 0.2;';
  const fails = String.raw`seq 30; printf '\033[31mFAIL\033[0m %s\n' $PWD/src/tax.js; exit 1`;
  story.replies.push(
    call('Read', { file_path }),
    call('Edit', { file_path, old_string: vat, new_string: `${vat}\nexport const TIP = 0.1;` }),
    call('Bash', { command: `cd ${folder} && ${fails}` }),
    { text: `I added a tip to ${file_path}.` },
  );
  await page.getByLabel('Permissions').selectOption('sandbox');
  await eventually(async () => (await story.workspace()).sessions[0].mode).toBe('sandbox');
  await prompt.pressSequentially('Add a tip to @tx');
  await page.getByRole('option', { name: 'tax.js src/', selected: true }).waitFor();
  await checkScreen(page, 'mention');
  await prompt.press('Enter');
  await prompt.pressSequentially('now');
  expect(await prompt.inputValue()).toBe('Add a tip to @src/tax.js now');
  await prompt.press('Enter');

  await sees('I added a tip to src/tax.js.', log);
  const edit = log.getByRole('group', { name: 'Changes to src/tax.js' }).last();
  await eventually(() => edit.locator('.added').allTextContents()).toEqual([
    '+export const TIP = 0.1;',
  ]);
  const command = log.getByRole('group', { name: 'Command' });
  await expect
    .poll(() => command.innerText())
    .toMatch(/^seq 30;[^]*Failed[^]*\nFAIL src\/tax\.js$/);
  const red = command.getByText('FAIL', { exact: true });
  expect(await red.evaluate((it) => getComputedStyle(it).color)).toBe('rgb(173, 42, 38)');
  expect(await log.innerText()).not.toMatch(new RegExp(`old_string|${folder}`));
  await story.standing('Ready');
  await checkScreen(page, 'work');
  await command.getByRole('button', { name: /^Show \d+ earlier lines/ }).click();
  await sees(/\b1\s+2\s+3\b/, command);
}

async function choose({ page, button, sees, prompt, log, replies, model, standing }) {
  replies.push(
    call('AskUserQuestion', { questions: [ROUNDING] }),
    { text: 'I will wait for your choice.' },
    { text: 'Totals round as a bank does.' },
  );
  await prompt.fill('Round the totals');
  await prompt.press('Control+Enter');
  await sees('I will wait for your choice.', log);
  await button('Half up', log).waitFor();
  await checkScreen(page, 'choice');
  await button('Half even', log).click();
  await sees('Totals round as a bank does.', log);
  expect(readConversation(model.requests.at(-1)).prompt).toContain('The answer: Half even');
  await standing('Ready');
}

async function stopAQuickPrompt({ page, button, sees, dialog, log, replies, ...story }) {
  await button('Quick prompts').click();
  await dialog.getByLabel('Name').fill('Tidy up');
  await dialog.getByLabel('Instruction').fill('Tidy everything, and take your time.');
  await button('Add').click();
  await button('Edit').waitFor();
  await checkScreen(page, 'quick-prompts');
  await button('Close', dialog).click();

  replies.push(() => new Promise(() => {}));
  await button('Tidy up').click();
  await eventually(() => replies).toEqual([]);
  await sees('Tidy everything, and take your time.', log);
  await button('Stop').waitFor();
  await checkScreen(page, 'working');
  await story.prompt.fill('Then add tips.');
  await button('Send').click();
  await sees('Queued', log);
  await story.prompt.fill('And round');
  await page.keyboard.press('Control+.');
  await sees('The turn was stopped', log);
  await eventually(() => story.prompt.inputValue()).toBe('Then add tips.\n\nAnd round');
  await story.prompt.fill('');
  await story.standing('Ready');
  expect((await story.workspace()).sessions[0].ending).toMatchObject({ outcome: 'stopped' });
}

async function talkInASecondSession({ page, button, sees, prompt, log, replies, model, ...story }) {
  await page.keyboard.press('Control+Shift+O');
  await sees('Nothing has been said yet');
  replies.push({ text: 'This is a fresh conversation.' });
  await prompt.fill('Who are you?');
  await button('Send').click();
  await sees('This is a fresh conversation.', log);
  expect(readConversation(model.requests.at(-1)).prompt).not.toContain('Round the totals');
  await story.standing('Ready');
  await button('Close Session 2').click();
  await sees('Totals round as a bank does.', log);
  await story.pick('New tab', 'Reopen Session 2');
  await sees('This is a fresh conversation.', log);
  await page.getByRole('button', { name: /^Session 1/ }).click();
  await page.waitForURL(`**?tab=${(await story.workspace()).layout.tabs[0].id}`);
}

async function useATerminal(story) {
  const { page, sees, card } = story;
  await story.pick('Arrange Session 1', 'New terminal to the right');
  const line = String.raw`echo by hand > note.txt; printf '\033[38;2;255;160;0m%s\033[0m\n' $((6*7))ok`;
  await typeInTerminal(story, line);
  const answer = card('Terminal').getByText('42ok', { exact: true });
  await eventually(() => answer.evaluate((it) => getComputedStyle(it).color)).toBe(
    'rgb(255, 160, 0)',
  );
  await page.keyboard.press('Shift+Escape');
  await page.keyboard.press('Shift+Tab');
  expect(await page.locator('.xterm:focus-within').count()).toBe(0);

  const width = async () => (await card('Terminal').boundingBox()).width;
  const half = await width();
  const { x, y } = await page.getByRole('separator', { name: /^Resize/ }).boundingBox();
  await page.mouse.move(x, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + 200, { steps: 4 });
  await page.mouse.up();
  await eventually(width).toBeCloseTo(half - 100, -1);

  // The layout, its sizes, the transcript and the shell all outlive the page.
  await page.reload();
  await sees('42ok', card('Terminal'));
  await eventually(width).toBeCloseTo(half - 100, -1);
  await sees('The turn was stopped', card('Session 1'));
  await checkScreen(page, 'terminal');
}

/** Were each of these to hold a connection, the browser would have none left for typing. */
async function splitFiveWays(story) {
  const { sees, card, replies } = story;
  for (const number of [3, 4, 5]) {
    await story.pick('Arrange Session 1', 'New session below');
    await sees('Nothing has been said yet', card(`Session ${number}`));
  }
  replies.push({ text: 'Heard from the bottom.' });
  const prompt = card('Session 3').getByRole('textbox', { name: 'Prompt' });
  await prompt.fill('Can you hear me?');
  await prompt.press('Enter');
  await sees('Heard from the bottom.', card('Session 3'));
  await typeInTerminal(story, 'echo $((6*8))ok');
  await sees('48ok', card('Terminal'));
  await story.standing('Ready');
}

async function closeABusyTerminal(story) {
  const { page, button, sees, card, dialog } = story;
  await typeInTerminal(story, `sh -c 'echo "read"y; sleep 1000'`);
  await sees(/^ready/, card('Terminal'));
  await story.pick('Arrange Terminal', 'Close');
  await sees('sleep 1000', dialog);
  await checkScreen(page, 'close-terminal');
  await button('Keep it open').click();
  await story.pick('Arrange Terminal', 'Close');
  await button('End it and close').click();
  await card('Terminal').waitFor({ state: 'detached' });
}

async function merge({ page, button, sees, card, shop, replies, model }) {
  await sees('2 files', page.getByRole('status', { name: 'Changes' }));
  await button('Review and merge').click();
  await sees('export const VAT = 0.2;', card('Review'));
  await sees('by hand', card('Review'));
  await checkScreen(page, 'changes');

  replies.push({ text: 'It is the rate in force.' });
  await button('Comment on line 1 of src/tax.js').click();
  await page.keyboard.type('Where is this from?');
  await button('Send review (1)').click();
  await page.getByLabel('Send it to').selectOption('Session 3');
  await button('Send', page.getByRole('dialog')).click();
  await sees('It is the rate in force.', card('Session 3'));
  expect(JSON.stringify(model.requests.at(-1))).toContain('On src/tax.js:1:');
  await page.locator('.top-bar').getByText('Ready', { exact: true }).waitFor();
  await button('Merge into main').click();
  await sees('Last merged into main');
  await sees(shop.git('rev-parse', 'main').slice(0, 7));
  expect(shop.git('ls-tree', '-r', '--name-only', 'main').split('\n')).toEqual([
    'README.md',
    'note.txt',
    'src/tax.js',
  ]);
}

describeWith('chromium', 'a session in the dashboard', (chromium) => {
  it('holds a conversation with Claude Code, and merges the work', async () => {
    const story = await openDashboard(chromium);
    await startWorkspace(story);
    await attachAndPermit(story);
    await removeTheRule(story);
    await mentionAFileAndReadTheWork(story);
    await choose(story);
    await stopAQuickPrompt(story);
    await talkInASecondSession(story);
    await useATerminal(story);
    await splitFiveWays(story);
    await closeABusyTerminal(story);
    await merge(story);
    expect(story.replies).toEqual([]);
    expect(story.errors).toEqual([]);
  }, 900_000);
});
