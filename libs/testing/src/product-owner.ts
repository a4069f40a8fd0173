import { readConversation } from './messages-server.ts';

/** Which of the Product Owner's jobs a Messages request is, or null for an engineer's. */
export const jobOf = (request) =>
  /^# Job: (\w+)$/m.exec(readConversation(request).system)?.[1] ?? null;

/** The text of each of a request's fenced blocks of this name. */
export function blocksNamed(request, name) {
  const block = new RegExp(`<(${name}-[0-9a-f]{12})>\\n([^]*?)\\n</\\1>`, 'g');
  return [...readConversation(request).prompt.matchAll(block)].map(([, , text]) => text);
}

/** The text of a request's first fenced block of this name, such as `diff`, or null. */
export const blockOf = (request, name) => blocksNamed(request, name)[0] ?? null;

/** Gives `json` as the asker wants it: as text for the SDK, as a tool call for Claude Code. */
export function structuredReply(request, json) {
  const name = 'StructuredOutput';
  return readConversation(request).tools.includes(name)
    ? { tool: { name, input: json } }
    : { json };
}

/** `prdReply('Orders export as CSV', 'Fields are quoted')` has R1 and R2. */
export const prdReply = (...requirements) => ({
  title: 'Scripted PRD',
  summary: 'A PRD from a script.',
  goals: ['Do what was asked'],
  nonGoals: [],
  assumptions: [],
  requirements: requirements.map((text, index) => ({ id: `R${index + 1}`, text })),
});

const tasksOf = (tasks) =>
  Object.entries(tasks).map(([id, task]) => ({
    id,
    title: `Do ${id}`,
    kind: 'feature',
    instructions: `Build ${id}.`,
    existing: [],
    acceptanceCriteria: [`${id} works`],
    dependsOn: [],
    paths: [],
    milestone: 'm1',
    requirements: ['R1'],
    ...task,
  }));

/** `planReply({a: {}, b: {dependsOn: ['a']}}, {verify})`. A task serves R1 unless it says otherwise. */
export const planReply = (tasks, rest = {}) => ({
  summary: 'A plan from a script.',
  milestones: [{ id: 'm1', title: 'First milestone', goal: 'It works' }],
  tasks: tasksOf(tasks),
  setup: null,
  verify: 'node --test',
  ...rest,
});

/** Only what changes: `revisionReply({requirements: {R2: 'New words'}, tasks: {a: {}}})`. */
export const revisionReply = ({ requirements = {}, tasks = {}, ...rest } = {}) => ({
  requirements: Object.entries(requirements).map(([id, text]) => ({ id, text })),
  dropped: [],
  overview: null,
  milestones: [],
  tasks: tasksOf(tasks),
  retired: [],
  summary: 'A change from a script.',
  ...rest,
});

/** No decision or, given a `title` at least, one that binds R1 unless it says otherwise. */
export const decisionReply = (rationale?) => ({
  judgement: 'A judgement from a script.',
  rationale: rationale
    ? {
        context: 'A choice had to be made.',
        decision: `${rationale.title}.`,
        alternatives: 'The other way.',
        consequences: 'Later work keeps to it.',
        affects: { requirements: ['R1'], paths: [] },
        supersedes: [],
        ...rationale,
      }
    : null,
});

/** `studiesReply('Tabs', 'Wizard')` has A and B, and recommends A. */
export const studiesReply = (...names) => ({
  points: ['Layout'],
  studies: names.map((name, index) => ({
    id: 'ABCDE'[index],
    name,
    summary: `${name}, from a script.`,
    answers: [`It is laid out as ${name}.`],
    wireframe: `<svg viewBox="0 0 40 30"><rect width="${index + 1}" height="9"/></svg>`,
    scene: null,
  })),
  reason: 'A reason from a script.',
  recommended: 'A',
});

/** Approves the change in `request` or, given a `fault`, fails its first criterion for that. */
export const reviewReply = (request, fault?) => ({
  criteria: JSON.parse(blockOf(request, 'criteria')).map(({ number }) =>
    fault && number === 1
      ? { number, evidence: fault, met: false }
      : { number, evidence: 'It is in the diff.', met: true },
  ),
  findings: [],
  summary: fault || 'It does what was asked.',
});

/** One finding for all the checks in `request`: the product is at fault, unless `finding` says otherwise. */
export function findingsReply(request, finding = {}) {
  const checks = blocksNamed(request, 'check').map((check) => JSON.parse(check).id);
  const { fault = 'product' } = finding;
  const fix = {
    ...{ title: 'Mend it', instructions: 'Mend it.', existing: [], paths: [] },
    acceptanceCriteria: ['It is mended'],
    ...finding.fix,
  };
  const reason = 'A reason from a script.';
  return {
    findings: [{ checks, reason, fault, ...finding, fix: fault === 'product' ? fix : null }],
  };
}

/** Claude Code holds a reply to its schema, in which no field may be left out. */
const withObserve = (reply) => ({
  ...reply,
  requirements: reply.requirements.map((requirement) => ({ observe: '', ...requirement })),
});

function sortMessage(request, { changes, answers }) {
  const said = blockOf(request, 'message') ?? '';
  const about = blockOf(request, 'addressed-to');
  const open = JSON.parse(blockOf(request, 'questions') ?? '[]').filter(({ id, type }) =>
    about ? id === about : type !== 'todo',
  );
  if (Object.hasOwn(answers, said)) {
    const answer = { quote: said, hasAdvice: false, ...answers[said] };
    return { intent: 'answer', question: open.at(-1)?.id, answer };
  }
  const approval = open.findLast(({ type }) => type === 'approval');
  if (Object.hasOwn(changes, said))
    return { intent: 'change', question: about && (approval?.id ?? null) };
  return approval && !said.endsWith('?')
    ? { intent: 'change', question: approval.id }
    : { intent: 'question' };
}

/**
 * A script for `startMessagesServer` that plays the Product Owner, and gives null to anyone else:
 *
 *     const owner = scriptProductOwner({
 *       prd: ['Orders export as CSV'],
 *       plan: { writer: {}, route: { dependsOn: ['writer'] } },
 *       review: ({ task, diff }) => task === 'writer' && !diff.includes('quote') && 'No quoting',
 *     });
 *     await startMessagesServer((request) => owner(request) ?? engineer(request));
 *
 * `review` returns the fault that sends a change back, or nothing. `questions` are asked once.
 * `changes` maps a message of the owner's to what `revisionReply` takes, and `answers` maps one to the
 * `{choice, hasAdvice?}` that it gives the open question. Any other message is a change to an open
 * approval, unless it ends in "?", and otherwise a question.
 * `decision({approved, onRecord, feedback})` returns what `decisionReply` takes, and `specialist({role, task,
 * diff})` a list of findings `{text, path?, line?}`. A check that fails gets a fix.
 */
export function scriptProductOwner({
  questions = [],
  prd = ['It works'],
  plan = { only: {} },
  setup = null,
  verify = 'node --test',
  review = null,
  changes = {},
  answers = {},
  decision = null,
  specialist = null,
} = {}) {
  const replies = {
    Clarify: (request) => {
      const asked = blockOf(request, 'conversation')?.includes('"product-owner"');
      const mayOffer = JSON.stringify(request).includes('Ideas that need no PRD');
      return { questions: asked ? [] : questions, ...(mayOffer && { fix: null }) };
    },
    WritePrd: () => withObserve(prdReply(...prd)),
    WritePlan: (request) =>
      planReply(plan, {
        setup,
        verify,
        ...(blockOf(request, 'feedback') && { changesPrd: false }),
      }),
    ReviewChange: (request) => {
      const task = JSON.parse(blockOf(request, 'task')).id;
      const round = JSON.parse(blockOf(request, 'earlier-reviews') ?? '[]').length + 1;
      return reviewReply(request, review?.({ task, round, diff: blockOf(request, 'diff') ?? '' }));
    },
    DrawStudies: () => studiesReply('Tabs', 'Wizard'),
    TrackProgress: (request) => {
      const { milestones, workLeft } = JSON.parse(blockOf(request, 'progress'));
      const finished = milestones.filter(({ openTasks }) => openTasks === 0).map(({ id }) => id);
      return { finished, settled: !workLeft };
    },
    ReviewMilestone: () => ({ summary: 'The milestone is built.' }),
    JudgeFailures: (request) => findingsReply(request),
    Converse: (request) => ({
      question: null,
      answer: null,
      settings: [],
      reply: 'A scripted answer.',
      ...sortMessage(request, { changes, answers }),
    }),
    RevisePlan: (request) =>
      withObserve(revisionReply(changes[JSON.parse(blockOf(request, 'request')).at(-1)])),
    ProposeDecision: (request) => {
      const onRecord = JSON.parse(blockOf(request, 'on-record') ?? '[]');
      const [approved, feedback] = [blockOf(request, 'approved'), blockOf(request, 'feedback')];
      return decisionReply(decision?.({ approved, onRecord, feedback }));
    },
    ReviewAsSpecialist: (request) => {
      const [, role] = /Give your (\w+) review/.exec(readConversation(request).prompt);
      const task = JSON.parse(blockOf(request, 'task')).id;
      const found = specialist?.({ role, task, diff: blockOf(request, 'diff') ?? '' }) || [];
      const findings = found.map((finding) => ({ path: null, line: null, ...finding }));
      return { findings, summary: `A scripted ${role} review.` };
    },
    DraftFile: () => ({ document: null, reply: 'A scripted answer.' }),
  };
  return (request) => {
    const job = jobOf(request);
    return job && structuredReply(request, replies[job](request));
  };
}
