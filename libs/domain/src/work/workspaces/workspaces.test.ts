import { panesOf, ProjectSettings } from '@bloom/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { givenTasks, MODEL, SHOP, Story } from '../../fixtures/story.ts';
import { earlierStarts, workspaceViews } from '../../index.ts';

const workspace = 'w-1';
const EDITED = { kind: 'edited', text: 'Files are edited.', items: ['a.js'] };
const PERMISSION = {
  call: 'c1',
  tool: 'Bash',
  description: 'npm i',
  rules: ['Bash(npm i)', 'Bash'],
};
const asksLeave = { result: { outcome: 'needs_permission', permission: PERMISSION } };

const viewOf = (story) => workspaceViews(story.state)[0];
const sessionOf = (story, at = 0) => viewOf(story).sessions[at];
const named = (story, at = 0) => ({
  workspace: viewOf(story).id,
  session: sessionOf(story, at).id,
});
const send = (story, text, at = 0) => story.when('SendPrompt', { ...named(story, at), text });
const arrange = (story, id, change) =>
  story.when('ChangeLayout', { workspace: viewOf(story).id, id, change });
const openChat = (story, id) => arrange(story, id, { action: 'open', kind: 'chat' });

function givenWorkspace(repo = SHOP) {
  const story = new Story();
  const settings = ProjectSettings.parse({ model: MODEL });
  story.when('StartProject', { name: 'Shop', repos: [repo], settings });
  story.when('StartWorkspace', { workspace, prompt: 'Fix the cart' });
  return story;
}

function givenWork() {
  const story = givenWorkspace();
  story.run();
  return story;
}

describe('a workspace started by hand', () => {
  it('is cut and set up, takes its prompt, and has its work saved in the repo', () => {
    const story = givenWorkspace({ ...SHOP, setup: 'npm ci' });
    expect(viewOf(story).waitingFor).toBe('Waiting for the repo shop to be opened.');
    story.finish('RunSetup', { result: { passed: false, output: 'No lock file' } });
    expect(story.job('RunTurn').input.brief).toMatchObject({
      prompt: { text: 'Fix the cart', number: 1 },
      setupFailure: 'No lock file',
    });
    story.run();
    expect(viewOf(story)).toMatchObject({
      name: 'Fix the cart',
      status: 'ready',
      waitingFor: null,
    });
    expect(story.git.branches.has(viewOf(story).branch)).toBe(true);
    expect(story.all('TasksPlanned')).toEqual([]);
  });

  it('says that setup failed until it has run again, and tells its agent once', () => {
    const story = givenWorkspace({ ...SHOP, setup: 'npm ci' });
    story.finish('RunSetup', { result: { passed: false, output: 'No lock file' } });
    story.run();
    send(story, 'Go on');
    expect(story.job('RunTurn').input.brief.setupFailure).toBeUndefined();
    expect(viewOf(story).setupFailure).toBe('No lock file');

    // It waits for the turn, which has the folder.
    expect(story.when('RerunSetup', { workspace })).toEqual(['SetupRequested']);
    expect(story.when('RerunSetup', { workspace })).toEqual([]);
    story.run();
    expect(story.all('SetupRan').map(({ passed }) => passed)).toEqual([false, true]);
    expect(viewOf(story)).toMatchObject({ status: 'ready', setupFailure: null });
  });

  it('is cut from the branch that was chosen, and merges into that each time', () => {
    const story = givenWork();
    const { branches } = story.git;
    const main = branches.get('main');
    branches.set('release', main);
    story.when('StartWorkspace', { workspace: 'w-2', base: 'release', prompt: 'Mend it' });
    expect(story.job('CutWorkspace').input).toMatchObject({ target: 'release', base: 'release' });
    for (const text of ['More', 'Still more']) {
      const before = branches.get('release');
      const [{ id: session }] = workspaceViews(story.state)[1].sessions;
      story.when('SendPrompt', { workspace: 'w-2', session, text });
      story.run();
      story.when('MergeWorkspace', { workspace: 'w-2' });
      story.run();
      expect(branches.get('release')).not.toEqual(before);
    }
    expect(branches.get('main')).toEqual(main);
    expect(workspaceViews(story.state)[1]).toMatchObject({ target: 'release', status: 'ready' });
  });

  it('keeps the prompt of a failed turn for another try, until the next is sent', () => {
    const story = givenWorkspace();
    story.finish('RunTurn', { result: { outcome: 'failed', summary: 'It stalled.' } });
    expect(sessionOf(story).failedPrompt).toEqual({ text: 'Fix the cart', attachments: [] });
    send(story, 'Go on');
    expect(sessionOf(story).failedPrompt).toBeNull();
  });

  it('asks again for what a removed rule had allowed', () => {
    const story = givenWorkspace();
    story.finish('RunTurn', asksLeave);
    story.answer('always');
    story.run();
    const rule = { ...named(story), rule: 'Bash(npm i)' };
    expect(story.when('RemoveRule', rule)).toEqual(['RuleRemoved']);
    expect(story.when('RemoveRule', rule)).toEqual([]);
    send(story, 'Again');
    expect(story.job('RunTurn').input.brief.rules).toEqual([]);
  });

  it('is refused whole for an unknown repo or agent', () => {
    const story = givenWork();
    const start = (data) => story.when('StartWorkspace', { workspace: 'w-2', ...data });
    expect(start({ repo: 'api' }).message).toBe("Name one of the project's repos: shop.");
    expect(start({ agent: 'nobody' }).message).toContain('no agent "nobody"');
    expect(workspaceViews(story.state)).toHaveLength(1);
  });

  it('answers to the same request after a rename, and not to one with another name', () => {
    const story = givenWork();
    const prompt = 'Fix the cart';
    story.when('StartWorkspace', { workspace: 'w-2', prompt, name: 'Second try' });
    story.when('RenameWorkspace', { workspace, name: 'Cart' });
    story.when('RenameWorkspace', { workspace: 'w-2', name: 'Basket' });
    const found = (more) => earlierStarts(story.state, { prompt, ...more }).map(({ id }) => id);
    expect(found({})).toEqual([workspace]);
    for (const name of ['Second try', 'Basket']) expect(found({ name })).toEqual(['w-2']);
    for (const other of [{ name: 'Third' }, { prompt: 'Fix it' }, { repo: 'api' }])
      expect(found(other)).toEqual([]);
  });

  it("can be started by a session's agent, in no freer mode than its own", () => {
    const story = givenWorkspace();
    const agent = { ...story.agentOf(story.runUntil('RunTurn')), task: 'session' };
    const start = () => story.when('StartWorkspace', { workspace: 'w-2', mode: 'sandbox' }, agent);
    story.when('ConfigureSession', { ...named(story), mode: 'plan' });
    expect(start().message).toContain('plan mode');
    story.when('ConfigureSession', { ...named(story), mode: 'ask' });
    start();
    expect(workspaceViews(story.state)[1].sessions).toMatchObject([{ mode: 'ask' }]);
  });

  it("cannot be started by a task's agent", () => {
    const story = givenTasks([{ id: 'a' }]);
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    expect(story.when('StartWorkspace', { workspace }, agent).message).toContain("A task's agent");
  });

  it('merges through verify, review and the queue, stays open, and can merge again', () => {
    const story = givenWork();
    story.when('MergeWorkspace', { workspace });
    expect(story.when('MergeWorkspace', { workspace })).toEqual([]);
    expect(story.job('RunTurn merge-fix-the-cart').input.agent).toBeNull();
    expect(viewOf(story).status).toBe('merging');
    story.run();
    expect(story.all('WorkVerified')).toHaveLength(1);
    expect(story.all('WorkReviewed')).toHaveLength(1);
    expect(viewOf(story)).toMatchObject({
      status: 'ready',
      commit: story.git.branches.get('main'),
      path: '/work/w-1',
    });

    send(story, 'And the till');
    story.when('MergeWorkspace', { workspace });
    expect(story.waiting()).toEqual(['RunTurn']);
    story.run();
    expect(story.all('TaskDone').map(({ how }) => how)).toEqual(['merged', 'merged']);
  });

  it("goes to its session's agent when verify fails", () => {
    const story = givenWorkspace();
    story.finish('RunTurn', { patches: ['bug:cart'] });
    story.when('MergeWorkspace', { workspace });
    story.finish('Verify merge-fix-the-cart');
    expect(story.job('RunTurn merge-fix-the-cart').input).toMatchObject({
      agent: { name: 'claude-code' },
      brief: { feedback: [{ reason: 'verify_failed' }] },
    });
  });
});

describe('sessions', () => {
  it('take turns, and say whose turn they wait for', () => {
    const story = givenWorkspace();
    story.runUntil('RunTurn');
    openChat(story, 'second');
    send(story, 'Write a test', 1);
    expect(story.waiting()).toEqual(['RunTurn']);
    expect(sessionOf(story, 1).waitingFor).toBe('Waiting for the turn of Session 1 to end.');
    story.finish('RunTurn');
    expect(story.runUntil('RunTurn').input.brief.session).toBe('second');
  });

  it('keep their own settings', () => {
    const story = givenWork();
    openChat(story, 'second');
    story.when('ConfigureSession', { ...named(story, 1), effort: 'high', mode: 'ask' });
    send(story, 'Think hard', 1);
    expect(story.job('RunTurn').input.brief).toMatchObject({ effort: 'high', mode: 'ask' });
    expect(sessionOf(story, 0)).toMatchObject({ effort: null, mode: 'sandbox' });
  });

  it.each([
    ['allow', true, []],
    ['deny: use pnpm', false, []],
    ['always', true, ['Bash(npm i)']],
    ['always: Bash', true, ['Bash']],
  ])('go on with the same prompt after "%s", holding no slot meanwhile', (text, allowed, rules) => {
    const story = givenWorkspace();
    story.finish('RunTurn', asksLeave);
    story.run();
    expect(sessionOf(story)).toMatchObject({ status: 'waiting', queued: [] });
    story.answer(text);
    expect(story.job('RunTurn').input).toMatchObject({
      permission: { call: 'c1', allowed },
      brief: { rules, prompt: { number: 1 } },
    });
  });

  it('take no rule that was not offered, and no permission from a member', () => {
    const story = givenWorkspace();
    story.finish('RunTurn', asksLeave);
    story.when('SetMember', { account: 'sam', role: 'member' });
    expect(story.answer('always: Write').code).toBe('invalid');
    const answer = { question: story.questions[0].question, text: 'allow' };
    expect(story.when('Answer', answer, { kind: 'person', id: 'sam' }).code).toBe('forbidden');
  });

  it('record a stop, which ends the turn and gives back what was queued', () => {
    const story = givenWorkspace();
    const turn = story.runUntil('RunTurn');
    const queued = { text: 'Then this', attachments: ['.bloom/attachments/cart.png'] };
    story.when('SendPrompt', { ...named(story), ...queued });
    expect(story.when('StopTurn', named(story))).toEqual(['JobCancelled', 'TurnStopped']);
    expect(story.all('TurnStopped')[0].queued).toEqual([queued]);
    expect(story.world.cancelled.has(turn.id)).toBe(true);
    expect(story.deliver(story.world.perform(turn))).toEqual([]);
    expect(sessionOf(story)).toMatchObject({ status: 'idle', ending: { outcome: 'stopped' } });
    expect(story.when('StopTurn', named(story))).toEqual([]);
  });

  it('give back the first prompt too, unless an agent has had it', () => {
    const givenBack = (story) => {
      story.when('StopTurn', named(story));
      return story.all('TurnStopped')[0].queued.map(({ text }) => text);
    };
    expect(givenBack(givenWorkspace())).toEqual(['Fix the cart']);

    const asking = givenWorkspace();
    asking.finish('RunTurn', asksLeave);
    expect(givenBack(asking)).toEqual([]);
  });

  it("start as the workspace's newest session is set, without its rules", () => {
    const story = givenWorkspace();
    story.finish('RunTurn', asksLeave);
    story.answer('always');
    const settings = { model: 'opus', effort: 'high', mode: 'ask' };
    story.when('ConfigureSession', { ...named(story), ...settings });
    openChat(story, 'second');
    expect(sessionOf(story, 1)).toMatchObject({ ...settings, rules: [] });

    story.when('ConfigureSession', { ...named(story, 1), mode: 'plan' });
    arrange(story, '', { action: 'close', pane: 'second' });
    openChat(story, 'third');
    expect(sessionOf(story, 2)).toMatchObject({ ...settings, mode: 'plan' });
  });

  it("keep the mode but not the model when the last one's agent has left the config", () => {
    const story = new Story();
    const agents = { mine: { kind: 'acp', argv: ['mine'] } };
    const settings = ProjectSettings.parse({ model: MODEL });
    story.when('StartProject', { name: 'Shop', repos: [SHOP], settings: { ...settings, agents } });
    const wanted = { agent: 'mine', model: 'mine-2', effort: 'low', mode: 'plan' };
    story.when('StartWorkspace', { workspace, ...wanted });
    story.when('Configure', { settings, repos: [SHOP], guidance: '' });
    openChat(story, 'second');
    expect(sessionOf(story, 1)).toMatchObject({ ...wanted, agent: 'claude-code', model: null });
  });

  it('are told an answer that came after their turn', () => {
    const story = givenWorkspace();
    const agent = { ...story.agentOf(story.runUntil('RunTurn')), task: 'session:x' };
    const asked = { question: 'q-1', agent: 'a', text: 'Which?', type: 'choice' };
    story.when('Ask', { ...asked, choices: ['red', 'blue'] }, agent);
    expect(story.questions[0]).toMatchObject(named(story));
    story.run();
    story.answer('blue');
    expect(story.job('RunTurn').input.brief.prompt.text).toBe(
      'You asked: Which?\nThe answer: blue',
    );
  });

  it('let an agent arrange its own workspace alone, and never merge it', () => {
    const story = givenWorkspace();
    const agent = { ...story.agentOf(story.runUntil('RunTurn')), task: 'session:x' };
    story.when('StartWorkspace', { workspace: 'w-2' });
    const rename = (id) => story.when('RenameWorkspace', { workspace: id, name: 'Cart' }, agent);
    expect(rename('w-1')).toEqual(['WorkspaceRenamed']);
    expect(rename('w-2').code).toBe('forbidden');
    expect(story.when('MergeWorkspace', { workspace }, agent).code).toBe('forbidden');
  });

  it('stop at the budget', () => {
    const story = givenWorkspace();
    story.spend(story.runUntil('RunTurn'), 60);
    expect(story.waiting()).toEqual([]);
    expect(sessionOf(story).waitingFor).toContain('The project has used');
  });

  it('show a failure that trying again would not mend', () => {
    const story = givenWorkspace();
    story.finish('RunTurn', { failure: { kind: 'setup', message: 'Install claude.' } });
    expect(sessionOf(story).ending).toEqual({ outcome: 'failed', text: 'Install claude.' });
    send(story, 'Again');
    expect(story.waiting()).toEqual(['RunTurn']);
  });
});

describe('archiving', () => {
  const archive = (story, how = {}) => story.when('ArchiveWorkspace', { workspace, ...how });

  it('lists a turn and waits, and by force stops it', () => {
    const story = givenWorkspace();
    story.runUntil('RunTurn');
    expect(archive(story)).toEqual(['WorkspaceKept']);
    expect(viewOf(story).atStake).toMatchObject([{ kind: 'turn', items: ['Session 1'] }]);
    expect(archive(story, { force: true })).toEqual([
      'JobCancelled',
      'TurnStopped',
      'ArchiveRequested',
      'JobRequested',
    ]);
    expect(story.waiting()).toEqual(['ArchiveWorkspace']);
  });

  it('still names what the folder holds, once told only to end the turn', () => {
    const story = givenWorkspace();
    story.runUntil('RunTurn');
    expect(archive(story, { confirm: true })).toEqual(['WorkspaceKept']);
    expect(archive(story, { confirm: true })).toEqual([
      'JobCancelled',
      'TurnStopped',
      'ArchiveRequested',
      'JobRequested',
    ]);
    expect(story.state.workspaces[workspace].archiving.force).toBe(false);
    story.finish('ArchiveWorkspace', { result: { removed: false, atStake: [EDITED] } });
    expect(viewOf(story)).toMatchObject({ archived: false, atStake: [EDITED] });
    archive(story, { confirm: true });
    expect(story.job('ArchiveWorkspace').input.confirmed).toEqual([EDITED]);
  });

  it('names the queued prompts, and asks again about one that came after the list', () => {
    const story = givenWorkspace();
    story.runUntil('RunTurn');
    send(story, 'Then tips');
    archive(story);
    expect(viewOf(story).atStake.map(({ items }) => items)).toEqual([['Session 1'], ['Then tips']]);
    send(story, 'Then tips');
    expect(archive(story, { confirm: true })).toEqual(['WorkspaceKept']);
    story.finish('RunTurn');
    expect(archive(story, { confirm: true })).toContain('ArchiveRequested');
  });

  it("takes a yes for the list that was read, and not for another caller's newer one", () => {
    const story = givenWork();
    const look = (atStake) => {
      archive(story);
      story.finish('ArchiveWorkspace', { result: { removed: false, atStake } });
    };
    look([EDITED]);
    look([{ ...EDITED, items: ['thesis.md'] }]);
    archive(story, { confirm: true, listed: [EDITED] });
    expect(story.job('ArchiveWorkspace').input.confirmed).toEqual([EDITED]);
  });

  it('lists what the host finds, and leaves the workspace in use', () => {
    const story = givenWork();
    archive(story);
    expect(send(story, 'More').code).toBe('conflict');
    story.finish('ArchiveWorkspace', { result: { removed: false, atStake: [EDITED] } });
    expect(viewOf(story)).toMatchObject({ status: 'ready', atStake: [EDITED] });
  });

  it('tells the host which heads have landed, and deletes only the branch that was judged', () => {
    const story = givenWork();
    story.when('MergeWorkspace', { workspace });
    story.run();
    const head = story.git.branches.get(viewOf(story).branch);
    archive(story, { deleteBranch: true });
    expect(story.job('ArchiveWorkspace').input.merged).toEqual([head]);
    expect(story.runUntil('TidyBranches').input.merged).toBe(head);
    story.finish('TidyBranches', { result: { deleted: [viewOf(story).branch] } });
    expect(viewOf(story)).toMatchObject({ archived: true, branchDeleted: true, path: null });
  });

  it('is undone from the branch, with the sessions, or says why it cannot be', () => {
    const story = givenWork();
    archive(story);
    story.run();
    story.when('RestoreWorkspace', { workspace });
    expect(story.job('CutWorkspace').input.restoring).toBe(true);
    story.finish('CutWorkspace', { failure: { kind: 'setup', message: 'The branch is gone.' } });
    expect(viewOf(story)).toMatchObject({ archived: true, problem: expect.stringMatching(/gone/) });
    story.when('RestoreWorkspace', { workspace });
    story.run();
    expect(viewOf(story)).toMatchObject({ status: 'ready', problem: null, sessions: [{}] });
  });
});

describe("a task's workspace", () => {
  it('goes with its task, if nobody has been in it', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('RunTurn a');
    expect(viewOf(story)).toMatchObject({ startedBy: 'task', task: 'a', status: 'working' });
    story.run();
    expect(workspaceViews(story.state)).toEqual([]);
  });

  it("takes a person's prompt between the task's turns, and then stays", () => {
    const steps = [1, 2].map((n) => ({ id: `s${n}`, instruction: 'Go on' }));
    const story = givenTasks([{ id: 'a', steps }]);
    story.runUntil('RunTurn a');
    openChat(story, 'mine');
    send(story, 'Use tabs');
    expect(sessionOf(story).waitingFor).toBe('Waiting for a, which is at work here.');
    story.finish('RunTurn a');
    story.finish('ImportWork a');
    expect(story.waiting()).toEqual(['RunTurn']);
    expect(story.task('a').waitingFor).toContain('a session in its workspace');
    story.run();
    expect(story.statuses()).toEqual({ a: 'done' });
    expect(viewOf(story).status).toBe('ready');
  });
});

describe('the layout', () => {
  it('splits to the right and down, and selects the tab that takes a closed one’s place', () => {
    const story = givenWork();
    const chat = sessionOf(story).id;
    arrange(story, 't', { action: 'split', pane: chat, direction: 'right', kind: 'terminal' });
    arrange(story, 'b', { action: 'split', pane: 't', direction: 'down', kind: 'browser' });
    openChat(story, 'c');
    const ids = ({ columns }) => columns.map((column) => column.map(({ id }) => id));
    expect(viewOf(story).layout.tabs.map(ids)).toEqual([[[chat], ['t', 'b']], [['c']]]);
    arrange(story, '', { action: 'close', pane: 'c' });
    expect(viewOf(story).layout.selected).toBe(chat);
    expect(arrange(story, '', { action: 'close', pane: 'c' }).message).toContain('t (Terminal)');
  });

  it('never has an empty column or tab, or a selection that is not there', () => {
    const step = fc.record({
      action: fc.constantFrom('open', 'split', 'close', 'select'),
      direction: fc.constantFrom('right', 'down'),
      pick: fc.nat(),
    });
    const property = fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
      const story = givenWorkspace();
      for (const [n, { pick, ...change }] of steps.entries()) {
        const one = (items) => items[pick % items.length]?.id ?? 'none';
        const before = viewOf(story).layout;
        const aim = { pane: one(panesOf(before)), tab: one(before.tabs), kind: 'terminal' };
        arrange(story, `p${n}`, { ...change, ...aim });
        const { tabs, selected } = viewOf(story).layout;
        expect(tabs.flatMap(({ columns }) => [columns, ...columns])).not.toContainEqual([]);
        expect(tabs.length > 0 ? tabs.map(({ id }) => id) : [null]).toContain(selected);
      }
    });
    fc.assert(property, { seed: 9, numRuns: 40 });
  });
});
