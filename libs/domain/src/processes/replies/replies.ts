import { type CommandData, type JobResult, modelFor, takesAmount } from '@bloom/contracts';
import { clearFailures, jobFor, resultOf } from '../../kernel/jobs.ts';
import type { Answer, Process } from '../../kernel/process.ts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { tell, type Unheard } from '../../records/conversation/conversation.ts';
import { mainMemory } from '../../records/memory/memory.ts';
import { isPlanning } from '../../records/plan/state.ts';
import { codeOf, openRepos } from '../../records/project/state.ts';
import { endsInQuestion, inWords, plainAnswer } from '../../records/questions/plain-answers.ts';
import {
  conversationQuestion,
  isConversational,
  type Question,
  questionFor,
  withdrawQuestions,
} from '../../records/questions/questions.ts';
import { mayChangePlan } from '../../work/history/reverts.ts';
import type { Work } from '../../work/history/state.ts';
import {
  askToConfigure,
  configurationOf,
  describeSettings,
} from '../../work/settings/configuring.ts';
import { askToConfirm } from '../closing/closing.ts';
import { ownersModel } from '../runs/actions.ts';
import { answerable, answerRead, mayBeRead, plainlyAnswered } from './understanding.ts';

const REPLY = { kind: 'reply' } as const;
const NO_MODEL = 'It has no model. `bloom doctor` says how to set one up.';

/** What the conversation needs from higher layers. The `project` layer passes it in. */
export interface ReplyRules<State> {
  /** The project as it is now, for the Product Owner to answer from. */
  describe: (state: State) => string;
  /** Hands an answer to the process that asked. */
  act: (recorder: Recorder<State>, question: Question, answer: Answer) => Verdict;
}

const mayChange = (state: Work) =>
  isPlanning(state) || Boolean(state.runs.lifecycle?.declined) || mayChangePlan(state);

/** A plain answer is taken at once. The Product Owner reads any other message, and says what it is. */
export function repliesWith<State extends Work>({ describe, act }: ReplyRules<State>) {
  function take(
    recorder: Recorder<State>,
    asked: Question,
    { byTool, ...answer }: Answer & { byTool?: boolean },
    text?: string,
  ): Verdict {
    const [{ question }, { by }] = [asked, answer];
    recorder.emit('QuestionAnswered', {
      question,
      answer: inWords(answer),
      by,
      ...(byTool && { byTool }),
    });
    if (text) recorder.emit('MessagePosted', { author: 'owner', by, text, question });
    return act(recorder, asked, answer);
  }

  function answer(
    recorder: Recorder<State>,
    { question: id, text, byTool }: CommandData<'Answer'>,
    by: string,
  ): Verdict {
    const { questions, settings, conversation } = recorder.state;
    const asked = questions.open.find(({ question }) => question === id);
    if (!asked)
      return refuse('conflict', `${id} is not an open question. \`bloom questions\` lists those.`);
    if (asked.type === 'todo') {
      const why = `${id} takes no answer, and goes by itself once this is done. ${asked.text}`;
      return refuse('invalid', why);
    }
    const isTalk = asked.type === 'open' && isConversational(asked) && endsInQuestion(text);
    const plain = isTalk ? undefined : plainAnswer(asked, text);
    const isOvertaking = conversation.unheard.some(({ open }) => open.includes(id));
    if (plain && plain.choice !== 'no' && asked.type === 'approval' && isOvertaking)
      return refuse(
        'conflict',
        'The Product Owner is still reading a message that may change this. Approve once it has replied.',
      );
    if (plain) return take(recorder, asked, { ...plain, by, byTool }, text);
    // A single word that matches no choice is probably a typo, so refuse it without calling a model.
    const isProse = settings.model && /\s/.test(text) && mayBeRead(asked);
    if (asked.type !== 'approval' && !isTalk && !isProse)
      return refuse('invalid', `"${text}" is not among the choices: ${asked.choices.join(', ')}.`);
    // With no model, a reply to an approval counts as a request for changes, unless it is a question.
    if (!settings.model && !endsInQuestion(text))
      return take(recorder, asked, { choice: 'no', detail: text, by, byTool }, text);
    leaveToRead(recorder, { text, by, about: id, ...(byTool && { byTool }) });
  }

  function takeReply(recorder: Recorder<State>, read: JobResult<'Converse'>): void {
    const { intent, reply, changes = [] } = read;
    const { text, by, byTool, questions, count } = messageOf(recorder.state);
    const asked = questions.find(({ question }) => question === read.question);
    recorder.emit('MessagesHeard', { count });
    if (intent === 'answer' || (intent === 'change' && asked?.type === 'approval')) {
      const answer = asked && answerRead(asked, text, read);
      const refusal = recorder.attempt(() => {
        if (!asked)
          return refuse('conflict', 'The question that you may have meant is no longer open.');
        if (!answer)
          return refuse('invalid', `I am not sure of your answer. ${howToAnswer(asked)}`);
        tell(recorder, 'product-owner', reply);
        return take(recorder, asked, { ...answer, by, byTool });
      });
      return refusal
        ? tell(recorder, 'bloom', `Nothing has changed. ${refusal.message}`)
        : undefined;
    }
    if (intent === 'change' && !mayChange(recorder.state)) {
      const why = 'Nothing has changed: there is no PRD or plan for the Product Owner to revise.';
      return tell(recorder, 'bloom', why);
    }
    tell(recorder, 'product-owner', reply);
    const [only, other] = questions;
    if (intent === 'unclear' && only && !other) tell(recorder, 'bloom', howToAnswer(only));
    if (intent === 'change') recorder.emit('WishNoted', { text });
    withdrawQuestions(recorder, ({ purpose }) => purpose.kind === 'confirm');
    if (intent === 'archive' || intent === 'delete') askToConfirm(recorder, intent);
    if (intent === 'configure' && changes.length > 0) askToConfigure(recorder, changes);
  }

  function cannotReply(recorder: Recorder<State>, why: string): void {
    const { state } = recorder;
    const asked = conversationQuestion(state) ?? answerable(state, {}).at(-1);
    recorder.emit('MessagesHeard', { count: state.conversation.unheard.length });
    clearFailures(recorder, REPLY);
    const rest = paragraphs(asked && howToAnswer(asked), !isPlanning(state) && describe(state));
    tell(recorder, 'bloom', paragraphs(`The Product Owner cannot answer. ${why}`, rest));
  }

  return {
    next(state) {
      if (state.conversation.unheard.length === 0 || jobFor(state, REPLY)) return;
      const provider = modelFor(state.settings, 'product-owner')?.provider;
      const obstacle = obstacleTo(state, 'Converse', provider);
      if (obstacle?.ask && !questionFor(state, obstacle.ask.purpose)) return obstacle;
      const why = provider ? obstacle?.wait : NO_MODEL;
      if (why) return (recorder) => cannotReply(recorder, why);
      return { job: { type: 'Converse', purpose: REPLY, provider } };
    },
    jobs: {
      reply: {
        order(state) {
          const { text: message, about, questions } = messageOf(state);
          const input = {
            model: ownersModel(state),
            memory: mainMemory(state),
            code: openRepos(state).flatMap((repo) => codeOf(state, repo)),
            status: describe(state),
            conversation: state.conversation.recent,
            ...{ message, about, mayChange: mayChange(state) },
            questions: questions.map(({ question: id, type, text, choices, document }) => ({
              id,
              type,
              text,
              choices,
              document,
            })),
            configuration: configurationOf(state),
            settings: describeSettings(state),
          };
          return { type: 'Converse', input };
        },
        result: (recorder, _, job) => takeReply(recorder, resultOf(job, 'Converse')),
        failure: (recorder, _, { message }) => cannotReply(recorder, message),
        urgent: true,
      },
    },
    commands: {
      Answer: (recorder, data, { id }) => answer(recorder, data, id),
      Say(recorder, message, { id: by }) {
        const asked = plainlyAnswered(recorder.state, message);
        if (!asked) return leaveToRead(recorder, { ...message, by });
        const { question, purpose } = asked;
        const confirms =
          purpose.kind === 'confirm' && plainAnswer(asked, message.text)?.choice === 'yes';
        const where = `in the dashboard, or with \`bloom answer ${question}\``;
        if (message.byTool && confirms)
          return refuse('forbidden', `Only the owner can confirm that: ${where}.`);
        return answer(recorder, { question, ...message }, by);
      },
    },
  } satisfies Process<State>;
}

/** Only a clear yes, straight away, confirms. */
function leaveToRead(recorder: Recorder<Work>, message: Omit<Unheard, 'open'>): void {
  withdrawQuestions(recorder, ({ purpose }) => purpose.kind === 'confirm');
  recorder.emit('MessagePosted', { author: 'owner', ...message, unheard: true });
}

/** What the reply that is being written covers, as one message. */
function messageOf(state: Work) {
  const { unheard, hearing: count } = state.conversation;
  const first = sure(unheard[0], 'message');
  const text = paragraphs(...unheard.slice(0, count).map(({ text }) => text));
  const questions = answerable(state, first).filter(({ question }) =>
    first.open.includes(question),
  );
  return { ...first, text, questions, count };
}

function howToAnswer(asked: Question): string {
  const { question, type, choices } = asked;
  const words =
    type === 'approval' ? ['approve', 'no: what to change', ...choices.slice(1)] : choices;
  if (takesAmount(asked.purpose.kind))
    return `To raise the budget, answer ${question} with the new amount.`;
  const how = words.length > 0 ? `: ${words.map((each) => `"${each}"`).join(', ')}` : '';
  return `${question} is still open. A plain answer to it needs no model${how}.`;
}
