import type { Project } from '../api/resources.ts';
import type { Tone } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';

/** A project's status in a word or two. Needing a person outranks the rest. */
export function standingOf(project: Project): { label: string; tone: Tone } {
  const { status, openQuestions } = project;
  const label = inWords(status);
  if (openQuestions > 0) return { label: 'Needs you', tone: 'warn' };
  if (status === 'archived' || status === 'paused') return { label, tone: 'quiet' };
  if (status === 'done') return { label, tone: proofTone(project) };
  return { label, tone: status === 'idle' ? 'quiet' : 'busy' };
}

/** Only a project with nothing left to prove looks good. */
function proofTone({ proofCounts }: Project): Tone {
  if (proofCounts?.failed) return 'bad';
  return proofCounts?.unproven ? 'quiet' : 'good';
}

export function progressOf({ taskCounts }: Project) {
  const { done = 0, in_progress: working = 0, cancelled = 0 } = taskCounts;
  const all = Object.values(taskCounts).reduce((sum, tasks) => sum + tasks, 0);
  return { done, working, total: all - cancelled };
}

/** Bloom warns its owner at the same share. */
export function budgetTone({ spentUsd, budgetUsd }: Project): Tone {
  if (spentUsd > 0 && spentUsd >= budgetUsd) return 'bad';
  return spentUsd > budgetUsd * 0.8 ? 'warn' : 'good';
}
