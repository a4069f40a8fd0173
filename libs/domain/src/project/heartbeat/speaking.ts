import type { CommandData } from '@bloom/contracts';
import { bullets, count, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { notify } from '../conversation/notices.ts';
import { post } from '../github/issues.ts';
import { obstacleTo } from '../starting.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { allTasks, statusOf, type Task, taskOf } from '../tasks/state.ts';
import { stepOf } from '../tasks/steps.ts';
import { describePanel } from '../team/panel.ts';
import { describeSpend } from '../views/progress.ts';
import { taskWait } from '../views/waiting.ts';
import { isQuiet } from './quiet-hours.ts';

const HOUR_MS = 3600_000;

const hoursSince = (now: string, ...times: (string | null | undefined)[]) =>
  (Date.parse(now) - Math.max(...times.map((time) => (time ? Date.parse(time) : 0)))) / HOUR_MS;

/** The second half of a tick, after the standing rules have healed what they can. No model is called. */
export function speakUp(recorder: ProjectRecorder, server: CommandData<'Tick'>): void {
  const { state, now } = recorder;
  const { proactive = true, quietHours = server.quietHours, timezone } = state.settings;
  if (!server.proactive || !proactive || state.archived || isQuiet(quietHours, now, timezone))
    return;
  for (const task of allTasks(state)) if (couldStall(state, task)) noteStall(recorder, task);
  sendDigest(recorder);
}

/** Someone has it, and nothing that the owner already knows of is in their way. */
function couldStall(state: ProjectState, task: Task): boolean {
  const engineer = engineerOf(state, task);
  const assigned = !engineer && statusOf(state, task) === 'assigned';
  if (!assigned && (task.phase !== 'active' || stepOf(state, task) === 'sign_off')) return false;
  return !obstacleTo(state, 'RunTurn', engineer?.provider);
}

function noteStall(recorder: ProjectRecorder, task: Task): void {
  const { state, now } = recorder;
  const { id } = task.spec;
  const { nudgeHours, attentionHours } = state.settings;
  const still = hoursSince(now, task.activeAt, state.heartbeat.releasedAt);
  const flags = still >= attentionHours && task.stall !== 'flagged';
  if (!flags && (still < nudgeHours || task.stall)) return;

  const time =
    still < 1 ? count(Math.floor(still * 60), 'minute') : count(Math.floor(still), 'hour');
  const active = allTasks(state).filter(({ phase }) => phase === 'active');
  const text = [`Nothing has happened on ${id} for ${time}.`, taskWait(state, task, active)]
    .filter(Boolean)
    .join(' ');
  recorder.emit(flags ? 'TaskFlagged' : 'TaskNudged', { task: id });
  notify(recorder, flags ? 'warning' : 'milestone', flags ? `${text} It needs attention.` : text);
  if (!flags) post(recorder, id, { key: `nudge-${task.activeAt}`, body: text });
}

function sendDigest(recorder: ProjectRecorder): void {
  const { state, now } = recorder;
  const { news, digestAt } = state.heartbeat;
  if (news.length === 0 || hoursSince(now, digestAt, state.createdAt) < state.settings.digestHours)
    return;
  const tasks = news.map((id) => taskOf(state, id));
  const headings = {
    done: 'Done',
    active: 'Under way',
    blocked: 'Blocked',
    cancelled: 'Cancelled',
  };
  const lines = Object.entries(headings).flatMap(([phase, heading]) => {
    const ids = tasks.filter((task) => task.phase === phase).map(({ spec }) => spec.id);
    return ids.length > 0 ? `${heading}: ${some(ids, 20)}` : [];
  });
  const panels = tasks.flatMap(({ spec, panel }) =>
    panel ? `The specialists on ${spec.id}:\n${describePanel(panel.results)}` : [],
  );
  const all = allTasks(state);
  const done = all.filter(({ phase }) => phase === 'done').length;
  const questions = state.questions.open.length;
  recorder.emit('DigestSent', {});
  const text = paragraphs(
    `${oneLine(state.name)}: ${done} of ${count(all.length, 'task')} done. ${describeSpend(state)}`,
    bullets(lines),
    ...panels.slice(0, 10),
    panels.length > 10 && `The specialists looked at ${panels.length - 10} more.`,
    questions > 0 && `Open: ${count(questions, 'question')}.`,
  );
  notify(recorder, 'milestone', text);
}
