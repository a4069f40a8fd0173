import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describeWith, makeRepo, readConversation, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { call, eventually, write } from '../agents/fixtures/project.ts';
import { checkScreen } from './fixtures/browser.ts';
import { openDashboard, PICTURE, typeInTerminal } from './fixtures/hands-on.ts';

// Bloom, both Chromiums, git and Claude Code are real. The model is a script.

async function startShopSite() {
  const site = createServer((request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(`<title>${request.url}</title><body style="margin:0"><form action="/search">
      <input name="q" style="width:200px;height:60px"></form><h1>The shop</h1>`);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.close().closeAllConnections());
  return `127.0.0.1:${site.address().port}`;
}

async function startOnlyOne({ page, button, sees, dialog, shop, api, errors, ...story }) {
  shop.git('branch', 'release');
  const typed = {
    'What should the agent do?': 'Make it look like this',
    'Git URL or full path': shop.path,
    'Base branch': 'release',
    'Setup command': 'cat ready.txt',
    Name: 'Cart tax',
  };
  const field = (label) => dialog.getByLabel(label, { exact: true });
  await button('New workspace').click();
  for (const [label, text] of Object.entries(typed)) await field(label).fill(text);
  await field('Permissions').selectOption('ask');
  await field('Model').selectOption('haiku');
  await page.keyboard.press('Escape');
  await page.reload();
  await button('New workspace').click();
  for (const [label, text] of Object.entries(typed))
    expect(await field(label).inputValue()).toBe(text);
  const picture = { name: 'mock.png', mimeType: 'image/png', buffer: await page.screenshot() };
  await dialog.locator('[type=file]').setInputFiles(picture);
  await checkScreen(page, 'new-repo');

  // Bloom takes the request, and a proxy loses its reply.
  await page.route('**/api/projects/*/workspaces', async (route) => {
    await route.fetch();
    await route.fulfill({ status: 500, json: { detail: 'The proxy gave up.' } });
  });
  await button('Start workspace').evaluate((it) => [it.click(), it.click()]);
  await sees('The proxy gave up.', dialog);
  await page.unrouteAll({ behavior: 'wait' });
  for (const error of errors.splice(0)) expect(error).toContain('status of 500');
  story.trouble.reply = { status: 401, error: 'invalid x-api-key' };
  await button('Start workspace').click();
  await page.waitForURL('**/p/*/w/*');
  expect((await api('/projects')).items).toHaveLength(1);
  expect((await api('/workspaces')).items).toMatchObject([
    { name: 'Cart tax', target: 'release', sessions: [{ model: 'haiku', mode: 'ask' }] },
  ]);
}

/** Setup fails, then the key is refused, and then the turn fails. Each is tried again where it shows. */
async function mendSetbacks({ page, button, sees, card, log, replies, model, ...story }) {
  await sees('Setup failed', card('Status'));
  await sees('key is missing or was refused', card('Status'));
  await expect
    .poll(() => log.getByRole('group', { name: 'Command' }).innerText())
    .toMatch(/^cat ready.txt\s+Failed[^]*No such file/);
  await sees('Waiting for a key that works', log);
  await eventually(() => log.getByRole('img', { name: 'mock.png' }).count()).toBe(1);
  await story.standing('Needs you');
  await checkScreen(page, 'setbacks');
  writeFileSync(join((await story.workspace()).path, 'ready.txt'), 'All set\n');
  await button('Run it again').click();
  await sees('All set', log);
  await card('Status').getByText('Setup failed').waitFor({ state: 'detached' });

  story.trouble.reply = { status: 400, error: 'Malformed.' };
  await button('Try again', card('Status')).click();
  await sees('The turn failed', log);
  story.trouble.reply = undefined;
  replies.push({ text: 'It looks like that now.' });
  await button('Try again', log).click();
  await sees('It looks like that now.', log);
  expect(readConversation(model.requests.at(-1)).prompt).toContain('.bloom/attachments/mock.png');
  await story.standing('Ready');
  await log.getByRole('img', { name: 'mock.png' }).last().click();
  await story.dialog.getByRole('img', { name: 'mock.png' }).waitFor();
  await checkScreen(page, 'enlarged');
  await page.keyboard.press('Escape');

  await button('New workspace').click();
  await story.dialog.getByLabel('Base branch').selectOption('release');
  await checkScreen(page, 'known-repo');
  await page.keyboard.press('Escape');
}

async function printTheMcpCommand({ page, button, sees, card, dialog }) {
  await page.getByRole('link', { name: 'Account' }).click();
  await button('Show the command').click();
  await sees('would commit the token', card('MCP'));
  const command = card('MCP').locator('code');
  const first = await command.innerText();
  expect(first).toMatch(/^claude mcp add --scope user /);
  await button('Regenerate token').click();
  await button('Regenerate token', dialog).click();
  await eventually(() => command.innerText()).not.toBe(first);
  await button('Codex').click();
  await sees(/^codex mcp add /, card('MCP'));
  await command.scrollIntoViewIfNeeded();
  await checkScreen(page, 'mcp');
  await page.getByRole('link', { name: /Cart tax/ }).click();
}

/** The agent calls one of Bloom's MCP tools, and then says `text`. */
async function haveTheAgent({ prompt, replies }, tool, input, text) {
  replies.push(call(`mcp__bloom_workspace__${tool}`, input), { text });
  await prompt.fill(`Use ${tool}`);
  await prompt.press('Enter');
}

async function browseBesideTheAgent(story) {
  const { page, button, sees, card, log, model, standing } = story;
  const pane = (await story.workspace()).layout.selected;
  await haveTheAgent(story, 'pane_split', { pane, direction: 'right', kind: 'browser' }, 'Opened.');
  await sees('No page is open', card('Browser'));
  const site = await startShopSite();
  const { project } = await story.workspace();
  await story.bloom.ok(['config', 'set', 'grants.network', site, '--project', project]);
  await page.getByLabel('Address').fill(site);
  await page.keyboard.press('Enter');
  await card('Browser')
    .getByRole('img', { name: '/' })
    .click({ position: { x: 20, y: 20 } });
  await page.keyboard.type('tea\n');
  await card('Browser').getByRole('img', { name: '/search?q=tea' }).waitFor();
  await expect
    .poll(() => page.getByLabel('Address').inputValue())
    .toBe(`http://${site}/search?q=tea`);
  await standing('Ready');

  await haveTheAgent(story, 'browser_text', {}, 'I have read it.');
  await sees('wants to read the text of', log);
  await checkScreen(page, 'browser');
  await button('Allow', log).click();
  await sees('I have read it.', log);
  expect(readConversation(model.requests.at(-1)).results.at(-1).text).toContain('The shop');

  await story.pick('Arrange Browser', 'Rename');
  await page.getByRole('textbox', { name: 'Name' }).fill('Preview');
  await button('Save').click();
  await card('Preview').waitFor();
  await standing('Ready');
}

async function seeAPicture(story) {
  writeFileSync(join((await story.workspace()).path, 'cart.png'), PICTURE);
  await haveTheAgent(story, 'media_show', { path: 'cart.png', caption: 'The cart' }, 'There.');
  const shown = story.log.getByRole('img', { name: 'The cart' });
  await eventually(() => shown.evaluate((image) => image.naturalWidth)).toBe(1);
  await story.sees('There.', story.log);
  await story.standing('Ready');
  await story.pick('Arrange Preview', 'Close');
  await story.card('Preview').waitFor({ state: 'detached' });
}

async function archiveAndRestore(story) {
  const { page, button, sees, dialog, shop, pick, standing } = story;
  const { path, branch } = await story.workspace();
  await pick('Workspace actions', 'Rename');
  await page.getByRole('textbox', { name: 'Name' }).fill('Pictures');
  await button('Save').click();
  await page.getByRole('heading', { name: 'Pictures' }).waitFor();

  writeFileSync(join(path, 'draft.txt'), 'Nowhere else\n');
  await pick('Workspace actions', 'Archive');
  await button('Archive', dialog).click();
  await sees('draft.txt', dialog);
  expect(existsSync(join(path, 'draft.txt'))).toBe(true);
  await checkScreen(page, 'archive');
  writeFileSync(join(path, 'draft.txt'), 'Written since\n');
  await button('Destroy it and archive').click();
  await sees('This is not what you said yes to', dialog);
  expect(existsSync(join(path, 'draft.txt'))).toBe(true);
  await button('Destroy it and archive').click();
  await standing('Archived');
  expect(existsSync(path)).toBe(false);
  await sees('Archived workspaces (1)');
  await sees('The cart', story.log);
  await checkScreen(page, 'archived');
  await button('Arrange Session 1').click();
  await button('Rename', page.getByRole('group', { name: 'Arrange Session 1' })).waitFor();
  expect(await page.getByRole('button', { name: /^New (tab|session|terminal)/ }).count()).toBe(0);
  await page.keyboard.press('Escape');

  await button('Restore').click();
  await standing('Ready');
  await pick('Workspace actions', 'Archive');
  await page.getByLabel('Delete the branch').check();
  await button('Archive', dialog).click();
  await sees('Nothing was deleted', dialog);
  await button('Destroy it and archive').click();
  await sees(`${branch} was deleted.`);
  expect(shop.git('branch', '--list', branch)).toBe('');
  expect(await button('Restore').count()).toBe(0);
}

async function hideTheProject({ page, button, api }) {
  const [{ name }] = (await api('/projects')).items;
  const listed = page.getByRole('navigation', { name: 'Bloom' }).getByRole('link', { name });
  await page.getByRole('main').getByRole('link', { name }).click();
  await page.getByRole('region', { name: 'Archive' }).getByText('Pictures').waitFor();
  expect(await button('Restore').count()).toBe(0);
  await checkScreen(page, 'workspaces');
  await page.getByRole('link', { name: 'Settings' }).click();
  await button('Hide').click();
  await listed.waitFor({ state: 'detached' });
  await page.getByRole('link', { name: /^Home/ }).click();
  await page.getByRole('main').getByRole('link', { name }).waitFor();
  await page.getByRole('button', { name: /^Search/ }).click();
  await page.getByRole('option', { name }).click();
  await page.getByRole('switch', { name: /hidden projects/ }).check();
  await listed.first().waitFor();
  await checkScreen(page, 'hidden');
}

async function stepIntoATask({ page, button, sees, card, bloom, replies, dialog }) {
  const outside = join(scratchFolder(), 'greeting');
  replies.push(
    call('Bash', { command: 'cat README.md' }),
    write(outside, { text: 'I will write the greeting.' }),
  );
  const repo = makeRepo({ 'README.md': '# Hello\n' });
  const { id } = await bloom.json(['new', 'greet people', '--repo', repo.path, '--yes']);
  await page.getByRole('link', { name: /Do only/ }).waitFor();
  await page.goto(`${bloom.server().url}/p/${id}/details?task=only`);
  await dialog.getByRole('link', { name: 'Open workspace' }).click();
  await sees('I will write the greeting.', page.getByRole('group', { name: 'Transcript' }));
  await sees('# Hello', page.getByRole('group', { name: 'Command' }));
  await sees('Instructions from Bloom');
  await sees(outside, card('Status'));
  await checkScreen(page, 'task-workspace');
  await button('Open a terminal').click();
  await typeInTerminal({ page, card }, 'cat README.md');
  await sees('# Hello', card('Terminal'));
  await page.keyboard.type('exit 3\n');
  await sees('The shell ended with code 3');
  await button('Start another').click();
  await page.getByText('The shell ended with code 3').waitFor({ state: 'detached' });
}

describeWith('chromium', 'a workspace in the dashboard', (chromium) => {
  it('follows its agent’s tools, is archived and restored, and may be a task’s', async () => {
    const story = await openDashboard(chromium);
    await startOnlyOne(story);
    await mendSetbacks(story);
    await printTheMcpCommand(story);
    await browseBesideTheAgent(story);
    await seeAPicture(story);
    await archiveAndRestore(story);
    await hideTheProject(story);
    await stepIntoATask(story);
    expect(story.errors).toEqual([]);
  }, 900_000);
});
