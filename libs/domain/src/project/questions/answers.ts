import { type CommandData, MAX_TEXT, type QuestionPurpose } from '@bloom/contracts';
import { clearFailures, findJob } from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { ownersOwn } from '../access.ts';
import { answerCommand, answerRedBase } from '../bases/red.ts';
import { answerBehind } from '../bases/upstream.ts';
import { answerBudget, answerDailyBudget } from '../budget/rules.ts';
import { answerConfirm } from '../closing.ts';
import { overhear } from '../conversation/overhearing.ts';
import { answerDecision, dropDecision } from '../decisions/proposing.ts';
import { answerDocuments } from '../delivery/documents.ts';
import { skipPush } from '../delivery/pushes.ts';
import { retryGitHub } from '../github/trouble.ts';
import { answerLifecycle } from '../lifecycle/advance.ts';
import { answerProposal } from '../proposals/proposing.ts';
import type { ProjectRecorder } from '../state.ts';
import { setStatus } from '../tasks/commands.ts';
import { cancelTask } from '../tasks/endings.ts';
import { answerCheckpoint, answerSignOff, answerStuck } from '../tasks/escalation.ts';
import { taskOf } from '../tasks/state.ts';
import { answerAboutChange, reworkSettings } from '../workspaces/merging.ts';
import { answerPermission, sendPrompt } from '../workspaces/sessions.ts';
import { isUnrelated, readAnswer, type Reading } from './reading.ts';
import type { Question } from './state.ts';

export function answerQuestion(
  recorder: ProjectRecorder,
  { question: id, text }: CommandData<'Answer'>,
  by: string,
): Verdict {
  const question = recorder.state.questions.open.find((open) => open.question === id);
  if (!question) {
    return refuse('conflict', `${id} is not an open question. \`bloom questions\` lists those.`);
  }
  const reading = readAnswer(question, text);
  if ('code' in reading) return reading;
  const { kind } = question.purpose;
  if ((kind === 'decision' || kind === 'confirm') && isUnrelated(reading, text)) {
    recorder.emit('QuestionWithdrawn', { question: id });
    if (kind === 'decision') dropDecision(recorder, 'abandoned');
    return overhear(recorder, text, by);
  }

  const answer = [reading.choice, reading.detail].filter(Boolean).join(': ');
  recorder.emit('QuestionAnswered', { question: id, answer, by });
  recorder.emit('MessagePosted', { author: 'owner', by, text, question: id });
  return act(recorder, question, reading, by);
}

function act(recorder: ProjectRecorder, question: Question, reading: Reading, by: string): Verdict {
  const { purpose } = question;
  switch (purpose.kind) {
    case 'lifecycle':
      return answerLifecycle(recorder, reading);
    case 'trouble':
      if (reading.choice === 'skip' && purpose.job.kind === 'push') skipPush(recorder, purpose.job);
      return clearFailures(recorder, purpose.job);
    case 'stuck':
      return answerStuck(recorder, purpose.task, reading, by);
    case 'sign_off':
    case 'sign_off_reason':
      return answerSignOff(recorder, purpose.task, reading, by);
    case 'change':
      return by === recorder.state.owner
        ? answerAboutChange(recorder, purpose, reading, by)
        : ownersOwn();
    case 'checkpoint':
      return answerCheckpoint(recorder, purpose.task, reading);
    case 'permission': {
      const { task, permission } = purpose;
      const isSessions = reworkSettings(recorder.state, taskOf(recorder.state, task));
      if (isSessions && by !== recorder.state.owner) return ownersOwn();
      const allowed = reading.choice === 'allow';
      recorder.emit('PermissionAnswered', { task, permission, allowed });
      if (reading.detail) recorder.emit('AgentAnswered', { task, text: reading.detail });
      return;
    }
    case 'session_permission':
      return by === recorder.state.owner
        ? answerPermission(recorder, purpose, reading)
        : ownersOwn();
    case 'consent':
      return by === recorder.state.owner ? undefined : ownersOwn();
    case 'asked':
      return answerAsker(recorder, question, purpose, reading);
    case 'budget':
      return answerBudget(recorder, reading.detail);
    case 'daily_budget':
      return answerDailyBudget(recorder, reading.detail);
    case 'credential':
      return recorder.emit('HoldLifted', { kind: 'credential', provider: purpose.provider });
    case 'red_base':
      return answerRedBase(recorder, purpose, reading, by);
    case 'base_command':
      return answerCommand(recorder, purpose, reading.detail, by);
    case 'behind':
      return answerBehind(recorder, purpose, reading);
    case 'document':
      return answerDocuments(recorder, reading);
    case 'github':
      return retryGitHub(recorder);
    case 'adoption':
      return reading.choice === 'yes' ? undefined : cancelTask(recorder, purpose.task);
    case 'proposal':
      return answerProposal(recorder, reading, by);
    case 'decision':
      return answerDecision(recorder, reading, by);
    case 'confirm':
      return answerConfirm(recorder, purpose, reading, by);
  }
}

function answerAsker(
  recorder: ProjectRecorder,
  { task, workspace, session, text }: Question,
  purpose: Extract<QuestionPurpose, { kind: 'asked' }>,
  { choice, detail }: Reading,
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
