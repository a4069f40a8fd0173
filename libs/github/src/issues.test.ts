import { describe, expect, it } from 'vitest';
import { shop, task } from './fixtures/shop.ts';

describe('an issue', () => {
  it('is made once, follows its draft, and costs no write while that stays the same', async () => {
    const { repo, bloom, writes } = await shop();
    const milestone = (await bloom.ensureMilestone(task({ title: 'First' }))).number;
    const draft = task({
      key: 'p 1/--> é+&',
      milestone,
      labels: { type: 'feature', status: 'ready' },
    });
    const made = await Promise.all([bloom.ensureIssue(draft), bloom.ensureIssue(draft)]);
    expect(made).toMatchObject([
      { number: 1, created: true },
      { number: 1, created: false },
    ]);
    expect(repo.labelsOn(1)).toEqual(['status:ready', 'type:feature']);

    const next = { ...draft, title: 'Add a cart', body: 'Holds more.' };
    await bloom.ensureIssue(next);
    expect(repo.item(1)).toMatchObject({
      title: 'Add a cart',
      body: expect.stringMatching(/^Holds more\.\n\n<!--/),
      milestone: { title: 'First' },
    });
    const before = writes();
    await bloom.ensureIssue(next);
    expect(writes()).toBe(before);
  });

  it("keeps people's edits, field by field", async () => {
    const { repo, bloom, ada } = await shop();
    await bloom.ensureIssue(task({ body: 'One.\nTwo.' }));
    ada.editIssue(1, {
      title: 'Basket!',
      body: `${repo.item(1).body}\nA note.`.replaceAll('\n', '\r\n'),
    });
    expect((await bloom.ensureIssue(task({ title: 'Cart', body: 'Three.' }))).kept).toEqual([
      'title',
    ]);
    expect(repo.item(1)).toMatchObject({
      title: 'Basket!',
      body: expect.stringMatching(/^Three\.\n\n<!--.*-->\nA note\.$/),
    });

    ada.editIssue(1, { body: repo.item(1).body.replace('Three.', 'Mine.') });
    expect((await bloom.ensureIssue(task({ body: 'Four.' }))).kept).toEqual(['title', 'body']);
    expect(repo.item(1).body).toMatch(/^Mine\./);

    ada.editIssue(1, { body: 'No marker.' });
    expect(await bloom.ensureIssue(task({ number: 1 }))).toMatchObject({ created: false });
    expect(repo.issues()).toMatchObject([{ body: 'No marker.' }]);
  });

  it("is not mistaken for a stranger's copy, or for one whose text quotes its marker", async () => {
    const { repo, bloom } = await shop();
    await bloom.ensureIssue(task());
    const { body } = repo.item(1);
    repo.as('bloom').editIssue(1, { body: 'Gone.' });
    repo.as('stranger').openIssue({ title: 'Copy', body });
    await bloom.ensureIssue(task({ key: 'other', body: `\`\`\`\n${body}\n\`\`\`\n${body}` }));
    expect(await bloom.ensureIssue(task())).toMatchObject({ number: 4, created: true });
  });

  it('is found past the first hundred, closed, and on a page that is new since the last look', async () => {
    const { repo, bloom, connect } = await shop();
    for (let count = 0; count < 200; count++) repo.as('bloom').openIssue({ title: `Old ${count}` });
    await bloom.readState();
    await connect().ensureIssue(task());
    await bloom.setIssueState(201, 'not_planned');
    expect(await bloom.ensureIssue(task())).toMatchObject({ number: 201, created: false });
    expect(repo.item(201)).toMatchObject({ state: 'closed', state_reason: 'not_planned' });
  });

  it("changes only Bloom's own labels and the assignees that it names", async () => {
    const { repo, bloom, ada } = await shop();
    ada.call('issues/create-label', {}, { name: 'Status:Ready' });
    await bloom.ensureIssue(
      task({ labels: { type: 'feature', status: 'ready', eng: 'x/y'.repeat(30) } }),
    );
    ada.label(1, 'urgent', 'type:bug');
    ada.editIssue(1, { assignees: ['ada'] });

    await bloom.setLabels(1, { type: 'chore', status: 'working', eng: null });
    await bloom.setLabels(1, { status: 'done' });
    expect(repo.labelsOn(1)).toEqual(['status:done', 'type:bug', 'type:chore', 'urgent']);
    expect(await bloom.assign(1, { add: ['grace', 'reader', 'stranger'] })).toEqual({
      refused: ['stranger'],
    });
    await bloom.assign(1, { remove: ['reader'] });
    expect(repo.item(1).assignees).toEqual(['ada', 'grace']);
  });

  it('links to what blocks it, once, where the server can', async () => {
    const { github, repo, bloom } = await shop();
    for (const key of ['a', 'b', 'c']) await bloom.ensureIssue(task({ key }));
    await bloom.ensureBlockedBy(3, [1]);
    expect(await bloom.ensureBlockedBy(3, [1, 2])).toBe(true);
    expect(repo.item(3).blockedBy.map(({ number }) => number)).toEqual([1, 2]);
    github.fail('issues/list-dependencies-blocked-by', { status: 404 });
    expect(await bloom.ensureBlockedBy(2, [1])).toBe(false);
  });

  it('is made without its milestone where a person has deleted that', async () => {
    const { repo, bloom } = await shop();
    const { number } = await bloom.ensureMilestone(task());
    repo.milestones.pop();
    await bloom.ensureIssue(task({ milestone: number }));
    expect(repo.issues().map(({ milestone }) => milestone)).toEqual([undefined]);
  });

  it('fits however long its text is', async () => {
    const { repo, bloom } = await shop();
    const draft = task({ title: '🌼'.repeat(300), body: '@ada 🌼 '.repeat(20_000) });
    await bloom.ensureIssue(draft);
    expect(await bloom.ensureIssue(draft)).toMatchObject({ created: false, kept: [] });
    expect(repo.item(1).body).toContain('Cut here');
  });
});

it('finds its comment among many, and rewrites it', async () => {
  const { repo, bloom, ada } = await shop();
  ada.openIssue({ title: 'Busy' });
  for (let count = 0; count < 120; count++) ada.comment(1, 'More.');
  const { id } = await bloom.ensureComment(1, { key: 'state', body: 'Working.' });
  expect(await bloom.ensureComment(1, { key: 'state', body: 'Done.' })).toMatchObject({
    id,
    created: false,
  });
  expect(repo.item(1).comments.slice(120)).toMatchObject([
    { body: expect.stringMatching(/^Done\./) },
  ]);
});

it("renames and closes its milestone, and leaves a person's of the same title alone", async () => {
  const { repo, bloom, ada } = await shop();
  const shown = () => repo.milestones.map(({ title, state }) => `${title}: ${state}`);
  ada.call('issues/create-milestone', {}, { title: 'MVP', state: 'closed' });
  const { number } = await bloom.ensureMilestone(task({ title: 'MVP' }));
  await bloom.ensureMilestone(task({ title: 'MVP' }));
  expect(shown()).toEqual(['MVP: closed', 'MVP (2): open']);
  await bloom.setMilestoneState(number, 'closed');
  await bloom.ensureMilestone(task({ title: 'Launch' }));
  expect(shown()).toEqual(['MVP: closed', 'Launch: closed']);
});

it("ticks a checklist, Bloom's or a person's, and Bloom's text stays its own", async () => {
  const { repo, bloom, ada } = await shop();
  const list = '- [ ] Tells @ada\n- [ ] Fixes #4\n- [ ] Is quick';
  const ticks = ['Tells @ada', 'Fixes  #4'].map((text) => ({ text, ticked: true }));
  const boxes = (number) => repo.item(number).body.match(/\[.\]/g).join('');
  const { number } = await bloom.ensureIssue(task({ body: list }));
  const hers = ada.openIssue({ title: 'Mine', body: list.replaceAll('\n', '\r\n') });

  for (const each of [number, hers]) await bloom.tick(each, ticks);
  expect([number, hers].map(boxes)).toEqual(['[x][x][ ]', '[x][x][ ]']);
  await bloom.tick(hers, [{ text: 'Tells @ada', ticked: false }]);
  expect(boxes(hers)).toBe('[ ][x][ ]');
  expect(await bloom.ensureIssue(task({ body: 'Anew.' }))).toMatchObject({ number, kept: [] });
});

it('keeps the words that a comment tells a person to type, and still mentions nobody', async () => {
  const { repo, bloom, ada } = await shop();
  ada.openIssue({ title: 'Yours' });
  await bloom.ensureComment(1, { key: 'how', body: 'Write `Closes #1`, @ada.' });
  expect(repo.item(1).comments[0].body).toMatch(/^Write `Closes #1`, @\u2060ada\./);
});
