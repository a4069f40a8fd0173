import { describe, expect, it } from 'vitest';
import { givenTasks, SHOP } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';

const one = (task = {}, options = {}) => givenTasks([{ id: 'a', ...task }], options);
const feedback = (story) => story.runUntil('RunTurn a').input.brief.feedback;
const refusing = { result: { review: review(false) } };
const outage = { failure: { kind: 'environment', message: 'The network is down.' } };

describe('done means delivered', () => {
  it('takes work through every stage', () => {
    const story = one();
    const stages = ['RunTurn a', 'Verify a', 'ReviewChange a', 'AdvanceBranch'].map((name) => {
      const job = story.runUntil(name);
      if (job.type === 'RunTurn') story.begin(job);
      return story.task('a').stage;
    });
    story.run();

    expect(stages).toEqual(['working', 'verifying', 'in_review', 'merging']);
    expect(story.task('a')).toMatchObject({ status: 'done', commit: story.git.resolve('main') });
  });

  it("takes an agent's `bloom done` as a claim", () => {
    const story = one();
    const agent = story.agentOf(story.runUntil('RunTurn a'));

    expect(story.when('FinishTask', { task: 'a' }, agent)).toEqual(['DoneClaimed']);
    expect(story.task('a').status).toBe('in_progress');
  });

  it.each([
    [true, 'Exports orders.'],
    [undefined, 'Last words.'],
  ])(
    'names the part of a turn that failed, and where repeated is %s, reviews "%s"',
    (repeated, claim) => {
      const story = one();
      const agent = story.agentOf(story.runUntil('RunTurn a'));
      story.when('FinishTask', { task: 'a', summary: 'Exports orders.' }, agent);
      const failure = { kind: 'setup', part: "run the repo's hook", message: 'No network.' };
      story.finish('RunTurn a', { failure });
      expect(story.questions[0].text).toContain(
        "is stuck. Bloom could not run the repo's hook. No network.",
      );

      story.answer('retry');
      expect(feedback(story)).toEqual([]);
      story.finish('RunTurn a', { result: { summary: 'Last words.', repeated } });
      expect(story.runUntil('ReviewChange a').input.claim).toBe(claim);
    },
  );

  it('tells an agent that changed nothing so, and after the last attempt a person', () => {
    const story = one({}, { settings: { maxAttempts: 2 } });
    story.finish('RunTurn a', { patches: [] });
    expect(feedback(story)).toMatchObject([{ reason: 'no_change' }]);

    story.finish('RunTurn a', { patches: [] });
    expect(story.task('a')).toMatchObject({ status: 'blocked', attempts: 2 });
    expect(story.questions[0].text).toMatch(/failed in 2 attempts[^]*nothing changed/);
  });

  it('lets a task that checks another change nothing', () => {
    const story = givenTasks([
      { id: 'a', validatedBy: 'check' },
      { id: 'check', dependsOn: ['a'] },
    ]);
    story.finish('RunTurn check', { patches: [] });
    story.run();

    expect(story.all('TaskDone').at(-1)).toEqual({ task: 'check', how: 'nothing_to_merge' });
  });

  it('clears nothing away while a finished task waits to merge', () => {
    const story = one();
    const advance = story.runUntil('AdvanceBranch');
    const reason = 'Your checkout has edits to README.md.';
    story.deliver(
      story.world.report(advance, 'ReportWait', { reason, needsPerson: true }, 'obstacle'),
    );

    expect(story.waiting()).toEqual(['AdvanceBranch']);
    expect(story.task('a')).toMatchObject({ status: 'in_progress', waitingFor: reason });
    expect(story.project.needsPerson).toBe(true);
  });

  it('delivers to a named branch, and further only by merge_into', () => {
    const story = givenTasks([
      { id: 'a', branch: 'one' },
      { id: 'b', branch: 'other', mergeInto: 'main' },
    ]);
    story.run();

    const landed = ['one', 'other', 'main'].map((branch) => story.git.landed(branch));
    expect(landed).toEqual([['a'], ['b'], ['b']]);
  });

  it('runs steps in order, and hands in only after the last', () => {
    const steps = ['first', 'second'].map((id) => ({ id, instruction: id }));
    const story = one({ steps });

    expect(story.finish('RunTurn a')).toEqual([
      'JobSucceeded',
      'TurnEnded',
      'StepFinished',
      'JobRequested',
    ]);
    expect(story.runUntil('RunTurn a').input.brief.step).toBe(1);
    expect(story.finish('RunTurn a')).toEqual([
      'JobSucceeded',
      'TurnEnded',
      'WorkHandedIn',
      'JobRequested',
    ]);
  });
});

describe('rework', () => {
  it('sends back work that holds a secret, and lands it once no commit does', () => {
    const story = one();
    story.finish('RunTurn a', { patches: ['secret:key'] });

    expect(story.finish('ImportWork a')).toEqual([
      'JobSucceeded',
      'WorkImported',
      'WorkSentBack',
      'AttemptStarted',
      'JobRequested',
    ]);
    expect(story.job('RunTurn a').input.brief.feedback).toMatchObject([
      { reason: 'unsafe_commit' },
    ]);
    story.run();
    expect(story.git.landed()).toEqual(['a']);
    expect(story.git.secrets(story.git.resolve('main'))).toEqual([]);
  });

  it('keeps a workspace that a person has edited, with its branch, and says so', () => {
    const story = one();
    const { workspace } = story.runUntil('RemoveWorkspace a').input;
    story.world.workers.folderOf(workspace).edits.push('own:note');

    expect(story.finish('RemoveWorkspace a')).toEqual([
      'JobSucceeded',
      'WorkspaceRemoved',
      'NoticeRaised',
      'MessagePosted',
    ]);
    expect(story.notices().at(-1)).toBe(
      `The workspace of a stays at ${workspace.path}: Edited files\n\n\`bloom workspace archive ${workspace.id}\` lists all that it holds, and asks before clearing it.`,
    );
  });

  it("puts a failed setup in the agent's prompt", () => {
    const story = one({}, { repos: [{ ...SHOP, setup: 'npm ci' }] });
    story.finish('RunSetup a', { result: { passed: false, output: 'No lock file' } });

    expect(feedback(story)).toEqual([{ reason: 'setup_failed', text: 'No lock file' }]);
  });

  it('sends a failed verify back with its output, as a new attempt', () => {
    const story = one();
    story.finish('RunTurn a', { patches: ['bug:sum'] });

    expect(feedback(story)).toEqual([{ reason: 'verify_failed', text: 'sum fails' }]);
    story.run();
    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 2 });
  });

  it('stops at the cap when review finds something in every round', () => {
    const story = one({}, { settings: { maxReviewRounds: 2 } });
    story.finish('ReviewChange a', refusing);
    expect(feedback(story)[0].text).toMatch(/Quote commas/);
    story.finish('ReviewChange a', refusing);

    expect(story.waiting()).toEqual([]);
    expect(story.questions).toMatchObject([{ choices: ['retry', 'accept', 'cancel'], task: 'a' }]);

    story.answer('accept');
    story.run();
    expect(story.git.landed()).toEqual(['a']);
  });

  it("passes the owner's advice on with a retry", () => {
    const story = one({}, { settings: { maxAttempts: 1 } });
    story.finish('RunTurn a', { result: { outcome: 'failed', summary: 'Exit 1' } });
    story.answer('retry: use the other library');

    expect(feedback(story).at(-1)).toEqual({ reason: 'owner', text: 'use the other library' });
  });

  it('does not review the same refused work again', () => {
    const story = one();
    story.finish('ReviewChange a', refusing);
    story.finish('RunTurn a', { patches: [] });

    expect(feedback(story).at(-1).text).toMatch(/no change to the work that was sent back/);
  });

  it("ignores attempt 1's result during attempt 2", () => {
    const story = one();
    const late = story.world.perform(story.runUntil('RunTurn a'));
    story.when('ResetTask', { task: 'a' });
    story.runUntil('RunTurn a');
    const before = story.world.log.length;

    story.deliver(late);
    expect(story.task('a').attempts).toBe(2);
    expect(story.world.log).toHaveLength(before);
  });

  it('spends no attempt on the environment, waits longer each time, and then asks', () => {
    const story = one();
    const waits = Array.from({ length: 8 }, (_, before) => {
      story.finish('RunTurn a', outage);
      expect(story.world.jobs.at(-1).retry).toBe(before + 1);
      const minutes = (story.world.jobs.at(-1).at - story.world.now) / 60_000;
      expect(story.task('a').waitingFor).toMatch(/tries again from .*network is down/);
      story.wait(minutes);
      return Math.round(minutes * 60);
    });
    story.finish('RunTurn a', outage);

    expect(waits).toEqual([1, 2, 4, 8, 30, 60, 300, 900]);
    expect(story.task('a')).toMatchObject({ status: 'blocked', attempts: 1 });
    expect(story.questions[0].text).toMatch(/could not run claude-code, 9 times in a row/);
  });
});

describe('people', () => {
  it('holds the dependents of a checkpoint, and sends it back with a reason', () => {
    const story = givenTasks([
      { id: 'a', checkpoint: true },
      { id: 'b', dependsOn: ['a'] },
    ]);
    story.run();
    expect(story.task('a').stage).toBe('awaiting_client');

    story.answer('no');
    story.answer('Use tabs');
    expect(feedback(story)).toEqual([{ reason: 'owner', text: 'Use tabs' }]);

    story.run();
    expect(story.statuses()).toEqual({ a: 'in_progress', b: 'todo' });
    story.answer('yes');
    story.run();
    expect(story.git.landed()).toEqual(['a', 'b']);
  });

  it('asks before each merge under `merge: manual`', () => {
    const story = one({}, { settings: { merge: 'manual' } });
    story.run();

    expect(story.git.landed()).toEqual([]);
    expect(story.questions[0].text).toMatch(/Merge it into `main`\?/);
  });

  it('frees the seat of an agent that waits for a permission', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b' }], { settings: { maxAgents: 1 } });
    const permission = { call: 'c1', tool: 'Bash', description: 'docker build .' };
    story.finish('RunTurn a', { result: { outcome: 'needs_permission', permission } });
    story.run();
    expect(story.statuses()).toEqual({ a: 'in_progress', b: 'done' });

    story.answer('allow');
    const { input } = story.runUntil('RunTurn a');
    expect(input).toMatchObject({ attempt: 1, permission: { call: 'c1', allowed: true } });
  });

  it('lets no agent answer, or touch another task, or speak after its turn', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    story.when('Ask', { question: 'q1', agent: 'me', text: 'Which?' }, agent);

    expect(story.when('Answer', { question: 'q1', text: 'This' }, agent).code).toBe('forbidden');
    expect(story.when('FinishTask', { task: 'b' }, agent).code).toBe('forbidden');
    story.finish('RunTurn a');
    expect(story.when('AddNote', { task: 'a', text: 'Hi' }, agent).code).toBe('conflict');
  });

  it('gives an agent the answer to its question in another turn', () => {
    const story = one();
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    const asked = { type: 'choice', choices: ['CSV', 'TSV'], text: 'Which?' };
    story.when('Ask', { question: 'q1', agent: 'me', ...asked }, agent);
    story.run();

    expect(story.answer('XML').message).toBe('"XML" is not among the choices: CSV, TSV.');
    story.answer('tsv');
    expect(feedback(story)[0].text).toBe('You asked: Which?\nThe answer: TSV');
  });
});

it('cuts the workspace again for a task that is reset while a removal fails', () => {
  const story = one();
  story.runUntil('RemoveWorkspace a');
  story.when('ResetTask', { task: 'a' });
  story.finish('RemoveWorkspace a', outage);
  expect(story.waiting()).toEqual(['CutWorkspace a']);
});
