import { readFileSync } from 'node:fs';
import type { TaskBrief } from '@bloom/contracts';
import type { Turn } from './engineer.ts';

type Occasion = Pick<Turn, 'brief' | 'conflicts' | 'interrupted' | 'permission' | 'projectFolder'>;
type Section = string | false | undefined;

/** A session that is `resumed` already holds the task, so it is told only what may have changed. */
export function promptFor(turn: Occasion, { resumed }: { resumed: boolean }): string {
  const { brief } = turn;
  const sections = [
    ...(resumed ? reminder(brief) : introduction(turn)),
    listing('notes', 'notes', brief.notes),
    ...news(turn),
    fill('closing'),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function introduction({ brief, projectFolder }: Occasion): Section[] {
  const { task, product, guidance, subfolder, verify } = brief;
  const requirements = brief.requirements.map(({ id, text }) => `${id}: ${text}`);
  const steps = task.steps.map(({ id, instruction }) => `${id}: ${instruction}`);
  const dependencies = brief.dependencies.map(({ id, title, summary }) =>
    [`${title} (${id})`, summary].filter(Boolean).join(': '),
  );
  return [
    fill('opening', { project: brief.project, title: task.title, id: task.id }),
    task.instructions.trim(),
    task.follows && task.kind !== 'removal' && fill('rework', { task: task.follows }),
    subfolder && fill('subfolder', { subfolder }),
    listing('paths', 'paths', task.paths),
    listing('criteria', 'criteria', task.acceptanceCriteria),
    listing('steps', 'steps', steps),
    verify && fill('verify', { command: fenced(verify) }),
    product && fill('product', { product }),
    projectFolder && fill('project-folder', { folder: projectFolder }),
    listing('requirements', 'requirements', requirements),
    decisions(brief),
    listing('non-goals', 'nonGoals', brief.nonGoals),
    listing('dependencies', 'dependencies', dependencies),
    guidance.trim() && fill('guidance', { guidance: fenced(guidance) }),
    fill('working', { id: task.id }),
  ];
}

/** Criteria and decisions come again: they may have changed, and long sessions get summarised. */
function reminder(brief: TaskBrief): Section[] {
  const { task } = brief;
  return [
    fill('resuming', { title: task.title, id: task.id }),
    listing('criteria', 'criteria', task.acceptanceCriteria),
    decisions(brief),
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

/** Why there is a turn now. It comes last, where a model attends most. */
function news({ brief, conflicts, interrupted, permission }: Occasion): Section[] {
  return [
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

function listing(template: string, blank: string, items: string[]): Section {
  const bullets = items.map((item) => `- ${item.trim().replaceAll('\n', '\n  ')}`);
  return items.length > 0 && fill(template, { [blank]: bullets.join('\n') });
}

/** The fence is longer than any in the text, so that the text cannot close it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** One pass, so that a value is never read as a template. */
function fill(name: string, values: Record<string, string | number> = {}): string {
  const template = readFileSync(new URL(`./assets/engineer/${name}.md`, import.meta.url), 'utf8');
  return template.trim().replace(/\{\{(\w+)\}\}/g, (_, blank: string) => {
    const value = values[blank];
    if (value === undefined) throw new Error(`The prompt ${name}.md has no value for ${blank}.`);
    return String(value);
  });
}
