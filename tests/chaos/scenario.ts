import { createHash } from 'node:crypto';

export const PROCESSES = [
  'nats-server',
  'orchestrator 1',
  'orchestrator 2',
  'projection',
  'ingress',
  'notifier',
  'git-worker',
  'agent-runner',
];

export const AGENTS_AT_ONCE = 8;
const LONGEST_JITTER_MS = 400;
const FULL_MS = { least: 300, most: 4000 };

/** What marks a task's progress in the log. Each task gives one of each. */
export const STAGES = ['WorkspaceCut', 'TurnEnded', 'WorkVerified', 'TaskDone'];

/**
 * The plan and the faults that a seed stands for. A kill is due at a point of the project's
 * progress, not of the clock, so the kills spread over the whole project on any machine.
 */
export function scenario({ seed, tasks: count, kills, fills = 0, restores = 0 }) {
  let draws = 0;
  const below = (limit: number) =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;

  const ids = Array.from({ length: count }, (_, at) => (at === count - 1 ? 'last' : `t${at + 1}`));
  const tasks = ids.map((id, at) => {
    // Only on tasks well before it, so that every agent has work.
    const earlier = ids.slice(0, Math.max(0, at - AGENTS_AT_ONCE));
    const picked = Array.from({ length: earlier.length && below(3) }, () => below(earlier.length));
    return {
      id,
      title: `Write ${id}`,
      repo: 'shop',
      paths: [`work/${id}.txt`],
      dependsOn: [...new Set(picked)].map((index) => earlier[index]),
    };
  });

  const progress = (count - 1) * STAGES.length;
  const deck = [];
  const blows = Array.from({ length: kills }, (_, at) => {
    // Dealt like cards, so that even a short run kills everything.
    if (deck.length === 0) deck.push(...PROCESSES);
    return {
      victim: deck.splice(below(deck.length), 1)[0],
      afterProgress: Math.floor((at / kills) * progress),
      jitterMs: below(LONGEST_JITTER_MS),
    };
  });

  /** The blow in the middle of one of `parts` equal stretches of the run. */
  const blowAt = (part: number, parts: number) => blows[Math.floor(((part + 0.5) / parts) * kills)];
  if (Math.max(fills, restores) > kills) throw new Error('Each fill and restore needs a kill.');
  for (let at = 0; at < fills; at++) {
    const ms = FULL_MS.least + below(FULL_MS.most - FULL_MS.least);
    // A restart would hide a process that a full disk had wedged, so only half have a kill in them.
    blowAt(at, fills).fill = { ms, withKill: at % 2 === 1 };
  }
  for (let at = 0; at < restores; at++) blowAt(at, restores).restore = true;
  return { tasks, blows };
}
