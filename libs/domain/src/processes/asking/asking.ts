import { type Actor, type CommandData, MAX_TEXT } from '@bloom/contracts';
import { findJob } from '../../kernel/jobs.ts';
import type { Answer, Process, QuestionPurposeOf } from '../../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { ownersOwn } from '../../records/project/members.ts';
import { ask, type Question, withdrawQuestions } from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';
import { setStatus } from '../../work/tasks/commands.ts';
import { findTask, noSuchTask } from '../../work/tasks/state.ts';
import { workplaceOf } from '../../work/workspaces/occupancy.ts';
import { sendPrompt } from '../../work/workspaces/sessions.ts';

const MAX_OPEN_PER_TASK = 20;
const MAX_OPEN_CONSENTS = 10;

/** The questions that agents, tools and people ask. */
export const asking = {
  answers: {
    asked: answerAsker,
    consent: ({ state }, _, { by }) => (by === state.owner ? undefined : ownersOwn()),
  },
  commands: {
    Ask: askForSomeone,
    AskConsent: askConsent,
    WithdrawConsent: (recorder, { question }) =>
      withdrawQuestions(
        recorder,
        (open) => open.question === question && open.purpose.kind === 'consent',
      ),
  },
} satisfies Process<Work>;

/** `bloom ask`, from an agent or a person. */
function askForSomeone(
  recorder: Recorder<Work>,
  { agent, wait, onYes, onNo, ...asked }: CommandData<'Ask'>,
  actor: Actor,
): Verdict {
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
  if (
    state.questions.open.filter((open) => open.task === task && open.purpose.kind === 'asked')
      .length >= MAX_OPEN_PER_TASK
  ) {
    return refuse('conflict', `${MAX_OPEN_PER_TASK} questions are open already. Wait for answers.`);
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
}

function answerAsker(
  recorder: Recorder<Work>,
  purpose: QuestionPurposeOf<'asked'>,
  { choice, detail }: Answer,
  { task, workspace, session, text }: Question,
): Verdict {
  const unheard = purpose.byAgent && !findJob(recorder.state, purpose.listener ?? '');
  const told = `You asked: ${text}\nThe answer: ${[choice, detail].filter(Boolean).join(': ')}`;
  if (unheard && workspace && session) {
    return sendPrompt(recorder, {
      workspace,
      session,
      text: told.slice(-MAX_TEXT),
      attachments: [],
    });
  }
  if (task === undefined) return;
  if (unheard) recorder.emit('AgentAnswered', { task, text: told });
  const status = choice === 'yes' ? purpose.onYes : purpose.onNo;
  if (status) setStatus(recorder, task, status, `The answer to "${text}" was ${choice}.`);
}

/** A tool asks the owner's leave, and reads the answer for itself. */
function askConsent(
  recorder: Recorder<Work>,
  { question, asker, text, workspace }: CommandData<'AskConsent'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  if (
    state.questions.open.filter(({ purpose }) => purpose.kind === 'consent').length >=
    MAX_OPEN_CONSENTS
  ) {
    return refuse('conflict', `${MAX_OPEN_CONSENTS} requests are waiting for the owner already.`);
  }
  const place = actor.kind === 'agent' ? workplaceOf(state, actor.job) : { workspace };
  const purpose = { kind: 'consent' } as const;
  ask(recorder, { question, type: 'permission', text, askedBy: asker, purpose, ...place });
}
