import type { Project } from '../api/resources.ts';
import type { Tone } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';

/** A project's status in a word or two. Needing a person outranks the rest. */
export function standingOf(project: Project): { label: string; tone: Tone } {
  const { status, openQuestions } = project;
  const label = inWords(status);
  if (openQuestions > 0) return { label: 'Needs you', tone: 'warn' };
  if (['archived', 'paused', 'reverted'].includes(status)) return { label, tone: 'quiet' };
  if (status === 'done') return { label, tone: proofTone(project) };
  return { label, tone: status === 'idle' ? 'quiet' : 'busy' };
}

/** Only a project with nothing left to prove looks good. */
function proofTone({ proofCounts }: Project): Tone {
  if (proofCounts?.failed) return 'bad';
  return proofCounts?.unproven ? 'quiet' : 'good';
}

export const progressOf = ({ tallyCounts, working }: Project) => ({ ...tallyCounts, working });

/** Bloom warns its owner at the same share. */
export function budgetTone({ spentUsd, budgetUsd }: Project): Tone {
  if (spentUsd > 0 && spentUsd >= budgetUsd) return 'bad';
  return spentUsd > budgetUsd * 0.8 ? 'warn' : 'good';
}
