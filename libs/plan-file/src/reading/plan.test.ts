import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check, planOf, problemsIn, specsOf } from '../fixtures/plans.ts';
import { TEMPLATE } from '../template.ts';

const CLEAN = `tasks:
  - id: "007"
    title: Схема
    status: in_progress
  - id: 路由
    title: Routes
    depends_on: ["007"]
    checkpoint: true
`;

describe('a file as people save it', () => {
  it.each(
    Object.entries({
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      'a BOM': `\uFEFF${CLEAN}`,
      'numeric ids': CLEAN.replaceAll('"007"', '007'),
      'one dependency': CLEAN.replace('["007"]', '007'),
      'empty values': `${CLEAN}    instructions:\n    repo: ""\n    steps: ~\n    status:\n`,
      'In Progress': CLEAN.replace('in_progress', 'In Progress'),
      done_pending_merge: CLEAN.replace('in_progress', 'done_pending_merge'),
      yes: CLEAN.replace('true', 'Yes'),
      anchors: `x-gate: &gate { checkpoint: true }\n${CLEAN.replace('checkpoint: true', '<<: *gate')}`,
      'document marks': `---\n${CLEAN}...\n`,
      'kept keys': `${CLEAN}    session_id: 12\n    started_at: 2026-01-02T03:04:05Z\n`,
    }),
  )('reads the same with %s', (_, text) => {
    expect(problemsIn(text)).toEqual([]);
    expect(planOf(text).tasks).toEqual(planOf(CLEAN).tasks);
  });

  it("reads the template, and the manual's example", () => {
    const page = readFileSync(new URL('../../../../docs/plan-files.md', import.meta.url), 'utf8');
    expect(planOf(TEMPLATE['tasks.yaml']).tasks).toEqual([]);
    expect(specsOf(/```yaml\n([^]*?)```/.exec(page)[1])['add-login'].mergeInto).toBe('main');
  });
});

describe('problems', () => {
  it('are all reported at once, each with its line and a hint', () => {
    const problems = problemsIn(`tasks:
  - { id: add-users, title: A, depends_on: b }
  - { id: b, title: B, depends_on: add-users }
  - { id: c, title: C, depends_on: [add-user] }
  - { id: c, title: Again }
  - { id: d, title: D, checkpoint: perhaps }
  - { id: e, title: E, repo: api, branch: "my branch" }
  - { id: f, title: F, depend_on: e }
  - { id: g, title: G, repo: web }
  - { id: h }
`);
    expect(problems).toEqual(
      [
        /:2:\d+: error: .*cycle: add-users → b → add-users/,
        /:4:\d+: error: .*Did you mean "add-users"/,
        /:5:\d+: error: .*already used on line 4/,
        /:6:\d+: error: .*Write true or false/,
        /:7:\d+: error: .*git refuses "my branch"/,
        /:8:\d+: warning: .*Did you mean "depends_on"/,
        /:9:\d+: warning: .*not cloned yet.*bloom repo sync/,
        /:10:\d+: error: .*title: This is missing/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it.each([
    ['', 'has no "tasks:"'],
    ['# Top\rtasks:\r  - id: a\r    title: A\r', 'CR alone'],
    [
      'tasks: [{ id: ａｂｃｄ, title: A }, { id: z, title: Z, depends_on: abcd }]',
      'Did you mean "ａｂｃｄ"',
    ],
    ['git:\n  push_to_remote:\u00a0true\ntasks:', ':2:1: error: This line has a no-break space'],
    ['- id: a', 'Write keys and values'],
    ['tasks:\n\t- id: a', 'Indent with spaces'],
    ['tasks:\n  - id: a\n    title: [CHECKPOINT] Look', 'in quotes'],
    ['tasks: [{ id: a, title: A, repo: api, branch: x, worktree: y }]', 'mean the same thing'],
    ['tasks: [{ id: a, title: A, repo: api, branch: x, merge_into: x/y }]', 'also has "x"'],
    [
      'tasks: [{ id: a, title: A, subtasks: [{ id: b, title: B, depends_on: a }] }]',
      'after its subtask',
    ],
  ])('refuse %j', (text, message) => {
    expect(check(text).plan).toBeNull();
    expect(problemsIn(text).join('\n')).toContain(message);
  });

  it.each([
    [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, ':1:1: error: This line is a Markdown code fence'],
    [
      `${CLEAN}<<<<<<< HEAD\n    status: done\n=======\n    status: todo\n>>>>>>> theirs\n`,
      ':9:1: error: This line marks a git conflict',
    ],
  ])('name only the cause where it derails the parser: %#', (text, message) => {
    for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
      expect(check(saved).plan).toBeNull();
      expect(problemsIn(saved)).toEqual([expect.stringContaining(message)]);
    }
  });

  it('warn of text that a # cuts short, and not of comments', () => {
    const text = `tasks:
  - id: a #first
    title: Fix #12
    instructions: Colour the
      heading #fff
    acceptance_criteria:
      - Posts to #general
      - "Closes #13" #quoted
      - Is quick # a comment
  - id: b
    title: Port to C#
    instructions: |
      See #14
`;
    expect(problemsIn(text)).toEqual(
      ['3:16', '5:15', '7:18'].map((at) =>
        expect.stringContaining(`:${at}: warning: The text ends here`),
      ),
    );
    expect(specsOf(text).a.title).toBe('Fix');
  });

  it('name the limit that a file is over', () => {
    const tasks = (count) =>
      `tasks:\n${Array.from({ length: count }, (_, n) => `- {id: t${n}, title: T}\n`).join('')}`;
    const levels = Array.from(
      { length: 30 },
      (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`,
    );
    expect(planOf(tasks(5000)).tasks).toHaveLength(5000);
    expect(problemsIn(tasks(5001))).toEqual([expect.stringContaining('limit of 5,000 tasks')]);
    expect(problemsIn('#'.repeat(5 * 2 ** 20 + 1))).toEqual([
      expect.stringContaining('limit of 5 MB'),
    ]);
    expect(problemsIn(`x-0: &a0 text\n${levels.join('')}tasks:`)).toEqual([
      expect.stringContaining('5 MB'),
    ]);
  });

  it('are returned, never thrown, wherever a file is damaged', () => {
    const damage = fc.constantFrom(
      '',
      ':',
      '- ',
      '[',
      '}',
      '*a',
      '&a ',
      '\n',
      '"',
      '? ',
      '!x ',
      '<<: ',
      '|',
    );
    const cuts = fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(8), damage), { maxLength: 3 });
    fc.assert(
      fc.property(cuts, (list) => {
        const text = list.reduce(
          (old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut),
          CLEAN,
        );
        const { plan, problems } = check(text);
        expect(plan === null).toBe(problems.some(({ severity }) => severity === 'error'));
      }),
      { seed: 3, numRuns: 1000 },
    );
  });
});

describe('what a task means', () => {
  it("gives subtasks their parent's place and dependencies, and the parent theirs", () => {
    const specs = specsOf(`tasks:
  - { id: first, title: First, validation_task_id: check }
  - id: parent
    title: Parent
    repo: api
    branch: feature
    agent_name: lane
    depends_on: first
    subtasks: [{ id: child, title: Child }, { id: away, title: Away, repo: web }]
  - { id: check, title: "[CHECKPOINT] Look" }
`);
    expect(specs.parent).toMatchObject({ doneBy: 'group', dependsOn: ['first', 'child', 'away'] });
    expect(specs.child).toMatchObject({
      repo: 'api',
      branch: 'feature',
      agentName: 'lane',
      dependsOn: ['first'],
    });
    expect(specs.away).toMatchObject({ repo: 'web', branch: undefined });
    expect(specs.check).toMatchObject({ doneBy: 'person', dependsOn: ['first'] });
  });

  it.each(['web', './repos/web', '../repos/web/', 'repos\\web', 'repos/web/main'])(
    'finds the repo %s',
    (repo) => {
      expect(specsOf(`tasks: [{ id: a, title: A, repo: '${repo}' }]`).a.repo).toBe('web');
    },
  );
});
