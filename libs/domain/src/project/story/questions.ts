// What people were asked, and what they said.
import type { QuestionPurpose } from '@bloom/contracts';
import { code } from '../../kernel/wording.ts';
import type { Question } from '../../records/questions/questions.ts';
import {
  list,
  plain,
  say,
  type Scene,
  type Tellers,
  warning,
  withoutInstructions,
  type Words,
} from './sentences.ts';

const DOCUMENTS = new Map([
  ['prd', 'the PRD'],
  ['plan', 'the plan'],
  ['fix', 'the small fix'],
]);

/** What an approval is of, where its yes has an event of its own that tells of it. */
function draftOf({ type, purpose }: Question, scene: Scene): Words | undefined {
  if (purpose.kind === 'sign_off' || purpose.kind === 'change') return scene.task(purpose.task);
  if (type !== 'approval') return undefined;
  if (purpose.kind === 'proposal') return 'the change of plan';
  if (purpose.kind === 'decision') {
    const title = scene.before.decisions.draft?.title;
    return title ? `the decision “${title}”` : 'the decision';
  }
  const run = purpose.kind === 'lifecycle' ? scene.before.runs.lifecycle : undefined;
  const node = run?.graph.nodes[run.node ?? ''];
  return node?.type === 'human' ? DOCUMENTS.get(node.show ?? '') : undefined;
}

/** To follow "asked". Unset where only the question's own text can say. */
function topicOf(purpose: QuestionPurpose, scene: Scene): Words | undefined {
  switch (purpose.kind) {
    case 'stuck':
    case 'blocked':
      return say`what to do about ${scene.task(purpose.task)}`;
    case 'failed_checks':
      return say`what to do about the failed checks of ${scene.task(purpose.task)}`;
    case 'stranded':
      return say`what to do about the tasks that need ${scene.task(purpose.cancelled)}`;
    case 'sign_off_reason':
      return say`what should change in ${scene.task(purpose.task)}`;
    case 'checkpoint':
      return say`whether ${scene.task(purpose.task)} is done`;
    case 'adoption':
      return say`whether to take on ${scene.task(purpose.task)}`;
    case 'permission':
      return say`whether the agent on ${scene.task(purpose.task)} may use ${purpose.permission.tool}`;
    case 'hosts':
      return say`whether to open ${list(purpose.hosts.map(code))} to the sandbox`;
    case 'budget':
      return 'whether to raise the budget';
    case 'daily_budget':
      return 'whether to raise the daily budget';
    case 'credential':
      return 'what to do about the refused key';
    case 'red_base':
    case 'base_command':
      return `what to do about ${code(purpose.branch)}, which fails`;
    case 'behind':
      return `whether to bring ${code(purpose.branch)} up to date`;
    case 'failed':
      return say`what to do about ${scene.requirement(purpose.requirement)}, which fails`;
    case 'trouble':
      return 'what to do about a step that kept failing';
    default:
      return undefined;
  }
}

/** These belong to a session's or a tool's own exchange, and not to the project's story. */
const PRIVATE = ['session_permission', 'consent'];
/** The answers to these have events of their own. */
const TOLD_OTHERWISE = ['hosts', 'budget', 'failed'];

/** A choice and what was said with it, as in "retry: use the other library". */
function partsOf(answer: string, { choices }: Question) {
  const choice = choices.find((each) => answer === each || answer.startsWith(`${each}: `));
  return { choice, detail: choice === undefined ? answer : answer.slice(choice.length + 2) };
}

function askerOf({ askedBy }: Question, scene: Scene): Words {
  if (askedBy === 'product-owner') return 'The Product Owner';
  return askedBy === 'bloom' ? 'Bloom' : scene.agent(askedBy);
}

export const ofQuestions: Tellers = {
  MessagePosted: ({ author, by, text, unheard }, scene) =>
    author === 'owner' &&
    unheard &&
    plain(say`${by ? scene.person(by) : scene.who} wrote to the Product Owner.`, text),

  QuestionAsked(asked, scene) {
    const { type, purpose, text, document, task } = asked;
    // A blocked task has just been told of, with its reason.
    if ([...PRIVATE, 'stuck', 'blocked'].includes(purpose.kind)) return;
    const asker = askerOf(asked, scene);
    const draft = draftOf(asked, scene);
    if (draft) {
      const summary = purpose.kind === 'proposal' && scene.before.proposal?.draft?.summary;
      return plain(say`${asker} asked for approval of ${draft}.`, summary);
    }
    const topic = topicOf(purpose, scene);
    const about = task === undefined ? '' : say` about ${scene.task(task)}`;
    if (purpose.kind === 'asked') return warning(say`${asker} asked a question${about}.`, text);
    if (purpose.kind === 'lifecycle' && type === 'open')
      return plain(say`${asker} had questions.`, document ?? text);
    const why = purpose.kind === 'permission' ? purpose.permission.description : text;
    if (type === 'todo')
      return warning(say`Bloom waited for a person${about}.`, withoutInstructions(why));
    const needsWhy = !topic || ['trouble', 'permission'].includes(purpose.kind);
    const sentence = say`${asker} asked ${topic ?? ['a question', about]}.`;
    return warning(sentence, needsWhy && withoutInstructions(why));
  },

  QuestionAnswered({ question, answer, by }, scene) {
    const asked = scene.before.questions.open.find((open) => open.question === question);
    if (!asked || [...PRIVATE, ...TOLD_OTHERWISE].includes(asked.purpose.kind)) return;
    const who = scene.person(by);
    const { choice, detail } = partsOf(answer, asked);
    const draft = draftOf(asked, scene);
    if (draft && choice === 'no') {
      if (!detail) return warning(say`${who} declined ${draft}.`);
      return warning(say`${who} sent ${draft} back.`, detail);
    }
    if (draft && choice === 'PRD') return plain(say`${who} asked for a PRD instead.`);
    if (draft) return;
    const topic =
      topicOf(asked.purpose, scene) ?? (asked.task && say`about ${scene.task(asked.task)}`);
    const said = choice === undefined ? '' : ` “${choice}”`;
    return plain(say`${who} answered${said}${topic ? say`, when asked ${topic}` : ''}.`, detail);
  },
};
