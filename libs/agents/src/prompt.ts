import type { TaskBrief } from '@bloom/contracts';
import { isSession, isTester } from './brief.ts';
import type { Turn } from './engineer.ts';
import { sessionPrompt } from './session-prompt.ts';
import { fenced, joined, type Section, templatesIn } from './templates.ts';
import { testerPrompt } from './tester-prompt.ts';

type Occasion = Turn<TaskBrief>;

const { fill, listing } = templatesIn('engineer');

/** An agent that has `resumed` already holds the task, so it is told only what may have changed. */
export function promptFor(turn: Turn, { resumed }: { resumed: boolean }): string {
  const { brief } = turn;
  if (isSession(brief)) return sessionPrompt({ ...turn, brief }, resumed);
  if (isTester(brief)) return testerPrompt({ ...turn, brief });
  const occasion = { ...turn, brief };
  return joined([
    ...(resumed ? reminder(brief) : introduction(occasion)),
    listing('notes', 'notes', brief.notes),
    brief.soFar.summary && fill('so-far', { summary: fenced(brief.soFar.summary) }),
    listing('caveats', 'caveats', brief.soFar.caveats),
    closedHostsNotice(turn.closedHosts ?? []),
    ...news(occasion),
    fill('closing'),
  ]);
}

export const closedHostsNotice = (hosts: string[]) => listing('closed-hosts', 'hosts', hosts);

function introduction({ brief, projectFolder, skills }: Occasion): Section[] {
  const { task, product, guidance, subfolder, verify } = brief;
  const requirements = brief.requirements.map(({ id, text }) => `${id}: ${text}`);
  const steps = task.steps.map(({ id, instruction }) => `${id}: ${instruction}`);
  const dependencies = brief.dependencies.map(({ id, title, summary }) =>
    [`${title} (${id})`, summary].filter(Boolean).join(': '),
  );
  return [
    // First, as they are the same for every task, and so can be cached.
    skills,
    fill('opening', { project: brief.project, title: task.title, id: task.id }),
    task.instructions.trim(),
    task.follows && task.kind !== 'removal' && fill('rework', { task: task.follows }),
    subfolder && fill('subfolder', { subfolder }),
    listing('paths', 'paths', task.paths),
    listing('criteria', 'criteria', task.acceptanceCriteria),
    listing('steps', 'steps', steps),
    verify && fill('verify', { command: fenced(verify) }),
    verify && task.failsFirst && fill('fails-first'),
    product && fill('product', { product }),
    projectFolder && fill('project-folder', { folder: projectFolder }),
    listing('requirements', 'requirements', requirements),
    decisions(brief),
    designs(brief),
    listing('assumptions', 'assumptions', brief.assumptions),
    listing('non-goals', 'nonGoals', brief.nonGoals),
    listing('dependencies', 'dependencies', dependencies),
    lessons(brief),
    guidance.trim() && fill('guidance', { guidance: fenced(guidance) }),
    fill('working', { id: task.id }),
  ];
}

/** Criteria, decisions and lessons come again: they may have changed, and long sessions get summarised. */
function reminder(brief: TaskBrief): Section[] {
  const { task } = brief;
  return [
    fill('resuming', { title: task.title, id: task.id }),
    listing('criteria', 'criteria', task.acceptanceCriteria),
    decisions(brief),
    lessons(brief),
  ];
}

/** Fenced, as a record is a file of the repo's, with headings of its own. */
function decisions(brief: TaskBrief): Section {
  const records = brief.decisions.map(({ id, title, decision, consequences }) => {
    const parts = [id ? `${id}: ${title}` : title, decision, consequences];
    return fenced(parts.filter(Boolean).join('\n\n'));
  });
  return records.length > 0 && fill('decisions', { decisions: records.join('\n\n') });
}

function lessons(brief: TaskBrief): Section {
  const lines = brief.lessons.map(({ text, source }) => `${text} (${source})`);
  return listing('lessons', 'lessons', lines);
}

function designs({ designs }: TaskBrief): Section {
  return designs.length > 0 && fill('designs', { designs: designs.map(fenced).join('\n\n') });
}

/** Why there is a turn now. It comes last, where a model attends most. */
function news({ brief, conflicts, interrupted, permission, withPerson }: Occasion): Section[] {
  return [
    withPerson && fill('person'),
    interrupted && fill('interrupted'),
    listing('conflicts', 'files', conflicts),
    ...brief.feedback.map(({ reason, text }) => fill(`feedback/${reason}`, { text: fenced(text) })),
    permission &&
      fill(permission.allowed ? 'allowed' : 'refused', { request: fenced(permission.description) }),
    currentStep(brief),
  ];
}

function currentStep({ task, step }: TaskBrief): Section {
  if (step === null) return undefined;
  const current = task.steps[step];
  return current && fill('step', { ...current, number: step + 1, count: task.steps.length });
}
