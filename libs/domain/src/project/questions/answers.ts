import { type CommandData, MAX_TEXT, type QuestionPurpose } from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { findJob, forgive } from '../../jobs.ts';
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
import type { ProjectDecision } from '../state.ts';
import { setStatus } from '../tasks/commands.ts';
import { cancelTask } from '../tasks/endings.ts';
import { answerCheckpoint, answerSignOff, answerStuck } from '../tasks/escalation.ts';
import { taskOf } from '../tasks/state.ts';
import { answerAboutChange, reworkSettings } from '../workspaces/merging.ts';
import { answerPermission, sendPrompt } from '../workspaces/sessions.ts';
import { isUnrelated, readAnswer, type Reading } from './reading.ts';
import type { Question } from './state.ts';

export function answerQuestion(
  decision: ProjectDecision,
  { question: id, text }: CommandData<'Answer'>,
  by: string,
): Verdict {
  const question = decision.state.questions.open.find((open) => open.question === id);
  if (!question) {
    return refuse('conflict', `${id} is not an open question. \`bloom questions\` lists those.`);
  }
  const reading = readAnswer(question, text);
  if ('code' in reading) return reading;
  const { kind } = question.purpose;
  if ((kind === 'decision' || kind === 'confirm') && isUnrelated(reading, text)) {
    decision.emit('QuestionWithdrawn', { question: id });
    if (kind === 'decision') dropDecision(decision, 'abandoned');
    return overhear(decision, text, by);
  }

  const answer = [reading.choice, reading.detail].filter(Boolean).join(': ');
  decision.emit('QuestionAnswered', { question: id, answer, by });
  decision.emit('MessagePosted', { author: 'owner', by, text, question: id });
  return act(decision, question, reading, by);
}

function act(decision: ProjectDecision, question: Question, reading: Reading, by: string): Verdict {
  const { purpose } = question;
  switch (purpose.kind) {
    case 'lifecycle':
      return answerLifecycle(decision, reading);
    case 'trouble':
      if (reading.choice === 'skip' && purpose.job.kind === 'push') skipPush(decision, purpose.job);
      return forgive(decision, purpose.job);
    case 'stuck':
      return answerStuck(decision, purpose.task, reading, by);
    case 'sign_off':
    case 'sign_off_reason':
      return answerSignOff(decision, purpose.task, reading, by);
    case 'change':
      return by === decision.state.owner
        ? answerAboutChange(decision, purpose, reading, by)
        : ownersOwn();
    case 'checkpoint':
      return answerCheckpoint(decision, purpose.task, reading);
    case 'permission': {
      const { task, permission } = purpose;
      const isSessions = reworkSettings(decision.state, taskOf(decision.state, task));
      if (isSessions && by !== decision.state.owner) return ownersOwn();
      const allowed = reading.choice === 'allow';
      decision.emit('PermissionAnswered', { task, permission, allowed });
      if (reading.detail) decision.emit('AgentAnswered', { task, text: reading.detail });
      return;
    }
    case 'session_permission':
      return by === decision.state.owner
        ? answerPermission(decision, purpose, reading)
        : ownersOwn();
    case 'consent':
      return by === decision.state.owner ? undefined : ownersOwn();
    case 'asked':
      return answerAsker(decision, question, purpose, reading);
    case 'budget':
      return answerBudget(decision, reading.detail);
    case 'daily_budget':
      return answerDailyBudget(decision, reading.detail);
    case 'credential':
      return decision.emit('HoldLifted', { kind: 'credential', provider: purpose.provider });
    case 'red_base':
      return answerRedBase(decision, purpose, reading, by);
    case 'base_command':
      return answerCommand(decision, purpose, reading.detail, by);
    case 'behind':
      return answerBehind(decision, purpose, reading);
    case 'document':
      return answerDocuments(decision, reading);
    case 'github':
      return retryGitHub(decision);
    case 'adoption':
      return reading.choice === 'yes' ? undefined : cancelTask(decision, purpose.task);
    case 'proposal':
      return answerProposal(decision, reading, by);
    case 'decision':
      return answerDecision(decision, reading, by);
    case 'confirm':
      return answerConfirm(decision, purpose, reading, by);
  }
}

function answerAsker(
  decision: ProjectDecision,
  { task, workspace, session, text }: Question,
  purpose: Extract<QuestionPurpose, { kind: 'asked' }>,
  { choice, detail }: Reading,
): Verdict {
  const unheard = purpose.byAgent && !findJob(decision.state, purpose.listener ?? '');
  const told = `You asked: ${text}\nThe answer: ${[choice, detail].filter(Boolean).join(': ')}`;
  if (unheard && workspace && session) {
    return sendPrompt(decision, {
      workspace,
      session,
      text: told.slice(-MAX_TEXT),
      attachments: [],
    });
  }
  if (task === undefined) return;
  if (unheard) decision.emit('AgentAnswered', { task, text: told });
  const status = choice === 'yes' ? purpose.onYes : purpose.onNo;
  if (status) setStatus(decision, task, status, `The answer to "${text}" was ${choice}.`);
}
