import type { EventType } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { bullets, count, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { describeSpend } from '../../records/budget/forecast.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { engineerOf } from '../../work/tasks/engineer.ts';
import {
  isAwaitingSignOff,
  statusOf,
  tally,
  type Task,
  taskOf,
  tasksWhere,
} from '../../work/tasks/state.ts';
import { describePanel, type WithPanels } from '../specialists/specialists.ts';

export interface Heartbeat {
  /** Time spent paused or held is nobody's stall. */
  releasedAt: string | null;
  digestAt: string | null;
  /** The tasks that have news since then. */
  news: string[];
}

const NEWS = new Set<EventType>([
  'TaskStarted',
  'TaskDone',
  'TaskBlocked',
  'TaskCancelled',
  'SpecialistReported',
]);

export interface WithHeartbeat extends WithPanels {
  heartbeat: Heartbeat;
}

const inSomeonesHands = tasksWhere(
  (task) => task.phase === 'active' || statusOf(task) === 'assigned',
);

const HOUR_MS = 3600_000;

const hoursSince = (now: string, ...times: (string | null | undefined)[]) =>
  (Date.parse(now) - Math.max(...times.map((time) => (time ? Date.parse(time) : 0)))) / HOUR_MS;

/** Speaks up about stalls, and sends the digest. No model is called. `waitOf` says why a task stands still. */
export const heartbeatWith = <State extends WithHeartbeat>(
  waitOf: (state: State, task: Task) => string | null,
) =>
  ({
    tick(recorder, server) {
      const { state, now } = recorder;
      const { proactive = true, quietHours = server.quietHours, timezone } = state.settings;
      if (!server.proactive || !proactive || state.archived || isQuiet(quietHours, now, timezone))
        return;
      for (const task of inSomeonesHands(state))
        if (couldStall(state, task)) noteStall(recorder, task, waitOf(state, task));
      sendDigest(recorder);
    },
    evolve({ heartbeat }, { type, data }, before, time) {
      if (type === 'ProjectResumed' || type === 'HoldLifted' || type === 'BudgetSet') {
        heartbeat.releasedAt = time;
      } else if (type === 'DigestSent' || (type === 'RunEnded' && !data.run)) {
        Object.assign(heartbeat, { digestAt: time, news: [] });
      } else if (NEWS.has(type) && 'task' in data && data.task) {
        if (!before.heartbeat.news.includes(data.task)) heartbeat.news.push(data.task);
      }
    },
  }) satisfies Process<State>;

/** Someone has it, and nothing that the owner already knows of is in their way. */
function couldStall(state: WithHeartbeat, task: Task): boolean {
  const engineer = engineerOf(state, task);
  const assigned = !engineer && statusOf(task) === 'assigned';
  if (!assigned && (task.phase !== 'active' || isAwaitingSignOff(state, task))) return false;
  return !obstacleTo(state, 'RunTurn', engineer?.provider);
}

function noteStall(recorder: Recorder<WithHeartbeat>, task: Task, wait: string | null): void {
  const { state, now } = recorder;
  const { id } = task.spec;
  const { nudgeHours, attentionHours } = state.settings;
  const still = hoursSince(now, task.activeAt, state.heartbeat.releasedAt);
  const flags = still >= attentionHours && task.stall !== 'flagged';
  if (!flags && (still < nudgeHours || task.stall)) return;

  const time =
    still < 1 ? count(Math.floor(still * 60), 'minute') : count(Math.floor(still), 'hour');
  const text = [`Nothing has happened on ${id} for ${time}.`, wait].filter(Boolean).join(' ');
  if (flags) recorder.emit('TaskFlagged', { task: id });
  else recorder.emit('TaskNudged', { task: id, text });
  notify(recorder, flags ? 'warning' : 'milestone', flags ? `${text} It needs attention.` : text, {
    kind: 'task',
    task: id,
  });
}

function sendDigest(recorder: Recorder<WithHeartbeat>): void {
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

  const questions = state.questions.open.length;
  recorder.emit('DigestSent', {});
  const text = paragraphs(
    `${oneLine(state.name)}: ${tally(state)}. ${describeSpend(state)}`,
    bullets(lines),
    ...panels.slice(0, 10),
    panels.length > 10 && `The specialists looked at ${panels.length - 10} more.`,
    questions > 0 && `Open: ${count(questions, 'question')}.`,
  );
  notify(recorder, 'milestone', text);
}

const minutesOf = (time: string) =>
  time.split(':').reduce((minutes, part) => minutes * 60 + Number(part), 0);

/** `hours` is as `22:00-07:00`, on the owner's clock. Its start is in it, and its end is not. */
export function isQuiet(hours: string | undefined, now: string, timeZone: string): boolean {
  if (!hours) return false;
  const [from = 0, to = 0] = hours.split('-').map(minutesOf);
  const clock = { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  const time = minutesOf(new Date(now).toLocaleTimeString('en-GB', clock));
  return from <= to ? from <= time && time < to : time >= from || time < to;
}
