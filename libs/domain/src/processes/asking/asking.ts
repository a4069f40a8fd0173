import { type CommandData, MAX_TEXT } from '@bloom/contracts';
import { findJob } from '../../kernel/jobs.ts';
import type { Process, QuestionPurposeOf } from '../../kernel/process.ts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { codeBlock, paragraphs } from '../../kernel/wording.ts';
import { isOperators } from '../../records/project/members.ts';
import { inWords, plainAnswer, type PlainAnswer } from '../../records/questions/plain-answers.ts';
import { ask, type Question, questionFor, questionsOf } from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';
import { setStatus } from '../../work/tasks/commands.ts';
import { closedHosts, hostsQuestion, type HostsWanted } from '../../work/tasks/hosts.ts';
import { findTask, noSuchTask } from '../../work/tasks/state.ts';
import { workplaceOf } from '../../work/workspaces/occupancy.ts';
import { sendPrompt } from '../../work/workspaces/sessions.ts';
import { findWorkspace } from '../../work/workspaces/state.ts';

const MAX_OPEN_PER_TASK = 20;
const MAX_OPEN_CONSENTS = 10;

/** The questions that agents, tools and people ask. */
export const asking = {
  answers: {
    asked: (recorder, purpose, answer, question) =>
      passOn(recorder, [{ purpose, answer, question }]),
    /** The tool that asked reads the answer for itself. */
    consent() {},
  },
  commands: {
    AnswerTogether: (recorder, { answers }, { id }) => answerTogether(recorder, answers, id),
    /** `bloom ask`, from an agent or a person. */
    Ask(recorder, { agent, wait, onYes, onNo, hosts, ...asked }, actor) {
      const { state } = recorder;
      const byAgent = actor.kind === 'agent';
      const place = byAgent ? workplaceOf(state, actor.job) : {};
      const task = place.session ? undefined : byAgent ? actor.task : asked.task;
      if (task !== undefined && !findTask(state, task)) return noSuchTask(task);
      if (asked.type === 'choice' && asked.choices.length < 2) {
        return refuse('invalid', 'A choice needs at least two --choices.');
      }
      if (asked.type !== 'choice' && asked.choices.length > 0) {
        return refuse('invalid', '--choices goes with --type choice.');
      }
      if ((onYes ?? onNo) && (asked.type !== 'yes_no' || task === undefined)) {
        return refuse('invalid', '--on-yes and --on-no need --type yes_no and a --task.');
      }
      const open = [...questionsOf(state, 'asked'), ...questionsOf(state, 'hosts')].filter(
        (question) => question.task === task,
      );
      if (open.length >= MAX_OPEN_PER_TASK) {
        const why = `${MAX_OPEN_PER_TASK} questions are open already. Wait for answers.`;
        return refuse('conflict', why);
      }
      if (hosts?.length) {
        if (!byAgent)
          return refuse('invalid', 'Only an agent asks for a host. Set `grants.network`.');
        const where = place.session ? place : { task };
        return askForHosts(recorder, { hosts, wantedBy: 'agent', ...where }, asked, actor.id);
      }
      // Whoever answers must see what their answer will do.
      const outcomes = [
        onYes && `Yes sets ${task} to ${onYes}.`,
        onNo && `No sets ${task} to ${onNo}.`,
      ];
      const listener = byAgent && wait ? actor.job : undefined;
      ask(recorder, {
        ...asked,
        text: paragraphs(asked.text, outcomes.filter(Boolean).join(' ')),
        task,
        ...(place.session && place),
        askedBy: byAgent ? actor.id : agent,
        purpose: { kind: 'asked', byAgent, listener, onYes, onNo },
      });
    },
    /** A tool asks the owner's leave, and reads the answer for itself. */
    AskConsent(recorder, { question, asker, text, workspace }, actor) {
      const { state } = recorder;
      if (questionsOf(state, 'consent').length >= MAX_OPEN_CONSENTS) {
        const why = `${MAX_OPEN_CONSENTS} requests are waiting for the owner already.`;
        return refuse('conflict', why);
      }
      const place = actor.kind === 'agent' ? workplaceOf(state, actor.job) : { workspace };
      const purpose = { kind: 'consent' } as const;
      ask(recorder, { question, type: 'permission', text, askedBy: asker, purpose, ...place });
    },
    WithdrawConsent(recorder, { question }) {
      const isOpen = questionsOf(recorder.state, 'consent').some(
        (open) => open.question === question,
      );
      if (isOpen) recorder.emit('QuestionWithdrawn', { question });
    },
  },
} satisfies Process<Work>;

interface Answered {
  purpose: QuestionPurposeOf<'asked'>;
  question: Question;
  answer: PlainAnswer;
}

/** Gives answers to the one agent that asked. A session gets them as one prompt. */
function passOn(recorder: Recorder<Work>, answered: Answered[]): Verdict {
  const { task, workspace, session } = sure(answered[0], 'answer').question;
  const told = answered
    .filter(({ purpose }) => purpose.byAgent && !findJob(recorder.state, purpose.listener ?? ''))
    .map(({ question, answer }) => `You asked: ${question.text}\nThe answer: ${inWords(answer)}`)
    .join('\n\n');
  if (told && workspace && session)
    return sendPrompt(recorder, {
      workspace,
      session,
      text: told.slice(-MAX_TEXT),
      attachments: [],
    });
  if (task === undefined) return;
  if (told) recorder.emit('AgentAnswered', { task, text: told });
  for (const { purpose, question, answer } of answered) {
    const status = answer.choice === 'yes' ? purpose.onYes : purpose.onNo;
    const why = `The answer to "${question.text}" was ${answer.choice}.`;
    if (status) setStatus(recorder, task, status, why);
  }
}

function answerTogether(
  recorder: Recorder<Work>,
  answers: CommandData<'AnswerTogether'>['answers'],
  by: string,
): Verdict {
  const answered: Answered[] = [];
  for (const { question: id, text } of answers) {
    const question = recorder.state.questions.open.find((open) => open.question === id);
    if (question?.purpose.kind !== 'asked')
      return refuse('conflict', `${id} is not an open question of an agent's.`);
    const first = answered[0]?.question ?? question;
    if (first.task !== question.task || first.session !== question.session)
      return refuse('invalid', 'These questions are from different agents. Answer each apart.');
    const answer = plainAnswer(question, text);
    if (!answer)
      return refuse(
        'invalid',
        `"${text}" is not among the choices: ${question.choices.join(', ')}.`,
      );
    recorder.emit('QuestionAnswered', { question: id, answer: inWords(answer), by });
    recorder.emit('MessagePosted', { author: 'owner', by, text, question: id });
    answered.push({ purpose: question.purpose, question, answer });
  }
  return passOn(recorder, answered);
}

function askForHosts(
  recorder: Recorder<Work>,
  wanted: HostsWanted,
  { question, text }: Pick<CommandData<'Ask'>, 'question' | 'text'>,
  askedBy: string,
): Verdict {
  const { state } = recorder;
  if (!isOperators(state)) return refuse('forbidden', "Only Bloom's operator can open a host.");
  const repo =
    findTask(state, wanted.task ?? '')?.spec.repo ?? findWorkspace(state, wanted.workspace)?.repo;
  const why = `${askedBy} asks for a host that its sandbox keeps closed:`;
  const asking = hostsQuestion(state, { ...wanted, repo }, paragraphs(why, codeBlock(text)));
  if (asking && !questionFor(state, asking.purpose))
    return ask(recorder, { ...asking, question, askedBy });
  if (asking) return refuse('conflict', 'That question is open already. End your turn.');
  return closedHosts(state, { ...wanted, repo }).length > 0
    ? refuse('forbidden', 'The owner has said that it stays closed. Go on without it.')
    : refuse('conflict', 'It is open already, to every turn that began since it was granted.');
}
